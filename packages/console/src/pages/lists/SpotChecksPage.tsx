import { ScanEye } from 'lucide-react';
import { useActions } from '../../api/queries.ts';
import { spotCheckCause } from '../../lib/protocol.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { SpotCheckButtons } from '../review/SpotCheck.tsx';
import { Choice, Filters, Matches, useFilter, useFilters } from './Filters.tsx';

const allChecked = (
  <Empty icon={ScanEye} title="Nothing to check">
    Calls that ran with a warning or on a remembered approval, or were picked as a sample, appear here.
  </Empty>
);

export function SpotChecksPage() {
  const { filters, isFiltered } = useFilters();
  const [state] = useFilter('state');
  const query = useActions({ ...filters, spotCheck: state || 'open' });

  return (
    <Page title="Spot checks" lead="These calls ran without review. Say whether each looks right.">
      <Filters>
        <Choice
          name="state"
          label="State"
          options={[
            ['', 'Open'],
            ['flagged', 'Flagged'],
            ['acknowledged', 'Acknowledged'],
          ]}
        />
      </Filters>
      <Matches query={query} isFiltered={isFiltered || state !== ''} empty={allChecked}>
        {(action) => (
          <>
            <Badge tone={action.verdict === 'warn' ? 'warn' : 'neutral'}>{spotCheckCause(action)}</Badge>
            {action.spotCheck?.by && <small>Checked by {action.spotCheck.by}</small>}
            <SpotCheckButtons action={action} />
          </>
        )}
      </Matches>
    </Page>
  );
}
