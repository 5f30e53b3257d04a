import type { Action } from '@secondkey/protocol';
import { Archive, Download, Eye, Flag } from 'lucide-react';
import { useActions } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { formatTime } from '../../lib/format.ts';
import { decisionOf, statusLabels } from '../../lib/protocol.ts';
import { Badge, StatusBadge } from '../../ui/Badge.tsx';
import { Page } from '../../ui/layout.tsx';
import { Empty } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { EmergencyBadge } from '../review/Emergency.tsx';
import { Choice, FilterField, Filters, Matches, useFilter, useFilters, useTypedFilter } from './Filters.tsx';

const statusOptions = Object.entries(statusLabels);

const observedLabels = { ask: 'Would have asked', block: 'Would have blocked' };

function ObservedBadge({ action: { verdict, observed } }: { action: Action }) {
  const would = observed?.verdict;
  if ((would !== 'ask' && would !== 'block') || would === verdict) return null;
  return (
    <Badge tone="warn" icon={Eye}>
      {observedLabels[would]}
    </Badge>
  );
}

const nothingYet = (
  <Empty icon={Archive} title="No actions yet">
    Every call that an agent proposes is listed here.
  </Empty>
);

/** In the reader's own time zone. */
function startOfDay(date: string, daysLater: number): string {
  const start = new Date(`${date}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toJSON() ?? '';
}

function Decided({ action }: { action: Action }) {
  const decision = decisionOf(action);
  return decision && <small>{(decision.at ? `${formatTime(decision.at)} · ` : '') + decision.text}</small>;
}

function Downloads({ filters }: { filters: Record<string, string> }) {
  const me = useMe();
  const isAuditor = me.roles.includes('auditor');
  if (!isAdmin(me) && !isAuditor) return null;
  const search = (given: object) => new URLSearchParams(Object.entries(given).filter(([, value]) => value));
  const { from, to } = filters;
  return (
    <div className="buttons">
      <a className="button plain" href={`/v1/actions.csv?${search(filters)}`} download>
        <Download /> Download this list as CSV
      </a>
      {isAuditor && me.tenant === 'default' && (
        <a className="button plain" href={`/v1/audit/report.csv?${search({ from, to })}`} download>
          <Download /> Download all tenants, {from || to ? 'by dates only' : 'unfiltered'}
        </a>
      )}
    </div>
  );
}

export function HistoryPage() {
  const { filters, isFiltered } = useFilters();
  const [status] = useFilter('status');
  const [observed] = useFilter('observed');
  const [emergency] = useFilter('emergency');
  const more = {
    emergency,
    observed,
    observedRule: useTypedFilter('observedRule'),
    status,
    from: startOfDay(useTypedFilter('from'), 0),
    to: startOfDay(useTypedFilter('to'), 1),
    decidedBy: useTypedFilter('decidedBy'),
    runId: useTypedFilter('runId'),
  };
  const query = useActions({ ...filters, ...more });

  return (
    <Page title="History" lead="Every action, newest first.">
      <Filters>
        <Choice name="status" label="Status" options={[['', 'Any status'], ...statusOptions]} />
        <Choice
          name="observed"
          label="Not enforced"
          options={[['', 'Enforced or not'], ...Object.entries(observedLabels)]}
        />
        <Choice
          name="emergency"
          label="Emergency"
          options={[
            ['', 'Emergency or not'],
            ['any', 'Approved in an emergency'],
            ['flagged', 'Flagged emergency'],
          ]}
        />
      </Filters>
      <div className="filters">
        <FilterField name="from" label="From" type="date" />
        <FilterField name="to" label="To" type="date" />
        <FilterField name="decidedBy" label="Decided by" />
        <FilterField name="runId" label="Run" />
        {(observed || more.observedRule) && <FilterField name="observedRule" label="Observed rule" />}
      </div>
      <Downloads filters={{ ...filters, ...more }} />
      <Matches query={query} isFiltered={isFiltered || Object.values(more).some(Boolean)} empty={nothingYet}>
        {(action) => (
          <>
            <Decided action={action} />
            {action.spotCheck?.status === 'flagged' && (
              <Badge tone="bad" icon={Flag}>
                Flagged
              </Badge>
            )}
            <EmergencyBadge action={action} />
            <ObservedBadge action={action} />
            <StatusBadge status={action.status} receipt={action.receipt} />
            <Ago time={action.createdAt} />
          </>
        )}
      </Matches>
    </Page>
  );
}
