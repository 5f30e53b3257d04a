import type { Remembered } from '@secondkey/protocol';
import { Repeat } from 'lucide-react';
import { Link } from 'wouter';
import { useRemembered, useRequest } from '../../api/queries.ts';
import { runHref } from '../../lib/action.ts';
import { formatTime } from '../../lib/format.ts';
import { describeScope, describeString } from '../../lib/wording.ts';
import { DecidingButton } from '../../ui/Button.tsx';
import { Page } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx';
import { Text } from '../../ui/Text.tsx';
import { Countdown } from '../../ui/time.tsx';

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
  const { id, agent, reason, voter, action, summary = action, runId, at, used, max, expiresAt } = remembered;
  const revoke = useRequest();
  const scope = describeString(remembered) + describeScope(remembered);
  return (
    <li>
      <div>
        <strong>{agent}</strong>
        <Text>{`${scope}: ${reason}`}</Text>
        <small>
          {voter} approved{' '}
          <Link href={`/actions/${action}`}>
            <Text>{summary}</Text>
          </Link>
          {runId && (
            <>
              {' '}
              in the run{' '}
              <Link href={runHref(agent, runId)}>
                <Text>{runId}</Text>
              </Link>
            </>
          )}{' '}
          on {formatTime(at)}.
        </small>
        <small>
          Under the rule <code>{remembered.rule}</code>. Used for {used}
          {max !== null && ` of ${max}`}. <Countdown until={expiresAt} />
        </small>
        <Failure error={revoke.error} />
      </div>
      {remembered.mayRevoke && (
        <DecidingButton
          aria-label={`Revoke the approval of ${voter} for ${agent}${scope}, given on ${summary}`}
          busy={revoke.isPending}
          onClick={() => revoke.mutate(['DELETE', `/v1/remembered/${id}`])}
        >
          Revoke
        </DecidingButton>
      )}
    </li>
  );
}
