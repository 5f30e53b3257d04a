import type { Principal } from '@secondkey/protocol';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { InputField, withFields } from '../../../ui/Field.tsx';
import { Held, isHeld } from '../../../ui/Held.tsx';
import { Failure } from '../../../ui/Notice.tsx';
import { pathOf, useChange } from './requests.ts';

export function CoverDialog({ principal, onClose }: { principal: Principal; onClose: () => void }) {
  const give = useChange();
  const submit = withFields(({ role, lastDay }) => {
    // The end of that day where the admin is.
    const until = new Date(`${lastDay}T23:59:59`).toISOString();
    give.mutate(['POST', `${pathOf(principal)}/cover`, { role: role?.trim(), until }], {
      onSuccess: (answer) => isHeld(answer) || onClose(),
    });
  });
  return (
    <Dialog title={`Let ${principal.id} cover a role`} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <InputField label="Role" name="role" required autoCapitalize="off" />
        <InputField
          label="Last day"
          hint="The role then ends by itself."
          name="lastDay"
          type="date"
          max="9999-12-31"
          required
        />
        <Held answer={give.data} />
        <Failure error={give.error} />
        <footer className="buttons">
          <Button onClick={onClose}>{give.data ? 'Done' : 'Back'}</Button>
          {!give.data && (
            <Button type="submit" variant="primary" busy={give.isPending}>
              Give cover
            </Button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}
