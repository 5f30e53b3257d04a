import { CheckCheck, Fingerprint, TriangleAlert, Users } from 'lucide-react';
import { useActions, useCounts } from '../../api/queries.ts';
import { approvalsMissing, needsPasskey } from '../../lib/action.ts';
import { countOf } from '../../lib/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { Countdown } from '../../ui/time.tsx';
import { Groups } from '../together/Groups.tsx';
import { Filters, Matches, useFilters } from './Filters.tsx';

const allClear = (
  <Empty icon={CheckCheck} title="You are all caught up">
    When an agent needs your decision, it appears here at once.
  </Empty>
);

export function InboxPage() {
  const { filters, isFiltered } = useFilters();
  const query = useActions({ ...filters, awaiting: 'me' });
  const awaiting = useCounts().data?.awaiting;
  const lead = awaiting
    ? `${countOf(awaiting, 'action waits', 'actions wait')} for you, soonest deadline first.`
    : 'What you can decide, soonest deadline first.';

  return (
    <Page title="Inbox" lead={lead}>
      <Filters />
      <Groups actions={query.data ?? []} q={filters.q} />
      <Matches query={query} isFiltered={isFiltered} empty={allClear}>
        {(action) => (
          <>
            {action.irreversible && (
              <Badge tone="bad" icon={TriangleAlert}>
                Irreversible
              </Badge>
            )}
            {needsPasskey(action) && <Badge icon={Fingerprint}>Passkey</Badge>}
            {approvalsMissing(action) > 1 && <Badge icon={Users}>Needs {approvalsMissing(action)}</Badge>}
            {action.expiresAt && <Countdown until={action.expiresAt} />}
          </>
        )}
      </Matches>
    </Page>
  );
}
