import type { Action } from '@secondkey/protocol';
import { CheckCheck, Repeat } from 'lucide-react';
import { Fragment } from 'react';
import { Link } from 'wouter';
import { useMe } from '../../api/session.ts';
import { hasVoted } from '../../lib/action.ts';
import { describeOffers } from '../../lib/wording.ts';
import { DecidingButton } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { useMay } from './permissions.ts';
import type { VoteRequest } from './requests.ts';
import { holdsAny } from '../../lib/action.ts';

/** The offer to let an approval stand for later calls, in the words of what it would cover. */
export function Remember({ action, vote }: { action: Action; vote: VoteRequest }) {
  const me = useMe();
  const own = action.asks.filter(({ seats }) => holdsAny(me, action, seats.flat()));
  const offers = (action.rememberable ?? []).filter(({ rule }) => own.some((ask) => ask.rule === rule));
  const may = useMay(action);
  if (action.status !== 'pending' || !may.approve || offers.length === 0 || hasVoted(me, action)) return null;
  const approve = (
    <DecidingButton
      icon={CheckCheck}
      disabled={vote.isPending}
      onClick={() => vote.mutate({ decision: 'approve', remember: true })}
    >
      Approve and remember
    </DecidingButton>
  );
  return (
    <Notice tone="accent" icon={Repeat} action={approve}>
      <strong>You can be asked once.</strong>{' '}
      {describeOffers(action.agent, offers).map(({ sentence, strings }) => (
        <Fragment key={sentence}>
          <Text>{sentence}</Text>{' '}
          {strings.length > 0 && (
            <ul className="strings">
              {strings.map((each) => (
                <li key={each}>
                  <code>
                    <Text>{each}</Text>
                  </code>
                </li>
              ))}
            </ul>
          )}
        </Fragment>
      ))}
      You can revoke {offers.length > 1 ? 'each' : 'that'} at any time.
    </Notice>
  );
}

export function Covered({ action: { coveredBy = [] } }: { action: Action }) {
  return coveredBy.map(({ id, voter, action, use, max, each }) => (
    <Notice key={id} tone="neutral" icon={Repeat}>
      <strong>Nobody was asked.</strong> {voter} approved{' '}
      <Link href={`/actions/${action}`}>an earlier call</Link> and let that stand for later ones
      <Text>{each ? ` that need “${each}”` : ''}</Text>. This is number {use}
      {max !== null && ` of up to ${max}`}.
    </Notice>
  ));
}
