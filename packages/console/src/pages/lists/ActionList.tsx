import type { Action } from '@secondkey/protocol';
import { type ReactNode, useRef } from 'react';
import { Link } from 'wouter';
import type { useActions } from '../../api/queries.ts';
import { titleOf } from '../../lib/action.ts';
import { useShortcuts } from '../../lib/hooks.ts';
import { shorten } from '../../lib/protocol.ts';
import { statuses } from '../../ui/Badge.tsx';
import { Loaded, ShowMore } from '../../ui/states.tsx';
import { Summary } from '../../ui/Summary.tsx';
import { Text } from '../../ui/Text.tsx';

interface Props {
  query: ReturnType<typeof useActions>;
  empty: ReactNode;
  /** What stands at the end of an action's row. */
  children: (action: Action) => ReactNode;
}

export function ActionList({ query, empty, children }: Props) {
  const list = useRef<HTMLUListElement>(null);

  function move(step: number) {
    const rows = [...(list.current?.children ?? [])];
    const current = rows.findIndex((row) => row.contains(document.activeElement));
    rows[Math.max(0, current + step)]?.querySelector('a')?.focus();
  }
  const [down, up] = [() => move(1), () => move(-1)];
  useShortcuts(query.data?.length ? { j: down, ArrowDown: down, k: up, ArrowUp: up } : {});

  return (
    <Loaded query={query}>
      {(actions) =>
        actions.length === 0 ? (
          empty
        ) : (
          <>
            <ul className="rows" ref={list}>
              {actions.map((action) => (
                <Row key={action.id} action={action}>
                  {children(action)}
                </Row>
              ))}
            </ul>
            <ShowMore query={query} />
          </>
        )
      }
    </Loaded>
  );
}

function Row({ action, children }: { action: Action; children: ReactNode }) {
  const { icon: Icon, tone } = statuses[action.status];
  const details = [action.agent, action.reason].filter(Boolean).join(' · ');
  return (
    <li className="row">
      <Icon data-tone={tone} />
      <div className="row-text">
        <Link href={`/actions/${action.id}`}>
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
