import { useState } from 'react';
import { countOf } from '../lib/format.ts';
import { describeTable, type ResultTable, tablesIn } from '../lib/result.ts';
import { Button } from './Button.tsx';
import { Text } from './Text.tsx';
import { Value } from './Value.tsx';

const rowsAtFirst = 50;

/** What a tool returned: rows as a table, and anything else as it is. */
export function Answer({ result }: { result: unknown }) {
  const tables = tablesIn(result);
  return tables ? tables.map((table, index) => <Rows key={index} table={table} />) : <Value value={result} />;
}

function Rows({ table }: { table: ResultTable }) {
  const [isWhole, setWhole] = useState(false);
  const { columns, rows } = table;
  const shown = isWhole ? rows : rows.slice(0, rowsAtFirst);
  return (
    <div className="result-table">
      <p className="muted">
        <Text>{describeTable(table)}</Text>
      </p>
      {columns.length > 0 && (
        <div role="group" aria-label="Rows" tabIndex={0}>
          <table>
            <thead>
              <tr>
                {columns.map((name, index) => (
                  <th key={index} scope="col">
                    <Text>{name}</Text>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, index) => (
                <tr key={index}>
                  {row.map((cell, column) => (
                    <td key={column}>
                      {typeof cell === 'string' ? (
                        <Text keepLines>{cell}</Text>
                      ) : (
                        <Value value={cell} depth={Infinity} />
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {shown.length < rows.length && (
        <Button onClick={() => setWhole(true)}>Show {countOf(rows.length - shown.length, 'more row')}</Button>
      )}
    </div>
  );
}
