import type { RegistrationResponseJSON } from '@simplewebauthn/browser';
import { useMutation } from '@tanstack/react-query';
import { CircleCheck, Fingerprint, Plus } from 'lucide-react';
import { useState } from 'react';
import { createPasskey, endorsePasskey, enrolPasskey } from '../../api/passkeys.ts';
import { refresh } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { formatTime } from '../../lib/format.ts';
import { useClock } from '../../lib/hooks.ts';
import { Button } from '../../ui/Button.tsx';
import { Card } from '../../ui/Card.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { Held, isHeld } from '../../ui/Held.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Empty } from '../../ui/states.tsx';
import { PasskeyList } from './PasskeyList.tsx';

export function Passkeys() {
  const { passkeys, hasEnrolled, passkeyPermit } = useMe();
  const hasPermit = useClock((now) => passkeyPermit !== null && now < Date.parse(passkeyPermit.until));
  const [unendorsed, setUnendorsed] = useState<RegistrationResponseJSON>();
  const [name, setName] = useState('');

  const add = useMutation({
    async mutationFn() {
      const { registration, needsEndorsement } = await createPasskey();
      // A browser wants a fresh click for a second prompt, and the person may have to change device.
      if (needsEndorsement) {
        setUnendorsed(registration);
        return undefined;
      }
      const answer = await enrolPasskey(registration, name);
      setName('');
      await refresh('me');
      return answer;
    },
  });
  const endorse = useMutation({
    async mutationFn(registration: RegistrationResponseJSON) {
      await enrolPasskey(registration, name, await endorsePasskey(registration));
      setName('');
      await refresh('me');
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
          disabled={hasEnrolled && !hasPermit && passkeys.length === 0}
          busy={add.isPending}
          onClick={() => add.mutate()}
        >
          Add a passkey
        </Button>
      }
    >
      <div className="body stack">
        <Field
          label="Name for a new passkey"
          hint="Optional, such as Work laptop. It stands in the audit log."
        >
          {(control) => (
            <input
              {...control}
              value={name}
              maxLength={64}
              onChange={({ target }) => setName(target.value)}
            />
          )}
        </Field>
        <Failure error={add.error} />
        <Held answer={add.data} />
        {add.isSuccess && !unendorsed && !isHeld(add.data) && (
          <Notice tone="good" icon={CircleCheck} role="status">
            Your passkey is added.
          </Notice>
        )}
        {passkeys.length > 0 ? (
          <PasskeyList passkeys={passkeys} />
        ) : (
          <Empty icon={Fingerprint} title="No passkeys">
            Some actions need your fingerprint, face or security key with each vote.
          </Empty>
        )}
      </div>
      {hasEnrolled && (
        <footer>
          {passkeyPermit && hasPermit
            ? `${passkeyPermit.by} has let you add one passkey, until ${formatTime(passkeyPermit.until)}.`
            : 'A further passkey must be confirmed with one that you have. If you have lost yours, ask an admin for a permit.'}
        </footer>
      )}
      {unendorsed && (
        <Dialog title="Confirm the new passkey" onClose={abandon}>
          <p>To show that it is you who adds it, use a passkey that you already have.</p>
          <Failure error={endorse.error} />
          <footer className="buttons">
            <Button onClick={abandon}>Back</Button>
            <Button
              variant="primary"
              icon={Fingerprint}
              busy={endorse.isPending}
              onClick={() => endorse.mutate(unendorsed)}
            >
              Use an existing passkey
            </Button>
          </footer>
        </Dialog>
      )}
    </Card>
  );
}
