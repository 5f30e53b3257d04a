import { Link } from 'wouter';
import { useActions } from '../../api/queries.ts';
import { Card } from '../../ui/Card.tsx';
import { Calls } from './Outlook.tsx';

export function SameRun({ id, agent, runId }: { id: string; agent: string; runId: string }) {
  const { data = [] } = useActions({ agent, runId, limit: '8' });
  const others = data.filter((each) => each.id !== id);
  if (others.length === 0) return null;
  return (
    <Card
      title="In the same run"
      aside={<Link href={`/history?${new URLSearchParams({ runId })}`}>See all</Link>}
    >
      <div className="body">
        <Calls calls={others} />
      </div>
    </Card>
  );
}
