import type { Action } from '@secondkey/protocol';
import { useEffect, useEffectEvent, useRef } from 'react';
import { Link } from 'wouter';
import { Badge, StatusBadge } from '../../ui/Badge.tsx';
import { Text } from '../../ui/Text.tsx';
import { Value } from '../../ui/Value.tsx';
import { isOdd, type Table } from './table.ts';

export interface Voted {
  id: string;
  action?: Action;
  problem?: { detail: string };
}

interface Props {
  table: Table;
  chosen: ReadonlySet<string>;
  answers: ReadonlyMap<string, Voted>;
  /** Why a call cannot be approved as it stands. */
  hindrances: ReadonlyMap<string, string>;
  onSeen: (ids: string[]) => void;
  onTick: (id: string, isOn: boolean) => void;
}

/** A row that flies past in a jump to the end has not been seen. */
const seeingMs = 250;

export function CallTable({ table: { columns, rows }, chosen, answers, hindrances, onSeen, onTick }: Props) {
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
        return box.top >= 0 && box.bottom <= bottom + 1 && !document.hidden ? row.id : [];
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
            <th scope="col">Call</th>
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map((row, index) => {
            const { oddities, figures, place, isTooLong } = row;
            const { id, args } = row.action;
            const { action: voted, problem } = answers.get(id) ?? {};
            const why = isTooLong
              ? 'Too long for this table. Open it to decide.'
              : (problem?.detail ?? (voted ? undefined : hindrances.get(id)));
            return (
              <tr key={id} id={id} data-odd={isOdd(row) || Boolean(why)}>
                <td>
                  {!voted && !why && (
                    <input
                      type="checkbox"
                      aria-label={`Choose call ${index + 1}`}
                      checked={chosen.has(id)}
                      onChange={({ target }) => onTick(id, target.checked)}
                    />
                  )}
                </td>
                {why ? (
                  <td colSpan={columns.length}>
                    <Text>{why}</Text>
                  </td>
                ) : (
                  columns.map((name) => (
                    <td key={name}>
                      {Object.hasOwn(args, name) ? (
                        <Value value={args[name]} depth={Infinity} />
                      ) : (
                        <small>left out</small>
                      )}{' '}
                      {oddities.has(name) && <Badge tone="warn">{oddities.get(name)}</Badge>}
                    </td>
                  ))
                )}
                {hasFigures && (
                  <td className="figures">
                    {figures.map(({ fact, value, isOdd: isFar }) => (
                      <div key={fact}>
                        <small>
                          <Text>{fact}</Text>
                        </small>{' '}
                        <strong>{value.toLocaleString(undefined, { maximumFractionDigits: 6 })}</strong>{' '}
                        {isFar && <Badge tone="warn">far from the rest</Badge>}
                      </div>
                    ))}
                  </td>
                )}
                {hasPlaces && <td>{place && <Value value={place} />}</td>}
                <td>
                  <Link href={`/actions/${id}`} aria-label={`Open call ${index + 1}`}>
                    {voted ? <StatusBadge status={voted.status} /> : 'Open'}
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
