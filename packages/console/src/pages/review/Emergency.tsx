import type { Action, Emergency } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Check, Flag, Siren } from 'lucide-react';
import { send } from '../../api/client.ts';
import { refresh, useEmergencies } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { useDraft } from '../../lib/drafts.ts';
import { formatTime } from '../../lib/format.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Quote } from '../../ui/Text.tsx';
import type { VoteRequest } from './requests.ts';
import { holdsAny } from '../../lib/action.ts';
import { rolesToStandIn } from '../../lib/protocol.ts';

const namesOf = (seats: { roles: string[] }[]) =>
  [...new Set(seats.map(({ roles }) => roles.join(' or ')))].join(' and ');

export function describeDebt({ status, seats, reviews, dueAt }: Emergency): string {
  if (status === 'reviewed')
    return reviews.map(({ id, flagged }) => `${flagged ? 'Flagged' : 'Acknowledged'} by ${id}.`).join(' ');
  const owed = namesOf(seats.filter(({ filledBy }) => !filledBy));
  return `A review by ${owed} ${status === 'overdue' ? 'was' : 'is'} due by ${formatTime(dueAt)}.`;
}

/** Kept apart from Approve, for someone who may stand for a seat that is still empty. */
export function EmergencyOffer({ action, vote }: { action: Action; vote: VoteRequest }) {
  const me = useMe();
  const [form, setForm] = useDraft<string>(`${action.id} vote`);
  const rules = action.asks.filter(({ emergency }) =>
    emergency?.roles.some((role) => rolesToStandIn(action, me).includes(role)),
  );
  const empty = action.seats.filter((seat) => !seat.filledBy && rules.some(({ rule }) => rule === seat.rule));
  if (action.status !== 'pending' || empty.length === 0) return null;

  function show(next?: 'emergency') {
    if (!vote.isPending) vote.reset();
    setForm(next);
  }
  return (
    <>
      <Notice
        tone="neutral"
        icon={Siren}
        action={<Button onClick={() => show('emergency')}>Emergency approval</Button>}
      >
        If this cannot wait for {namesOf(empty)}, you may approve it in their place.
      </Notice>
      {form === 'emergency' && (
        <CommentDialog
          about={action.id}
          title="Approve in an emergency"
          hint="Say why it cannot wait. Every channel is told, and the skipped seats will review it."
          submit="Approve in an emergency"
          isRequired
          request={vote}
          onSubmit={(comment) => vote.mutate({ decision: 'approve', emergency: true, comment })}
          onClose={() => show()}
        />
      )}
    </>
  );
}

export function EmergencyReviews({ action }: { action: Action }) {
  const { data = [] } = useEmergencies(action.id);
  return data.map((emergency) => <Review key={emergency.by} action={action} emergency={emergency} />);
}

function Review({ action, emergency }: { action: Action; emergency: Emergency }) {
  const me = useMe();
  const { by, status, seats, voters, reviews } = emergency;
  const [isFlagging, setFlagging] = useDraft<'flag'>(`${action.id} emergency of ${by}`);
  const review = useMutation({
    mutationFn: (body: { decision: 'acknowledge' | 'flag'; comment?: string }) =>
      send('POST', `/v1/actions/${action.id}/emergency-review`, body),
    onSuccess: () => setFlagging(undefined),
    onSettled: () => refresh('lists', 'emergencies'),
  });
  const mayReview =
    status !== 'reviewed' &&
    ![...voters, ...reviews.map(({ id }) => id)].includes(me.id) &&
    seats.some(({ roles }) => holdsAny(me, action, roles));
  const reason = action.votes.findLast((vote) => vote.by === by && vote.emergency)?.comment;

  return (
    <Notice tone={({ open: 'warn', overdue: 'bad', reviewed: 'neutral' } as const)[status]} icon={Siren}>
      <strong>
        {by} approved this in an emergency, in the place of {namesOf(seats)}.
      </strong>{' '}
      {describeDebt(emergency)}
      <Quote text={reason} />
      {mayReview && (
        <div className="buttons">
          <Button icon={Flag} onClick={() => setFlagging('flag')}>
            Flag
          </Button>
          <DecidingButton
            icon={Check}
            busy={review.isPending}
            onClick={() => review.mutate({ decision: 'acknowledge' })}
          >
            Acknowledge
          </DecidingButton>
        </div>
      )}
      {isFlagging ? (
        <CommentDialog
          about={action.id}
          title="Flag this emergency approval"
          hint="Say what was wrong. Every channel is told of a flag. It does not undo the call."
          submit="Send flag"
          request={review}
          onSubmit={(comment) => review.mutate({ decision: 'flag', comment })}
          onClose={() => setFlagging(undefined)}
        />
      ) : (
        <Failure error={review.error} />
      )}
    </Notice>
  );
}
