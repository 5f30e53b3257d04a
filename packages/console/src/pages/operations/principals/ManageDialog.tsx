import type { Principal } from '@secondkey/protocol';
import { useState } from 'react';
import { useSignInMethods } from '../../../api/session.ts';
import { useWaitingChanges } from '../../../api/waiting.ts';
import { useDraft } from '../../../lib/drafts.ts';
import { formatTime } from '../../../lib/format.ts';
import { useClock } from '../../../lib/hooks.ts';
import { Button, DecidingButton } from '../../../ui/Button.tsx';
import { Confirm, Dialog } from '../../../ui/Dialog.tsx';
import { InputField, withFields } from '../../../ui/Field.tsx';
import { Held, isHeld, Waiting } from '../../../ui/Held.tsx';
import { Failure, Notice } from '../../../ui/Notice.tsx';
import { PasskeyList } from '../../account/PasskeyList.tsx';
import { fieldsOf, parseRoles, pathOf, rolesInput, useChange, withLostSecret } from './requests.ts';
import { SecretDialog } from './tokens.tsx';

interface Props {
  principal: Principal;
  isMe: boolean;
  onClose: () => void;
}

export const manageDraft = (id: string) => `person ${id} manage`;

export function ManageDialog({ principal, isMe, onClose }: Props) {
  const { id, kind } = principal;
  const draft = manageDraft(id);
  const [begunFrom, setBegunFrom] = useDraft<Principal>(draft);
  const [kept, setKept] = useDraft<ReturnType<typeof fieldsOf>>(`${draft} form`);
  // What the form was filled from. Its own buttons move the revision on, and nobody else's may.
  const [opened] = useState(begunFrom ?? principal);
  const { owner, roles, disabled, login } = opened;
  const rolesHint = [
    login ? 'The identity provider may set these again at sign-in.' : 'With commas between.',
    ...Object.keys(principal.cover ?? {}).map((role) => `The role ${role} is cover, and ends by itself.`),
  ];
  const isStale =
    roles.join() !== principal.roles.join() ||
    disabled !== principal.disabled ||
    owner !== principal.owner ||
    login?.subject !== principal.login?.subject;
  const isHandedOver =
    owner !== undefined && (kept?.owner ?? owner).trim().toLowerCase() !== owner.toLowerCase();
  const save = useChange();
  const link = useChange<{ url: string }>();
  const { tokens: hasLinks, oidc } = useSignInMethods().data ?? {};
  function keep({ currentTarget }: { currentTarget: HTMLFormElement }) {
    setBegunFrom(opened);
    setKept(fieldsOf(currentTarget));
  }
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
      ifRevision: isStale ? opened.revision : principal.revision,
    };
    save.mutate(['PATCH', pathOf(principal), changes, { draft }], { onSuccess });
  });

  return (
    <Dialog title={id} draft={draft} onClose={onClose}>
      <form className="stack" onChange={keep} onSubmit={submit}>
        <InputField
          label="Roles"
          hint={rolesHint.join(' ')}
          {...rolesInput}
          defaultValue={kept?.roles ?? roles.join(', ')}
        />
        {kind === 'agent' && (
          <InputField
            label="Owner"
            hint={`The person whose agent this is. A change stops the calls that wait${owner ? ', and ends the agent’s token' : ''}.`}
            name="owner"
            defaultValue={kept?.owner ?? owner}
            autoCapitalize="off"
          />
        )}
        {isHandedOver && (
          <Notice tone="warn" role="status">
            Taking {id} from {owner} ends its token and any signing keys. It cannot call until you use Rotate
            token.
          </Notice>
        )}
        {kind === 'person' && oidc && (
          <InputField
            label="Subject"
            hint="Who they are at the identity provider. A refused sign-in shows it to them."
            name="subject"
            defaultValue={kept?.subject ?? login?.subject}
            autoCapitalize="off"
          />
        )}
        {!isMe && (
          <label className="check">
            <input type="checkbox" name="disabled" defaultChecked={kept ? 'disabled' in kept : disabled} />{' '}
            Disabled
          </label>
        )}
        {kind === 'person' && !isMe && <TheirPasskeys person={principal} />}
        <Confirm
          label="Save"
          request={{ ...save, error: save.error ?? withLostSecret(link, 'link', 'Make another.').error }}
          onBack={onClose}
        >
          {kind === 'person' && hasLinks && !principal.disabled && (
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
  const { mutate, isPending, error } = useChange();
  const { passkeys, passkeyPermit, hasEnrolled } = person;
  const hasPermit = useClock((now) => passkeyPermit !== null && now < Date.parse(passkeyPermit.until));
  const theirs = useWaitingChanges().data?.filter(
    ({ about }) => about.tenant === person.tenant && about.id === person.id,
  );
  const asked = theirs?.find(({ isPermit }) => isPermit);
  const [doomed, setDoomed] = useState<string>();
  if (!hasEnrolled && !hasPermit && !asked && !theirs?.some(({ passkey }) => passkey)) return null;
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
          {passkeyPermit && hasPermit
            ? `Permitted until ${formatTime(passkeyPermit.until)}.`
            : hasEnrolled
              ? 'If they have lost theirs:'
              : 'If nobody may approve their first:'}
        </small>
        {!asked && (
          <Button busy={isPending} onClick={() => mutate(['POST', `${pathOf(person)}/passkey-permit`])}>
            Permit a new passkey
          </Button>
        )}
      </div>
      {asked && <Waiting change={asked} />}
      <Failure error={error} />
      <hr />
    </>
  );
}
