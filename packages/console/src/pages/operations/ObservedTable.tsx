import { Link } from 'wouter';

export interface ObservedRule {
  tool: string;
  rule: string;
  asked: number;
  blocked: number;
}

/** What each rule would have cost, had it been enforced. */
export function ObservedTable({ rules }: { rules: ObservedRule[] }) {
  if (rules.length === 0) return null;
  return (
    <div className="body rule-table" role="region" aria-label="Not enforced, by rule" tabIndex={0}>
      <table>
        <caption>Observed and not enforced, by rule.</caption>
        <thead>
          <tr>
            {['Rule', 'Would have asked', 'Would have blocked'].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map(({ tool, rule, asked, blocked }) => (
            <tr key={`${tool} ${rule}`}>
              <th scope="row">
                <Link href={`/history?${new URLSearchParams({ tool, observedRule: rule })}`}>{rule}</Link>{' '}
                <small>{tool}</small>
              </th>
              <td>{asked.toLocaleString()}</td>
              <td>{blocked.toLocaleString()}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
