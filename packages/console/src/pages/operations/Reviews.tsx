import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { useState } from 'react';
import { get } from '../../api/client.ts';
import { formatDuration, formatPercent } from '../../lib/format.ts';
import { Card } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Bars, DailyChart, type DayOfReviews } from './charts.tsx';
import { type ObservedRule, ObservedRules, ReviewedRules, type RuleReviews } from './RuleTable.tsx';

interface ToolReviews extends Omit<DayOfReviews, 'day'> {
  tool: string;
  edited: number;
  medianMs: number | null;
  p90Ms: number | null;
}

export function Reviews() {
  const [dayCount, setDayCount] = useState(7);
  const query = useQuery({
    queryKey: ['stats', dayCount],
    queryFn: () =>
      get<{ tools: ToolReviews[]; rules: RuleReviews[]; days: DayOfReviews[]; observed?: ObservedRule[] }>(
        '/v1/stats',
        {
          days: String(dayCount),
        },
      ),
    placeholderData: keepPreviousData,
    // Each reading goes through all of the period's actions.
    staleTime: 5000,
  });
  const period = (
    <select aria-label="Period" value={dayCount} onChange={({ target }) => setDayCount(Number(target.value))}>
      {[7, 30, 90].map((count) => (
        <option key={count} value={count}>
          Last {count} days
        </option>
      ))}
    </select>
  );

  return (
    <Card title="Reviews" aside={period}>
      <Loaded query={query}>
        {({ tools, days }) =>
          tools.length === 0 ? (
            <Empty icon={ChartColumn} title="No reviews in this period">
              Charts appear once an action has been approved, rejected or left to expire.
            </Empty>
          ) : (
            <div className="body charts">
              <DailyChart days={days} dayCount={dayCount} />
              <Bars title="Median time to approval" tone="accent" bars={latencies(tools)} />
              <Bars title="Rejection rate" tone="bad" bars={rates(tools, 'rejected')} />
              <Bars title="Expiry rate" tone="warn" bars={rates(tools, 'expired')} />
            </div>
          )
        }
      </Loaded>
      <ReviewedRules rules={query.data?.rules ?? []} />
      <ObservedRules rules={query.data?.observed ?? []} />
    </Card>
  );
}

function latencies(tools: ToolReviews[]) {
  const longest = Math.max(1, ...tools.map(({ p90Ms }) => p90Ms ?? 0));
  return tools.map(({ tool, medianMs, p90Ms }) => ({
    label: tool,
    fraction: (medianMs ?? 0) / longest,
    value: medianMs === null ? '–' : formatDuration(medianMs),
    note: p90Ms === null ? 'None approved' : `90% within ${formatDuration(Math.ceil(p90Ms / 1000) * 1000)}`,
  }));
}

function rates(tools: ToolReviews[], ending: 'rejected' | 'expired') {
  return tools.map(({ tool, approved, rejected, edited, expired, [ending]: count }) => {
    // Not those that were cancelled, which nobody could have decided.
    const ended = approved + rejected + edited + expired;
    const fraction = count / Math.max(1, ended);
    return {
      label: tool,
      fraction,
      value: formatPercent(fraction),
      note: `${count.toLocaleString()} of ${ended.toLocaleString()}`,
    };
  });
}
