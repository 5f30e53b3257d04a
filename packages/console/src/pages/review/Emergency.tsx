import type { Action, Emergency, EmergencyReview, ShownEmergency } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Check, Flag, Siren } from 'lucide-react';
import { useIsSending } from '../../api/changes.ts';
import { send } from '../../api/client.ts';
import { useEmergencies } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { useDraft } from '../../lib/drafts.ts';
import { formatTime } from '../../lib/format.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { CommentDialog } from '../../ui/Dialog.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Quote } from '../../ui/Text.tsx';
import type { VoteRequest } from './requests.ts';
import { rolesToStandIn } from '../../lib/protocol.ts';

const namesOf = (seats: { roles: string[] }[]) =>
  [...new Set(seats.map(({ roles }) => roles.join(' or ')))].join(' and ');

export function describeDebt({ status, seats, dueAt }: Emergency): string {
  if (status === 'reviewed') return '';
  const owed = namesOf(seats.filter(({ filledBy }) => !filledBy));
  return `A review by ${owed} ${status === 'overdue' ? 'was' : 'is'} due by ${formatTime(dueAt)}.`;
}

/** For a list's row. */
export function EmergencyBadge({ action: { votes, emergencyReviews } }: { action: Action }) {
  if (!votes.some(({ emergency }) => emergency)) return null;
  return emergencyReviews?.some(({ flagged }) => flagged) ? (
    <Badge tone="bad" icon={Flag}>
      Flagged emergency
    </Badge>
  ) : (
    <Badge tone="warn" icon={Siren}>
      Emergency
    </Badge>
  );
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
          about={`${action.id} vote emergency`}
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
  const query = useEmergencies({ action: action.id });
  // The gate lets go of old emergencies that were acknowledged, but their reviews stay with the action.
  const kept = (
    <Notice tone="neutral" icon={Siren}>
      <strong>This was approved in an emergency.</strong>
      <Findings reviews={action.emergencyReviews?.map((review) => ({ ...review, id: review.by })) ?? []} />
    </Notice>
  );
  return (
    <Loaded query={query} empty={kept}>
      {(all) => all.map((emergency) => <Review key={emergency.by} emergency={emergency} />)}
    </Loaded>
  );
}

export function Findings({ reviews }: { reviews: (Omit<EmergencyReview, 'by'> & { id: string })[] }) {
  return reviews.map(({ id, at, flagged, comment }) => (
    <div key={`${id} ${at}`} className="finding">
      {flagged ? <strong>Flagged by {id}.</strong> : `Acknowledged by ${id}.`}{' '}
      <time dateTime={at}>{formatTime(at)}</time>
      <Quote text={comment} />
    </div>
  ));
}

const tones = { open: 'warn', overdue: 'bad', reviewed: 'neutral' } as const;

function Review({ emergency }: { emergency: ShownEmergency }) {
  const { action, by, status, seats, reviews, reason, mayReview } = emergency;
  const draft = `${action} emergency of ${by}`;
  const [isFlagging, setFlagging] = useDraft<'flag'>(draft);
  const isSending = useIsSending(draft);
  const review = useMutation({
    mutationFn: (body: { decision: 'acknowledge' | 'flag'; comment?: string }) =>
      send('POST', `/v1/actions/${action}/emergency-review`, body, { draft }),
  });

  return (
    <Notice tone={reviews.some(({ flagged }) => flagged) ? 'bad' : tones[status]} icon={Siren}>
      <strong>
        {by} approved this in an emergency, in the place of {namesOf(seats)}.
      </strong>{' '}
      {describeDebt(emergency)}
      <Quote text={reason} />
      <Findings reviews={reviews} />
      {mayReview && (
        <div className="buttons">
          <Button icon={Flag} onClick={() => setFlagging('flag')}>
            Flag
          </Button>
          <DecidingButton
            icon={Check}
            busy={isSending}
            onClick={() => review.mutate({ decision: 'acknowledge' })}
          >
            Acknowledge
          </DecidingButton>
        </div>
      )}
      {isFlagging ? (
        <CommentDialog
          about={draft}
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
