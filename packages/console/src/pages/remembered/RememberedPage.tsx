import type { Remembered } from '@secondkey/protocol';
import { useMutation } from '@tanstack/react-query';
import { Repeat } from 'lucide-react';
import { Link } from 'wouter';
import { send } from '../../api/client.ts';
import { refresh, useRemembered } from '../../api/queries.ts';
import { describeScope, describeString } from '../../lib/wording.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Page } from '../../ui/Page.tsx';
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Ago, Countdown } from '../../ui/time.tsx';

export function RememberedPage() {
  const query = useRemembered();
  return (
    <Page title="Remembered" lead="Approvals that stand for later calls. Revoking one ends it at once.">
      <section className="card">
        <Loaded query={query}>
          {(items) =>
            items.length === 0 ? (
              <Empty icon={Repeat} title="No approval is remembered">
                Where a rule allows it, a review offers “Approve and remember”.
              </Empty>
            ) : (
              <ul className="body items">
                {items.map((each) => (
                  <Item key={each.id} remembered={each} />
                ))}
              </ul>
            )
          }
        </Loaded>
        <ShowMore query={query} />
      </section>
    </Page>
  );
}

function Item({ remembered }: { remembered: Remembered }) {
  const { id, agent, reason, voter, action, at, used, max, expiresAt } = remembered;
  const revoke = useMutation({
    mutationFn: () => send('DELETE', `/v1/remembered/${id}`),
    onSettled: () => refresh('lists', 'remembered'),
  });
  return (
    <li>
      <div>
        <strong>{agent}</strong>
        <Text>{`${describeString(remembered)}${describeScope(remembered)}: ${reason}`}</Text>
        <small>
          {voter} <Link href={`/actions/${action}`}>approved a call</Link> <Ago time={at} />. Used for {used}
          {max !== null && ` of ${max}`}. <Countdown until={expiresAt} />
        </small>
        <Failure error={revoke.error} />
      </div>
      <Button
        aria-label={`Revoke the approval of ${voter} for ${agent}${remembered.each ? `: ${remembered.each}` : ''}`}
        busy={revoke.isPending}
        onClick={() => revoke.mutate()}
      >
        Revoke
      </Button>
    </li>
  );
}
