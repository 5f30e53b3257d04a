import type { Action } from '@secondkey/protocol';
import { Database } from 'lucide-react';
import type { Outlook } from '../../api/queries.ts';
import { countOf } from '../../lib/format.ts';
import { describeCount, previewsIn } from '../../lib/preview.ts';
import { whenRechecked } from '../../lib/readings.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Text } from '../../ui/Text.tsx';

/** What the database said of the statement, at the reading that an approval is given on. */
export function RowCount({ action, fresh }: { action: Action; fresh: Outlook['fresh'] }) {
  const later = previewsIn((action.recheck ?? fresh)?.facts ?? {});
  return previewsIn(action.facts).map((preview) => {
    const { name, rows, tables, columns, doubt, leavesOut } = preview;
    const moved = later.find((each) => each.name === name && each.rows !== rows);
    return (
      <Panel
        key={name}
        title="Preview"
        className="row-count"
        aside={
          <Badge tone="good" icon={Database}>
            From the database
          </Badge>
        }
      >
        <strong data-tone={rows === null ? 'warn' : undefined}>{describeCount(preview)}</strong>
        {moved && (
          <p className="later" data-tone="warn">
            {action.recheck ? `Counted again ${whenRechecked(action)}` : 'As things stand now'}:{' '}
            {describeCount(moved).toLowerCase()}
          </p>
        )}
        {doubt && (
          <p>
            <Text>{`Why: ${doubt}`}</Text>
          </p>
        )}
        {tables.length > 0 && (
          <p>
            <Text>{`Tables: ${tables.join(', ')}`}</Text>
          </p>
        )}
        {columns.length > 0 && (
          <details className="other-parts">
            <summary>{countOf(columns.length, 'column')}</summary>
            <Text>{columns.join(', ')}</Text>
          </details>
        )}
        {leavesOut.length > 0 && (
          <div className="left-out" data-tone="warn">
            <h3>What the count leaves out</h3>
            <ul className="strings">
              {leavesOut.map((sentence) => (
                <li key={sentence}>
                  <Text>{sentence}</Text>
                </li>
              ))}
            </ul>
          </div>
        )}
      </Panel>
    );
  });
}
