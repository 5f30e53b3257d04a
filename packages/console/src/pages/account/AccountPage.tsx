import { useMutation } from '@tanstack/react-query';
import { Bell, BellOff, LogOut } from 'lucide-react';
import { send } from '../../api/client.ts';
import { canNotify, setNotifying, useIsNotifying } from '../../api/notifications.ts';
import { useMe } from '../../api/session.ts';
import { dropDrafts } from '../../lib/drafts.ts';
import { formatTime } from '../../lib/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Page, Panel } from '../../ui/layout.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Value } from '../../ui/Value.tsx';
import { Passkeys } from './Passkeys.tsx';
import { WaitingChanges } from './WaitingChanges.tsx';

export function AccountPage() {
  const { id, roles, cover = {}, tenant, login } = useMe();
  const covered = Object.entries(cover).filter(([role]) => roles.includes(role));
  const signOut = useMutation({
    mutationFn: () => send('POST', '/auth/sign-out'),
    onSuccess() {
      dropDrafts();
      location.assign('/sign-in');
    },
  });
  const profile = {
    Name: id,
    Roles: roles.join(', ') || 'None yet. An admin can give you one.',
    ...(covered.length > 0 && {
      Cover: covered.map(([role, until]) => `${role} until ${formatTime(until)}`).join(', '),
    }),
    Tenant: tenant,
    ...(login && { 'Identity provider': login.issuer }),
  };

  return (
    <Page title="Account" lead="Who you are here, and how you prove it.">
      <Failure error={signOut.error} />
      <Panel
        title="Profile"
        aside={
          <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
            Sign out
          </Button>
        }
      >
        <Value value={profile} />
      </Panel>
      <Notifications />
      <WaitingChanges
        isShown={(change) =>
          (change.about.tenant === tenant && change.about.id === id) ||
          (change.tenant === tenant && change.askedBy === id)
        }
      />
      <Passkeys />
    </Page>
  );
}

function Notifications() {
  const isOn = useIsNotifying();
  const toggle = useMutation({ mutationFn: () => setNotifying(!isOn) });
  if (!canNotify) return null;

  return (
    <Panel
      title="Notifications"
      aside={
        <Button icon={isOn ? BellOff : Bell} busy={toggle.isPending} onClick={() => toggle.mutate()}>
          {isOn ? 'Stop notifying me' : 'Notify me'}
        </Button>
      }
    >
      <Failure error={toggle.error} />
      <p>
        This browser {isOn ? 'tells' : 'can tell'} you when a call waits for you, as long as the console is
        open in a tab.
      </p>
    </Panel>
  );
}
