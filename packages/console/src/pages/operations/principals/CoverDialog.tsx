import type { Principal } from '@secondkey/protocol';
import { useTyped } from '../../../lib/drafts.ts';
import { Button } from '../../../ui/Button.tsx';
import { Confirm, Dialog } from '../../../ui/Dialog.tsx';
import { InputField, withFields } from '../../../ui/Field.tsx';
import { Held, isHeld } from '../../../ui/Held.tsx';
import { pathOf, useChange } from './requests.ts';

export const coverDraft = (id: string) => `person ${id} cover`;

export function CoverDialog({ principal, onClose }: { principal: Principal; onClose: () => void }) {
  const give = useChange();
  const draft = coverDraft(principal.id);
  const [typedRole, typedDay] = [useTyped(`${draft} role`), useTyped(`${draft} day`)];
  const submit = withFields(({ role, lastDay }) => {
    // The end of that day where the admin is.
    const until = new Date(`${lastDay}T23:59:59`).toISOString();
    give.mutate(['POST', `${pathOf(principal)}/cover`, { role: role?.trim(), until }, { draft }], {
      onSuccess: (answer) => isHeld(answer) || onClose(),
    });
  });
  return (
    <Dialog title={`Let ${principal.id} cover a role`} draft={draft} onClose={onClose}>
      {give.data ? (
        <div className="stack">
          <Held answer={give.data} />
          <footer className="buttons">
            <Button autoFocus onClick={onClose}>
              Done
            </Button>
          </footer>
        </div>
      ) : (
        <form className="stack" onSubmit={submit}>
          <InputField label="Role" name="role" required autoCapitalize="off" {...typedRole} />
          <InputField
            label="Last day"
            hint="The role then ends by itself."
            name="lastDay"
            type="date"
            max="9999-12-31"
            required
            {...typedDay}
          />
          <Confirm label="Give cover" request={give} onBack={onClose} />
        </form>
      )}
    </Dialog>
  );
}
