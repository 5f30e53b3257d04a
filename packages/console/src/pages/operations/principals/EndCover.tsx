import type { Principal } from '@secondkey/protocol';
import { isAdmin, useMe } from '../../../api/session.ts';
import { DecidingButton } from '../../../ui/Button.tsx';
import { Failure } from '../../../ui/Notice.tsx';
import { pathOf, useChange } from './requests.ts';

/** A button for each cover that this person holds and that the reader may end. */
export function EndCover({ principal }: { principal: Principal }) {
  const me = useMe();
  const end = useChange();
  if (!isAdmin(me)) return null;
  // Nobody can take away their own access.
  const roles = Object.keys(principal.cover ?? {}).filter(
    (role) => principal.roles.includes(role) && !(role === 'admin' && principal.id === me.id),
  );
  return (
    <>
      {roles.map((role) => (
        <DecidingButton
          key={role}
          aria-label={`End ${role} cover of ${principal.id}`}
          busy={end.isPending}
          onClick={() => end.mutate(['DELETE', `${pathOf(principal)}/cover/${encodeURIComponent(role)}`])}
        >
          End {role} cover
        </DecidingButton>
      ))}
      <Failure error={end.error} />
    </>
  );
}
