import type { RegistrationResponseJSON } from '@simplewebauthn/browser';
import { useMutation } from '@tanstack/react-query';
import { CircleCheck, Fingerprint, Plus } from 'lucide-react';
import { useState } from 'react';
import { change } from '../../api/client.ts';
import { createPasskey, endorsePasskey } from '../../api/passkeys.ts';
import { useMe } from '../../api/session.ts';
import { useWaitingChanges } from '../../api/waiting.ts';
import { useDraft } from '../../lib/drafts.ts';
import { formatTime } from '../../lib/format.ts';
import { useClock } from '../../lib/hooks.ts';
import { Button } from '../../ui/Button.tsx';
import { Confirm, Dialog } from '../../ui/Dialog.tsx';
import { InputField } from '../../ui/Field.tsx';
import { Card } from '../../ui/layout.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Empty } from '../../ui/states.tsx';
import { PasskeyList } from './PasskeyList.tsx';

const draft = 'passkey name';

export function Passkeys() {
  const { id, passkeys, hasEnrolled, passkeyPermit } = useMe();
  const waiting = useWaitingChanges().data?.find(({ passkey, askedBy }) => passkey && askedBy === id);
  const hasPermit = useClock((now) => passkeyPermit !== null && now < Date.parse(passkeyPermit.until));
  const [unendorsed, setUnendorsed] = useState<RegistrationResponseJSON>();
  const [name = '', setName] = useDraft<string>(draft);

  async function enrol(registration: RegistrationResponseJSON, assertion?: object) {
    const body = { registration, assertion, name: name.trim() || undefined };
    await change('POST', '/v1/me/passkeys', body, { draft });
  }
  const add = useMutation({
    async mutationFn() {
      const { registration, needsEndorsement } = await createPasskey();
      // A browser wants a fresh click for a second prompt, and the person may have to change device.
      if (needsEndorsement) setUnendorsed(registration);
      else await enrol(registration);
      return registration.id;
    },
  });
  const endorse = useMutation({
    async mutationFn(registration: RegistrationResponseJSON) {
      await enrol(registration, await endorsePasskey(registration));
      setUnendorsed(undefined);
    },
  });
  function abandon() {
    setUnendorsed(undefined);
    add.reset();
    endorse.reset();
  }

  return (
    <Card
      title="Passkeys"
      aside={
        <Button
          variant="primary"
          icon={Plus}
          disabled={!hasPermit && (hasEnrolled ? passkeys.length === 0 : waiting !== undefined)}
          busy={add.isPending}
          onClick={() => add.mutate()}
        >
          Add a passkey
        </Button>
      }
    >
      <div className="body stack">
        <InputField
          label="Name for a new passkey"
          hint="Optional, such as Work laptop. It stands in the audit log."
          value={name}
          maxLength={64}
          onChange={({ target }) => setName(target.value)}
        />
        <Failure error={add.error} />
        {passkeys.some((each) => each.id === add.data) && (
          <Notice tone="good" icon={CircleCheck} role="status">
            Your passkey is added.
          </Notice>
        )}
        {passkeys.length > 0 ? (
          <PasskeyList passkeys={passkeys} />
        ) : (
          <Empty icon={Fingerprint} title={waiting ? 'Your first passkey waits' : 'No passkeys'}>
            {waiting
              ? 'It cannot sign yet. What it waits for is shown above.'
              : 'Some actions need your fingerprint, face or security key with each vote.'}
          </Empty>
        )}
      </div>
      {(hasEnrolled || hasPermit) && (
        <footer>
          {passkeyPermit && hasPermit
            ? `${passkeyPermit.by} has let you add one passkey, until ${formatTime(passkeyPermit.until)}.`
            : 'A further passkey must be confirmed with one that you have. If you have lost yours, ask an admin for a permit.'}
        </footer>
      )}
      {unendorsed && (
        <Dialog title="Confirm the new passkey" onClose={abandon}>
          <p>To show that it is you who adds it, use a passkey that you already have.</p>
          <Confirm
            label="Use an existing passkey"
            icon={Fingerprint}
            request={endorse}
            onBack={abandon}
            onClick={() => endorse.mutate(unendorsed)}
          />
        </Dialog>
      )}
    </Card>
  );
}
