import { useMutation } from '@tanstack/react-query';
import { LogOut } from 'lucide-react';
import { send } from '../../api/client.ts';
import { useMe } from '../../api/session.ts';
import { dropDrafts } from '../../lib/drafts.ts';
import { Button } from '../../ui/Button.tsx';
import { Card } from '../../ui/Card.tsx';
import { Failure } from '../../ui/Notice.tsx';
import { Page } from '../../ui/Page.tsx';
import { Value } from '../../ui/Value.tsx';
import { Notifications } from './Notifications.tsx';
import { Passkeys } from './Passkeys.tsx';

export function AccountPage() {
  const { id, roles, tenant, login } = useMe();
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
    Tenant: tenant,
    ...(login && { 'Identity provider': login.issuer }),
  };

  return (
    <Page title="Account" lead="Who you are here, and how you prove it.">
      <Failure error={signOut.error} />
      <Card
        title="Profile"
        aside={
          <Button icon={LogOut} busy={signOut.isPending} onClick={() => signOut.mutate()}>
            Sign out
          </Button>
        }
      >
        <div className="body">
          <Value value={profile} />
        </div>
      </Card>
      <Notifications />
      <Passkeys />
    </Page>
  );
}
