import type { Principal } from '@secondkey/protocol';
import { useState } from 'react';
import { refresh } from '../../../api/queries.ts';
import { useSignInMethods } from '../../../api/session.ts';
import { formatTime } from '../../../lib/format.ts';
import { Button, DecidingButton } from '../../../ui/Button.tsx';
import { Confirm, Dialog } from '../../../ui/Dialog.tsx';
import { InputField, withFields } from '../../../ui/Field.tsx';
import { Held, isHeld } from '../../../ui/Held.tsx';
import { Failure } from '../../../ui/Notice.tsx';
import { PasskeyList } from '../../account/PasskeyList.tsx';
import { parseRoles, pathOf, rolesInput, useChange } from './requests.ts';
import { SecretDialog } from './tokens.tsx';

interface Props {
  principal: Principal;
  isMe: boolean;
  onClose: () => void;
}

export function ManageDialog({ principal, isMe, onClose }: Props) {
  const { id, kind, login } = principal;
  // What the form was filled from. Its own buttons move the revision on, and nobody else's may.
  const [{ owner, roles, disabled }] = useState(principal);
  const isStale =
    roles.join() !== principal.roles.join() || disabled !== principal.disabled || owner !== principal.owner;
  const [opened] = useState(principal.revision);
  const save = useChange();
  const link = useChange<{ url: string }>();
  const { tokens: hasLinks, oidc } = useSignInMethods().data ?? {};
  if (link.data)
    return <SecretDialog title={`A sign-in link for ${id}`} answer={link.data} onClose={onClose} />;
  if (isHeld(save.data))
    return (
      <Dialog title={id} onClose={onClose}>
        <Held answer={save.data} />
        <footer className="buttons">
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </footer>
      </Dialog>
    );

  function onSuccess(answer: object) {
    if (isMe) void refresh('me');
    if (!isHeld(answer)) onClose();
  }
  const submit = withFields((fields) => {
    const subject = fields.subject?.trim();
    const named = fields.owner?.trim();
    const typed = parseRoles(fields.roles);
    const changes = {
      // Setting roles outranks what the identity provider said before, so untouched ones are not sent.
      ...(typed.join() !== roles.join() && { roles: typed }),
      disabled: 'disabled' in fields,
      ...(subject !== undefined && subject !== (login?.subject ?? '') && { subject: subject || null }),
      ...(named !== undefined && named !== (owner ?? '') && { owner: named || null }),
      ifRevision: isStale ? opened : principal.revision,
    };
    save.mutate(['PATCH', pathOf(principal), changes], { onSuccess });
  });

  return (
    <Dialog title={id} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        <InputField
          label="Roles"
          hint={login ? 'The identity provider may set these again at sign-in.' : 'With commas between.'}
          {...rolesInput}
          defaultValue={roles.join(', ')}
        />
        {kind === 'agent' && (
          <InputField
            label="Owner"
            hint="The person whose agent this is. A change stops the calls that wait."
            name="owner"
            defaultValue={owner}
            autoCapitalize="off"
          />
        )}
        {kind === 'person' && oidc && (
          <InputField
            label="Subject"
            hint="Who they are at the identity provider. A refused sign-in shows it to them."
            name="subject"
            defaultValue={login?.subject}
            autoCapitalize="off"
          />
        )}
        <label className="check">
          <input type="checkbox" name="disabled" defaultChecked={disabled} /> Disabled
        </label>
        {kind === 'person' && !isMe && principal.hasEnrolled && <TheirPasskeys person={principal} />}
        <Confirm label="Save" request={{ ...save, error: save.error ?? link.error }} onBack={onClose}>
          {kind === 'person' && hasLinks && !disabled && (
            <Button
              variant="quiet"
              busy={link.isPending}
              onClick={() => link.mutate(['POST', `${pathOf(principal)}/sign-in-link`])}
            >
              Make a sign-in link
            </Button>
          )}
        </Confirm>
      </form>
    </Dialog>
  );
}

function TheirPasskeys({ person }: { person: Principal }) {
  const { mutate, isPending, error, data } = useChange();
  const { passkeys, passkeyPermit } = person;
  const [doomed, setDoomed] = useState<string>();
  return (
    <>
      <hr />
      <PasskeyList
        passkeys={passkeys}
        action={(id) =>
          id === doomed ? (
            <DecidingButton
              variant="danger"
              busy={isPending}
              onClick={() => mutate(['DELETE', `${pathOf(person)}/passkeys/${id}`])}
            >
              Remove for good
            </DecidingButton>
          ) : (
            <Button onClick={() => setDoomed(id)}>Remove</Button>
          )
        }
      />
      <div className="spread">
        <small role="status">
          {passkeyPermit
            ? `Permitted until ${formatTime(passkeyPermit.until)}.`
            : 'If they have lost theirs:'}
        </small>
        <Button busy={isPending} onClick={() => mutate(['POST', `${pathOf(person)}/passkey-permit`])}>
          Permit a new passkey
        </Button>
      </div>
      <Held answer={data} />
      <Failure error={error} />
      <hr />
    </>
  );
}
