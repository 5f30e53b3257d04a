import type { Principal } from '@secondkey/protocol';
import { useDraft } from '../../../lib/drafts.ts';
import { Button, CopyButton } from '../../../ui/Button.tsx';
import { Confirm, Dialog } from '../../../ui/Dialog.tsx';
import { Field, InputField, withFields } from '../../../ui/Field.tsx';
import { Held, isHeld } from '../../../ui/Held.tsx';
import {
  fieldsOf,
  parseRoles,
  pathOf,
  rolesInput,
  useChange,
  withLostSecret,
  type WithToken,
} from './requests.ts';

export const addDraft = 'people add';

export function AddDialog({ onClose }: { onClose: () => void }) {
  const add = useChange<WithToken>();
  const [, setBegun] = useDraft<boolean>(addDraft);
  const [typed, setTyped] = useDraft<Record<string, string | undefined>>(`${addDraft} form`);
  function keep({ currentTarget }: { currentTarget: HTMLFormElement }) {
    setBegun(true);
    setTyped(fieldsOf(currentTarget));
  }
  if (add.data)
    return (
      <SecretDialog
        title={`The token of ${String(isHeld(add.data) ? add.data.args.id : add.data.id)}`}
        answer={add.data}
        onClose={onClose}
      />
    );
  const submit = withFields(({ id, kind, roles }) =>
    add.mutate([
      'POST',
      '/v1/principals',
      { id: id?.trim(), kind, roles: parseRoles(roles) },
      { draft: addDraft },
    ]),
  );
  return (
    <Dialog title="Add a person or an agent" draft={addDraft} onClose={onClose}>
      <form className="stack" onChange={keep} onSubmit={submit}>
        <InputField
          label="Name"
          hint="It stands in the audit log, and cannot be changed."
          name="id"
          defaultValue={typed?.id}
          required
          autoComplete="off"
          autoCapitalize="off"
        />
        <Field label="Kind">
          {(control) => (
            <select {...control} name="kind" defaultValue={typed?.kind}>
              <option value="person">Person</option>
              <option value="agent">Agent</option>
            </select>
          )}
        </Field>
        <InputField
          label="Roles"
          hint="With commas between, such as support, finance."
          {...rolesInput}
          defaultValue={typed?.roles}
        />
        <Confirm
          label="Create"
          request={withLostSecret(
            add,
            'token',
            'Do not add them again: once they are in the list, use Rotate token.',
          )}
          onBack={onClose}
        />
      </form>
    </Dialog>
  );
}

export function RotateDialog({ principal, onClose }: { principal: Principal; onClose: () => void }) {
  const rotate = useChange<WithToken>();
  const replace = () => rotate.mutate(['POST', `${pathOf(principal)}/token`]);
  if (rotate.data)
    return <SecretDialog title={`The new token of ${principal.id}`} answer={rotate.data} onClose={onClose} />;
  return (
    <Dialog title={`Rotate the token of ${principal.id}`} onClose={onClose}>
      <p>The current token stops working at once.</p>
      <Confirm
        label="Replace token"
        variant="danger"
        request={withLostSecret(rotate, 'new token', 'The old one has stopped. Replace it once more.')}
        onBack={onClose}
        onClick={replace}
      />
    </Dialog>
  );
}

interface Props {
  title: string;
  answer: { token: string } | { url: string };
  onClose: () => void;
}

export function SecretDialog({ title, answer, onClose }: Props) {
  const secret = 'token' in answer ? answer.token : answer.url;
  return (
    <Dialog title={title} onClose={onClose}>
      <Held answer={answer} />
      <p>Copy it now. It is shown only once{isHeld(answer) && ', and works after that approval'}.</p>
      <code className="secret">{secret}</code>
      <footer className="buttons">
        <CopyButton text={secret} />
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </footer>
    </Dialog>
  );
}
