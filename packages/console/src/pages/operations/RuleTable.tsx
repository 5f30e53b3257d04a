import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatPercent } from '../../lib/format.ts';

interface OfRule {
  tool: string;
  rule: string;
  asked: number;
}

export interface RuleReviews extends OfRule {
  rejected: number;
  edited: number;
  expired: number;
  covered: number;
}

export interface ObservedRule extends OfRule {
  blocked: number;
}

interface Props<Row> {
  label: string;
  caption: string;
  rules: Row[];
  name?: (row: Row) => ReactNode;
  columns: Record<string, (row: Row) => number | string>;
}

function RuleTable<Row extends OfRule>({ label, caption, rules, name, columns }: Props<Row>) {
  if (rules.length === 0) return null;
  return (
    <div className="body rule-table" role="region" aria-label={label} tabIndex={0}>
      <table>
        <caption>{caption}</caption>
        <thead>
          <tr>
            {['Rule', ...Object.keys(columns)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map((row) => (
            <tr key={`${row.tool} ${row.rule}`}>
              <th scope="row">
                {name?.(row) ?? row.rule} <small>{row.tool}</small>
              </th>
              {Object.entries(columns).map(([heading, figure]) => (
                <td key={heading}>{figure(row).toLocaleString()}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** What each rule costs in attention, and how often that attention changed anything. */
export function ReviewedRules({ rules }: { rules: RuleReviews[] }) {
  return (
    <RuleTable
      label="Reviews by rule"
      caption="By rule. One that often asks and is never refused may not need a person."
      rules={rules}
      columns={{
        Asked: ({ asked }) => asked,
        Rejected: ({ rejected }) => rejected,
        Edited: ({ edited }) => edited,
        'Said no': ({ asked, rejected, edited }) =>
          asked > 0 ? formatPercent((rejected + edited) / asked) : '–',
        Expired: ({ expired }) => expired,
        Remembered: ({ covered }) => covered,
      }}
    />
  );
}

const linkToHistory = ({ tool, rule }: OfRule) => (
  <Link href={`/history?${new URLSearchParams({ tool, observedRule: rule })}`}>{rule}</Link>
);

/** What each rule would have cost, had it been enforced. */
export function ObservedRules({ rules }: { rules: ObservedRule[] }) {
  return (
    <RuleTable
      label="Not enforced, by rule"
      caption="Observed and not enforced, by rule."
      rules={rules}
      name={linkToHistory}
      columns={{ 'Would have asked': ({ asked }) => asked, 'Would have blocked': ({ blocked }) => blocked }}
    />
  );
}
