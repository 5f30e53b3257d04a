import { Siren } from 'lucide-react';
import { Link } from 'wouter';
import { useEmergencies } from '../../api/queries.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Ago } from '../../ui/time.tsx';
import { describeDebt } from '../review/Emergency.tsx';

export function Emergencies() {
  const { data: owed = [] } = useEmergencies();
  if (owed.length === 0) return null;
  return (
    <Card title="Emergency approvals to review">
      <ul className="body items">
        {owed.map((emergency) => (
          <li key={emergency.action + emergency.by}>
            <Siren data-tone="warn" />
            <div>
              <Link href={`/actions/${emergency.action}`}>
                {emergency.by} approved a call in an emergency <Ago time={emergency.at} />
              </Link>
              <small>{describeDebt(emergency)}</small>
            </div>
            {emergency.status === 'overdue' && <Badge tone="bad">Overdue</Badge>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
