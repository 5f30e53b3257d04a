import type { WaitingChange } from '@secondkey/protocol';
import { useRequest } from '../../api/queries.ts';
import { isAdmin, useMe } from '../../api/session.ts';
import { useWaitingChanges } from '../../api/waiting.ts';
import { Button, DecidingButton } from '../../ui/Button.tsx';
import { Waiting } from '../../ui/Held.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Loaded } from '../../ui/states.tsx';

export function WaitingChanges({ isShown = () => true }: { isShown?: (change: WaitingChange) => boolean }) {
  const query = useWaitingChanges();
  if (!query.error && !query.data?.some(isShown)) return null;
  return (
    <Panel title="Waiting for a second admin" className="stack">
      <Loaded query={query}>
        {(changes) =>
          changes.filter(isShown).map((change) => <Entry key={change.action} change={change} all={changes} />)
        }
      </Loaded>
    </Panel>
  );
}

function Entry({ change, all }: { change: WaitingChange; all: WaitingChange[] }) {
  const { action, tenant, askedBy, about, passkey, approvers, isApproved } = change;
  const me = useMe();
  const { mutate, isPending, error } = useRequest();
  const isAsker = tenant === me.tenant && askedBy === me.id;
  const isPermitAsked = all.some(
    (each) => each.isPermit && each.about.tenant === about.tenant && each.about.id === about.id,
  );
  const isStuck = passkey && !isApproved && approvers.length === 0 && !isPermitAsked;
  const mayPermit = isStuck && !change.hasPermit && isAdmin(me) && !isAsker;
  const permitPath = `/v1/principals/${encodeURIComponent(about.id)}/passkey-permit`;
  return (
    <Waiting change={change}>
      <Failure error={error} />
      {mayPermit && (
        <>
          <p>Whoever can sign in as {about.id} could use a permit, so have them replace their token first.</p>
          <div>
            <Button busy={isPending} onClick={() => mutate(['POST', permitPath])}>
              Permit a new passkey
            </Button>
          </div>
        </>
      )}
      {isAsker && (
        <div>
          <DecidingButton
            busy={isPending}
            onClick={() => mutate(['POST', `/v1/actions/${action}/cancel`, {}])}
          >
            Withdraw
          </DecidingButton>
        </div>
      )}
    </Waiting>
  );
}
