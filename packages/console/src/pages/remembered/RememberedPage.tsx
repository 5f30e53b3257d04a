import type { Remembered } from '@secondkey/protocol';
import { Repeat } from 'lucide-react';
import { Link } from 'wouter';
import { useRemembered, useRequest } from '../../api/queries.ts';
import { describeScope, describeString } from '../../lib/wording.ts';
import { Button } from '../../ui/Button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Ago, Countdown } from '../../ui/time.tsx';

const nothing = (
  <Empty icon={Repeat} title="No approval is remembered">
    Where a rule allows it, a review offers “Approve and remember”.
  </Empty>
);

export function RememberedPage() {
  const query = useRemembered();
  return (
    <Page title="Remembered" lead="Approvals that stand for later calls. Revoking one ends it at once.">
      <section className="card">
        <Loaded query={query} empty={nothing}>
          {(items) => (
            <ul className="body items">
              {items.map((each) => (
                <Item key={each.id} remembered={each} />
              ))}
            </ul>
          )}
        </Loaded>
        <ShowMore query={query} />
      </section>
    </Page>
  );
}

function Item({ remembered }: { remembered: Remembered }) {
  const { id, agent, reason, voter, action, at, used, max, expiresAt } = remembered;
  const revoke = useRequest('lists', 'remembered');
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
        onClick={() => revoke.mutate(['DELETE', `/v1/remembered/${id}`])}
      >
        Revoke
      </Button>
    </li>
  );
}
