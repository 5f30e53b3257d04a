import type { Action } from '@secondkey/protocol';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import type { useActions } from '../../api/queries.ts';
import { titleOf } from '../../lib/action.ts';
import { useShortcuts } from '../../lib/hooks.ts';
import { leaveList, nextAfter, placeHere } from '../../lib/place.ts';
import { shorten } from '../../lib/protocol.ts';
import { describeAskingAgain } from '../../lib/readings.ts';
import { lookOf } from '../../ui/Badge.tsx';
import { Loaded, ShowMore } from '../../ui/states.tsx';
import { Summary, Text } from '../../ui/Text.tsx';

interface Props {
  query: ReturnType<typeof useActions>;
  empty: ReactNode;
  /** What stands at the end of an action's row. */
  children: (action: Action) => ReactNode;
}

export function ActionList({ query, empty, children }: Props) {
  const list = useRef<HTMLUListElement>(null);

  const ids = query.data?.map(({ id }) => id) ?? [];

  // On the way back, and again when the row that was opened drops out of the list.
  const place = placeHere();
  const wanted = place && (ids.includes(place.opened) ? place.opened : nextAfter(place.opened, ids));
  useEffect(() => {
    if (!place || !wanted) return;
    // After the shell has moved to the top of the new page.
    const frame = requestAnimationFrame(() => {
      if (!document.activeElement?.matches('body, main')) return;
      scrollTo(0, place.scrollY);
      list.current
        ?.querySelector<HTMLElement>(`a[href="/actions/${wanted}"]`)
        ?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [place, wanted]);

  function move(step: number) {
    const rows = [...(list.current?.children ?? [])];
    const current = rows.findIndex((row) => row.contains(document.activeElement));
    rows[Math.max(0, current + step)]?.querySelector('a')?.focus();
  }
  const [down, up] = [() => move(1), () => move(-1)];
  useShortcuts(query.data?.length ? { j: down, ArrowDown: down, k: up, ArrowUp: up } : {});

  return (
    <Loaded query={query} empty={query.hasNextPage ? undefined : empty}>
      {(actions) => (
        <>
          <ul className="rows" ref={list}>
            {actions.map((action) => (
              <Row key={action.id} action={action} onOpen={() => leaveList(ids, action.id)}>
                {children(action)}
              </Row>
            ))}
          </ul>
          {actions.length === 0 && (
            <p className="body muted">Nothing matches so far, but there is more to search.</p>
          )}
          <ShowMore query={query} />
        </>
      )}
    </Loaded>
  );
}

function Row({ action, onOpen, children }: { action: Action; onOpen: () => void; children: ReactNode }) {
  const { icon: Icon, tone } = lookOf(action);
  const details = [describeAskingAgain(action)?.[0], action.agent, action.reason].filter(Boolean).join(' · ');
  return (
    <li className="row">
      <Icon data-tone={tone} />
      <div className="row-text">
        <Link href={`/actions/${action.id}`} onClick={onOpen}>
          <Summary tool={action.tool} text={shorten(titleOf(action), 200)} />
        </Link>
        <small>
          <Text>{shorten(details, 200)}</Text>
        </small>
      </div>
      <div className="row-end">{children}</div>
    </li>
  );
}
