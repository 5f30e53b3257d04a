import { CheckCheck, Fingerprint, TriangleAlert, Users } from 'lucide-react';
import { useActions, useCounts, useEmergencies } from '../../api/queries.ts';
import { approvalsMissing, needsPasskey } from '../../lib/action.ts';
import { countOf } from '../../lib/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { Countdown } from '../../ui/time.tsx';
import { OwedReviews } from '../operations/Emergencies.tsx';
import { Groups } from '../together/Groups.tsx';
import { Filters, Matches, useFilters } from './Filters.tsx';

const allClear = (
  <Empty icon={CheckCheck} title="You are all caught up">
    When an agent needs your decision, it appears here at once.
  </Empty>
);

const noDecision = (
  <Empty icon={CheckCheck} title="No call waits for your decision">
    When an agent needs it, the call appears here at once.
  </Empty>
);

export function InboxPage() {
  const { filters, isFiltered } = useFilters();
  const query = useActions({ ...filters, awaiting: 'me' });
  const awaiting = useCounts().data?.awaiting;
  const owed = useEmergencies({ awaiting: 'me' });
  const owesNoReview = owed.isSuccess && owed.data.length === 0;
  const lead = awaiting
    ? `${countOf(awaiting, 'action waits', 'actions wait')} for you, soonest deadline first.`
    : 'What you can decide, soonest deadline first.';

  return (
    <Page title="Inbox" lead={lead}>
      <OwedReviews />
      <Filters />
      <Groups actions={query.data ?? []} q={filters.q} />
      <Matches query={query} isFiltered={isFiltered} empty={owesNoReview ? allClear : noDecision}>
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
