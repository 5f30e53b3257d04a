import { Archive } from 'lucide-react';
import { useActions } from '../../api/queries.ts';
import { StatusBadge, statuses } from '../../ui/Badge.tsx';
import { Page } from '../../ui/Page.tsx';
import { Empty } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { ActionList } from './ActionList.tsx';
import { Choice, Filters, KeyHints, NoMatch, useFilter, useFilters } from './Filters.tsx';

const statusOptions = Object.entries(statuses).map(([status, { label }]) => [status, label] as const);

const nothingYet = (
  <Empty icon={Archive} title="No actions yet">
    Every call that an agent proposes is listed here.
  </Empty>
);

export function HistoryPage() {
  const { filters, isFiltered } = useFilters();
  const [status] = useFilter('status');
  const query = useActions({ ...filters, status });

  return (
    <Page title="History" lead="Every action, newest first.">
      <Filters>
        <Choice name="status" label="Status" options={[['', 'Any status'], ...statusOptions]} />
      </Filters>
      <div className="card">
        <ActionList query={query} empty={isFiltered || status ? <NoMatch /> : nothingYet}>
          {(action) => (
            <>
              <StatusBadge status={action.status} />
              <Ago time={action.createdAt} />
            </>
          )}
        </ActionList>
      </div>
      <KeyHints />
    </Page>
  );
}
