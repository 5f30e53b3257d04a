import type { ShownEmergency } from '@secondkey/protocol';
import { Flag, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useEmergencies } from '../../api/queries.ts';
import { shorten } from '../../lib/protocol.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Summary } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';
import { describeDebt, Findings } from '../review/Emergency.tsx';

/** Operations shows the latest flags, and History has them all. */
const flagsShownMax = 5;

export function Emergencies() {
  return (
    <>
      <List title="Emergency approvals to review" query={useEmergencies()} />
      <List
        title="Flagged emergency approvals"
        query={useEmergencies({ flagged: 'true' })}
        max={flagsShownMax}
      >
        <Link href="/history?emergency=flagged">All in History</Link>
      </List>
    </>
  );
}

/** For the Inbox. */
export function OwedReviews() {
  return <List title="Emergency approvals for you to review" query={useEmergencies({ awaiting: 'me' })} />;
}

interface ListProps {
  title: string;
  query: ReturnType<typeof useEmergencies>;
  max?: number;
  children?: ReactNode;
}

/** It takes no room while there is nothing to say, which a failure to load is not. */
function List({ title, query, max, children }: ListProps) {
  const all = query.data?.length ? query.data : undefined;
  if (!all && !query.error) return null;
  return (
    <Card title={title} aside={children}>
      <div className="body">
        <Loaded query={{ ...query, data: all }}>
          {(emergencies) => (
            <ul className="items">
              {emergencies.slice(0, max).map((emergency) => (
                <Row key={`${emergency.action} ${emergency.by}`} emergency={emergency} />
              ))}
            </ul>
          )}
        </Loaded>
      </div>
    </Card>
  );
}

function Row({ emergency }: { emergency: ShownEmergency }) {
  const { action, by, at, status, call, reviews } = emergency;
  const flags = reviews.filter(({ flagged }) => flagged);
  return (
    <li>
      {flags.length > 0 ? <Flag data-tone="bad" /> : <Siren data-tone="warn" />}
      <div>
        <Link href={`/actions/${action}`}>
          <Summary tool={call.tool} text={shorten(call.summary || call.tool, 200)} />
        </Link>
        <small>
          {by} approved this call of {call.agent} in an emergency <Ago time={at} />. {describeDebt(emergency)}
        </small>
        <Findings reviews={flags} />
      </div>
      {status === 'overdue' && <Badge tone="bad">Overdue</Badge>}
    </li>
  );
}
