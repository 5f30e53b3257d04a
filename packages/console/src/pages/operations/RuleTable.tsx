import { formatPercent } from '../../lib/format.ts';

export interface RuleReviews {
  tool: string;
  rule: string;
  asked: number;
  rejected: number;
  edited: number;
  expired: number;
  covered: number;
}

/** What each rule costs in attention, and how often that attention changed anything. */
export function RuleTable({ rules }: { rules: RuleReviews[] }) {
  if (rules.length === 0) return null;
  return (
    <div className="body rule-table" role="region" aria-label="Reviews by rule" tabIndex={0}>
      <table>
        <caption>By rule. One that often asks and is never refused may not need a person.</caption>
        <thead>
          <tr>
            {['Rule', 'Asked', 'Rejected', 'Edited', 'Said no', 'Expired', 'Remembered'].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map(({ tool, rule, asked, rejected, edited, expired, covered }) => (
            <tr key={`${tool} ${rule}`}>
              <th scope="row">
                {rule} <small>{tool}</small>
              </th>
              <td>{asked.toLocaleString()}</td>
              <td>{rejected.toLocaleString()}</td>
              <td>{edited.toLocaleString()}</td>
              <td>{asked > 0 ? formatPercent((rejected + edited) / asked) : '–'}</td>
              <td>{expired.toLocaleString()}</td>
              <td>{covered.toLocaleString()}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
