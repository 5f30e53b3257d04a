import type { Principal } from '@secondkey/protocol';
import { Button } from '../../../ui/Button.tsx';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Field, withFields } from '../../../ui/Field.tsx';
import { isHeld } from '../../../ui/Held.tsx';
import { Failure } from '../../../ui/Notice.tsx';
import { parseRoles, pathOf, rolesInput, useChange, type WithToken } from './requests.ts';
import { SecretDialog } from './SecretDialog.tsx';

export function AddDialog({ onClose }: { onClose: () => void }) {
  const add = useChange<WithToken>();
  if (add.data)
    return (
      <SecretDialog
        title={`The token of ${String(isHeld(add.data) ? add.data.args.id : add.data.id)}`}
        secret={add.data.token}
        answer={add.data}
        onClose={onClose}
      />
    );
  const submit = withFields(({ id, kind, roles }) =>
    add.mutate(['POST', '/v1/principals', { id: id?.trim(), kind, roles: parseRoles(roles) }]),
  );
  return (
    <Dialog title="Add a person or an agent" onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <Field label="Name" hint="It stands in the audit log, and cannot be changed.">
          {(control) => <input {...control} name="id" required autoComplete="off" autoCapitalize="off" />}
        </Field>
        <Field label="Kind">
          {(control) => (
            <select {...control} name="kind">
              <option value="person">Person</option>
              <option value="agent">Agent</option>
            </select>
          )}
        </Field>
        <Field label="Roles" hint="With commas between, such as support, finance.">
          {(control) => <input {...control} {...rolesInput} />}
        </Field>
        <Failure error={add.error} />
        <footer className="buttons">
          <Button onClick={onClose}>Back</Button>
          <Button type="submit" variant="primary" busy={add.isPending}>
            Create
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

export function RotateDialog({ principal, onClose }: { principal: Principal; onClose: () => void }) {
  const rotate = useChange<WithToken>();
  if (rotate.data)
    return (
      <SecretDialog
        title={`The new token of ${principal.id}`}
        secret={rotate.data.token}
        answer={rotate.data}
        onClose={onClose}
      />
    );
  return (
    <Dialog title={`Rotate the token of ${principal.id}`} onClose={onClose}>
      <p>The current token stops working at once.</p>
      <Failure error={rotate.error} />
      <footer className="buttons">
        <Button onClick={onClose}>Back</Button>
        <Button
          variant="danger"
          busy={rotate.isPending}
          onClick={() => rotate.mutate(['POST', `${pathOf(principal)}/token`])}
        >
          Replace token
        </Button>
      </footer>
    </Dialog>
  );
}
