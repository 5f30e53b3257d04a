import type { Action } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Check, X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Link } from 'wouter';
import { useIsSending } from '../../api/changes.ts';
import { send } from '../../api/client.ts';
import { refresh } from '../../api/freshness.ts';
import { useOutlooks } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { hasVoted } from '../../lib/action.ts';
import { useSharedDraft } from '../../lib/drafts.ts';
import { countOf } from '../../lib/format.ts';
import { inboxHref } from '../../lib/place.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { Value } from '../../ui/Value.tsx';
import { digestOf } from './alike.ts';
import { CallTable, formatNumber } from './CallTable.tsx';
import type { Calls } from './calls.ts';
import { afterLook, type Choices, candidateOf, isChosen, withoutLapsed, withTick } from './choice.ts';
import { tableOf, totalsOf } from './table.ts';

interface Ballot {
  decision: 'approve' | 'reject';
  comment?: string;
  on: Action[];
}

interface Voted {
  id: string;
  problem?: { detail: string };
}

interface Props {
  group: string;
  actions: Action[];
  calls: Calls;
  /** Stands below the rows, where it moves none of them when it appears. */
  children: ReactNode;
}

export function Batch({ group, actions, calls, children }: Props) {
  const me = useMe();
  const table = useMemo(
    () => tableOf(actions, [...calls.known.values()]),
    [calls, actions.map(({ id }) => id).join()],
  );
  const [choices, updateChoices] = useSharedDraft<Choices>('together ticks', {});
  useEffect(() => updateChoices((now) => withoutLapsed(now, Date.now())), []);
  const [seen, setSeen] = useState<ReadonlySet<string>>(new Set());

  const outlooks = useOutlooks(
    actions.filter(({ id, status }) => status === 'pending' && (seen.has(id) || choices[id]?.isOn)),
  );
  const waiting = new Set(calls.waiting.map(({ id }) => id));
  const rows = table.rows.map((row) =>
    candidateOf(row, me, calls.isCut || waiting.has(row.action.id), outlooks.get(row.action.id)),
  );
  const open = rows.filter(({ isOpen }) => isOpen);
  const chosen = open.filter((row) => isChosen(choices, row)).map(({ action }) => action);
  const unseen = open.filter(({ action: { id } }) => !choices[id] && !seen.has(id)).length;
  const unchecked = open.filter(({ action: { id } }) => !choices[id] && seen.has(id)).length;

  function look(onScreen: string[]) {
    if (onScreen.some((id) => !seen.has(id))) setSeen(new Set([...seen, ...onScreen]));
    updateChoices((now) => afterLook(now, rows, [...seen, ...onScreen]));
  }

  // A rejection is of the calls that were chosen when it was begun, and its comment is kept for that set alone.
  const [rejecting, setRejecting] = useState<string[]>();
  const rejection = `together ${group} reject ${digestOf((rejecting ?? chosen.map(({ id }) => id)).toSorted())}`;
  const approval = `together ${group} approve`;
  const rejected = chosen.filter(({ id }) => rejecting?.includes(id));
  const isVoid = rejecting !== undefined && rejected.length === 0;
  useEffect(() => {
    if (isVoid) setRejecting(undefined);
  }, [isVoid]);

  const vote = useMutation({
    async mutationFn({ on, ...ballot }: Ballot) {
      const votes = on.map(({ id, payloadHash }) => ({ ...ballot, id, payloadHash }));
      const draft = ballot.decision === 'reject' ? rejection : approval;
      const { items } = await send<{ items: Voted[] }>('POST', '/v1/votes', { votes }, { draft });
      await refresh();
      return new Map(items.flatMap(({ id, problem }) => (problem ? [[id, problem.detail]] : [])));
    },
    onSuccess: () => setRejecting(undefined),
  });
  const isBusy = [useIsSending(approval), useIsSending(rejection), vote.isPending].includes(true);
  const refusals = vote.data ?? new Map<string, string>();
  // By what the gate holds, so that it is true whatever became of the answer.
  const counted = actions.filter((action) => hasVoted(me, action)).length;

  // With nothing left chosen, the button that had the focus is disabled.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (vote.isSuccess) outcome.current?.focus({ preventScroll: true });
  }, [vote.isSuccess]);

  const [{ agent, tool }] = actions as [Action];
  const reasons = new Set(
    actions.flatMap(({ rules }) =>
      rules.filter(({ verdict }) => verdict === 'ask').map(({ reason }) => reason),
    ),
  );
  const totals = totalsOf(chosen).map(({ name, unit, total }) =>
    `${name} ${formatNumber(total)} ${unit}`.trim(),
  );

  return (
    <>
      <Panel title="In every call">
        <Value
          value={{
            Agent: agent,
            Tool: tool,
            ...(reasons.size > 0 && { 'Asked because': [...reasons].join('; ') }),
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
        columns={table.columns}
        rows={rows}
        chosen={new Set(chosen.map(({ id }) => id))}
        refusals={refusals}
        onSeen={look}
        onTick={(row, isOn) => updateChoices((now) => withTick(now, row, isOn))}
      />
      {children}
      <div className="card batch">
        <div role="status" ref={outcome} tabIndex={-1}>
          <strong>
            {chosen.length} of {open.length} chosen.
          </strong>{' '}
          {totals.length > 0 && <Text>{`In all: ${totals.join('; ')}. `}</Text>}
          {unseen > 0 && `Scroll to see ${unseen} more. `}
          {unchecked > 0 && `The gate has yet to check ${unchecked}. `}
          {counted + refusals.size > 0 &&
            `${countOf(counted, 'vote')} counted${refusals.size > 0 ? `, and ${refusals.size} did not` : ''}.`}{' '}
          {vote.isSuccess && <Link href={inboxHref()}>Back to inbox</Link>}
          {!rejecting && <Failure error={vote.error} />}
        </div>
        <div className="buttons">
          <Button
            icon={X}
            disabled={chosen.length === 0}
            busy={isBusy}
            onClick={() => setRejecting(chosen.map(({ id }) => id))}
          >
            Reject {chosen.length}
          </Button>
          <DecidingButton
            variant="primary"
            icon={Check}
            disabled={chosen.length === 0}
            busy={isBusy}
            onClick={() => vote.mutate({ decision: 'approve', on: chosen })}
          >
            Approve {chosen.length}
          </DecidingButton>
        </div>
      </div>
      {rejected.length > 0 && (
        <CommentDialog
          about={rejection}
          title={`Reject ${countOf(rejected.length, 'call')}`}
          hint="The agent reads this for each."
          submit="Send rejections"
          request={vote}
          onSubmit={(comment) => vote.mutate({ decision: 'reject', comment, on: rejected })}
          onClose={() => setRejecting(undefined)}
        />
      )}
    </>
  );
}
