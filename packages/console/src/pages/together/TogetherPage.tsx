import type { Action } from '@secondkey/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Check, CheckCheck, X } from 'lucide-react';
import { useMemo, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { getItems, type Query, send } from '../../api/client.ts';
import { refresh, useOutlooks } from '../../api/queries.ts';
import { dropDrafts } from '../../lib/drafts.ts';
import { countOf } from '../../lib/format.ts';
import { checkPayload } from '../../lib/payload.ts';
import { inboxHref } from '../../lib/place.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { Page, Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Value } from '../../ui/Value.tsx';
import { CallTable, type Voted } from './CallTable.tsx';
import { groupOf, isOdd, mayGroup, tableOf, totalsOf } from './table.ts';

/** The calls are read once. One that arrives later is not added, so that nothing is chosen unseen. */
export function TogetherPage() {
  const [search] = useSearchParams();
  const [group, q] = [search.get('group') ?? '', search.get('q') ?? ''];
  const [agent, tool] = group.split(' ');
  const query = useQuery({
    queryKey: ['together', group, q],
    async queryFn() {
      const list = (filter: Query) => getItems<Action>('/v1/actions', { ...filter, tool, limit: '200' });
      const [waiting, recent] = await Promise.all([
        list({ awaiting: 'me', agent, q }),
        list({ status: 'approved,executing,executed,unknown' }),
      ]);
      return {
        actions: waiting.filter(
          (each) => mayGroup(each) && groupOf(each) === group && checkPayload(each).isIntact,
        ),
        recent,
      };
    },
    staleTime: Infinity,
    gcTime: 0,
  });

  return (
    <Page title="Review together" lead={<Link href={inboxHref()}>Back to inbox</Link>}>
      <Loaded query={query}>
        {({ actions, recent }) =>
          actions.length > 0 ? (
            <Together actions={actions} recent={recent} />
          ) : (
            <Empty icon={CheckCheck} title="None of these is left">
              They have all been decided.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Together({ actions, recent }: { actions: Action[]; recent: Action[] }) {
  const [first] = actions as [Action];
  const table = useMemo(() => tableOf(actions, recent), [actions, recent]);
  const [seen, setSeen] = useState<ReadonlySet<string>>(new Set());
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [answers, setAnswers] = useState<ReadonlyMap<string, Voted>>(new Map());
  const [isRejecting, setRejecting] = useState(false);

  const outlooks = useOutlooks(actions.filter(({ id }) => seen.has(id)));
  const hindrances = new Map(
    [...outlooks].flatMap(([id, { inVain, isBarred }]) => {
      const why = inVain ?? (isBarred ? 'Somebody else has to approve this' : undefined);
      return why ? [[id, why]] : [];
    }),
  );

  const open = table.rows.filter(
    ({ action: { id }, isTooLong }) => !isTooLong && !hindrances.has(id) && !answers.has(id),
  );
  const chosen = open
    .filter((row) => ticks.get(row.action.id) ?? (outlooks.has(row.action.id) && !isOdd(row)))
    .map(({ action }) => action);
  const unseen = open.filter(({ action }) => !seen.has(action.id)).length;

  const vote = useMutation({
    mutationFn: (ballot: { decision: 'approve' | 'reject'; comment?: string }) =>
      send<{ items: Voted[] }>('POST', '/v1/votes', {
        votes: chosen.map(({ id, payloadHash }) => ({ ...ballot, id, payloadHash })),
      }),
    onSuccess({ items }) {
      setAnswers(new Map([...answers, ...items.map((item) => [item.id, item] as const)]));
      setRejecting(false);
      dropDrafts('together');
      void refresh('lists');
    },
  });
  const counted = [...answers.values()].filter(({ action }) => action).length;
  const { agent, tool, rules } = first;
  const reasons = rules.filter(({ verdict }) => verdict === 'ask').map(({ reason }) => reason);
  const totals = totalsOf(chosen).map(
    ([name, total]) => `${name} ${total.toLocaleString(undefined, { maximumFractionDigits: 6 })}`,
  );

  return (
    <>
      <Panel title="In every call">
        <Value
          value={{
            Agent: agent,
            Tool: tool,
            ...(reasons.length > 0 && { 'Asked because': reasons.join('; ') }),
          }}
        />
        {Object.keys(table.common).length > 0 && (
          <>
            <h3>Arguments</h3>
            <Value value={table.common} />
          </>
        )}
      </Panel>
      <CallTable
        table={table}
        chosen={new Set(chosen.map(({ id }) => id))}
        answers={answers}
        hindrances={hindrances}
        onSeen={(ids) => setSeen((earlier) => new Set([...earlier, ...ids]))}
        onTick={(id, isOn) => setTicks(new Map(ticks).set(id, isOn))}
      />
      <div className="card batch">
        <div role="status">
          <strong>
            {chosen.length} of {open.length} chosen.
          </strong>{' '}
          {totals.length > 0 && <Text>{`In all: ${totals.join(', ')}. `}</Text>}
          {unseen > 0 && `Scroll to see ${unseen} more. `}
          {answers.size > 0 &&
            `${countOf(counted, 'vote')} counted${counted < answers.size ? `, and ${answers.size - counted} did not` : ''}.`}
          {!isRejecting && <Failure error={vote.error} />}
        </div>
        <div className="buttons">
          <Button icon={X} disabled={chosen.length === 0} onClick={() => setRejecting(true)}>
            Reject {chosen.length}
          </Button>
          <DecidingButton
            variant="primary"
            icon={Check}
            disabled={chosen.length === 0}
            busy={vote.isPending}
            onClick={() => vote.mutate({ decision: 'approve' })}
          >
            Approve {chosen.length}
          </DecidingButton>
        </div>
      </div>
      {isRejecting && (
        <CommentDialog
          about="together"
          title={`Reject ${countOf(chosen.length, 'call')}`}
          hint="The agent reads this for each."
          submit="Send rejections"
          request={vote}
          onSubmit={(comment) => vote.mutate({ decision: 'reject', comment })}
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
}
