import type { Action } from '@secondkey/protocol';
import { useEffect, useEffectEvent, useRef } from 'react';
import { Link } from 'wouter';
import { canonicalJson, decisionOf, shorten } from '../../lib/protocol.ts';
import { StatusBadge } from '../../ui/Badge.tsx';
import { Text } from '../../ui/Text.tsx';
import { Value } from '../../ui/Value.tsx';
import type { Candidate } from './choice.ts';
import { roleOf } from './fields.ts';

interface Props {
  columns: string[];
  rows: Candidate[];
  chosen: ReadonlySet<string>;
  /** Why the gate did not take a vote, by id. */
  refusals: ReadonlyMap<string, string>;
  onSeen: (ids: string[]) => void;
  onTick: (row: Candidate, isOn: boolean) => void;
}

const excerptLength = 80;

export const formatNumber = (value: number) => value.toLocaleString(undefined, { maximumFractionDigits: 8 });

/** A row that flies past in a jump to the end has not been seen. */
const seeingMs = 250;

export function CallTable({ columns, rows, chosen, refusals, onSeen, onTick }: Props) {
  const body = useRef<HTMLTableSectionElement>(null);
  const tell = useEffectEvent(onSeen);
  useEffect(() => {
    let before: string[] = [];
    const timer = setInterval(() => {
      const bottom = Math.min(
        innerHeight,
        document.querySelector('.batch')?.getBoundingClientRect().top ?? Infinity,
      );
      const visible = [...(body.current?.rows ?? [])].flatMap((row) => {
        const box = row.getBoundingClientRect();
        const isCovered = document.hidden || document.querySelector('dialog[open]') !== null;
        return box.top >= 0 && box.bottom <= bottom + 1 && !isCovered ? row.id : [];
      });
      tell(visible.filter((id) => before.includes(id)));
      before = visible;
    }, seeingMs);
    return () => clearInterval(timer);
  }, []);

  const hasFigures = rows.some(({ figures }) => figures.length > 0);
  const hasPlaces = rows.some(({ place }) => place);
  return (
    <div className="card call-table">
      <table>
        <thead>
          <tr>
            <th scope="col">Chosen</th>
            {columns.map((name) => (
              <th key={name} scope="col">
                <Text>{name}</Text>
              </th>
            ))}
            {hasFigures && <th scope="col">Facts</th>}
            {hasPlaces && <th scope="col">Where, by the agent’s word</th>}
            <th scope="col">Notes</th>
            <th scope="col">Call</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map((row, index) => {
            const { action, figures, place, isOpen, hindrance, warnings } = row;
            const { id, status, receipt } = action;
            const isPending = status === 'pending';
            const notes = isPending ? [refusals.get(id), hindrance, ...warnings] : [outcomeOf(action)];
            return (
              <tr key={id} id={id} data-odd={isPending && notes.some(Boolean)}>
                <td>
                  {isOpen && (
                    <input
                      type="checkbox"
                      aria-label={`Choose call ${index + 1}`}
                      aria-describedby={`${id}-notes`}
                      checked={chosen.has(id)}
                      onChange={({ target }) => onTick(row, target.checked)}
                    />
                  )}
                </td>
                {columns.map((name) => (
                  <Argument key={name} row={row} name={name} />
                ))}
                {hasFigures && (
                  <td className="figures">
                    {figures.map(({ fact, value }) => (
                      <div key={fact}>
                        <small>
                          <Text>{fact}</Text>
                        </small>{' '}
                        <strong>{formatNumber(value)}</strong>
                      </div>
                    ))}
                  </td>
                )}
                {hasPlaces && <td>{place && <Value value={place} />}</td>}
                <td id={`${id}-notes`} className="notes">
                  {[...new Set(notes)].map(
                    (note) =>
                      note && (
                        <div key={note}>
                          <Text>{note}</Text>
                        </div>
                      ),
                  )}
                </td>
                <td>
                  <Link href={`/actions/${id}`} aria-label={isPending ? `Open call ${index + 1}` : undefined}>
                    {isPending ? 'Open' : <StatusBadge status={status} receipt={receipt} />}
                  </Link>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function outcomeOf(action: Action) {
  return action.status === 'blocked' || action.status === 'superseded'
    ? action.message
    : decisionOf(action)?.text;
}

function Argument({ row: { action, isTooLong }, name }: { row: Candidate; name: string }) {
  const value = action.args[name];
  const isAmount = typeof value === 'number' || (typeof value === 'string' && roleOf(name) === 'quantity');
  return (
    <td data-amount={isAmount && !isTooLong}>
      <small className="label">
        <Text>{name}</Text>{' '}
      </small>
      {!Object.hasOwn(action.args, name) ? (
        <small>{action.erasedAt ? 'erased' : 'left out'}</small>
      ) : isTooLong ? (
        <Text>{shorten(typeof value === 'string' ? value : canonicalJson(value), excerptLength)}</Text>
      ) : (
        <Value value={value} depth={Infinity} />
      )}
    </td>
  );
}
