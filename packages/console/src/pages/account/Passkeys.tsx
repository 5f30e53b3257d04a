import type { Action, Principal } from '@secondkey/protocol';
import type { RegistrationResponseJSON } from '@simplewebauthn/browser';
import { useMutation } from '@tanstack/react-query';
import { CircleCheck, Fingerprint, Plus } from 'lucide-react';
import { useState } from 'react';
import { send } from '../../api/client.ts';
import { createPasskey, endorsePasskey } from '../../api/passkeys.ts';
import { refresh } from '../../api/queries.ts';
import { useMe } from '../../api/session.ts';
import { formatTime } from '../../lib/format.ts';
import { useClock } from '../../lib/hooks.ts';
import { Button } from '../../ui/Button.tsx';
import { Confirm, Dialog } from '../../ui/Dialog.tsx';
import { InputField } from '../../ui/Field.tsx';
import { Held, isHeld } from '../../ui/Held.tsx';
import { Card } from '../../ui/layout.tsx';
import { Failure, Notice } from '../../ui/Notice.tsx';
import { Empty } from '../../ui/states.tsx';
import { PasskeyList } from './PasskeyList.tsx';

export function Passkeys() {
  const { passkeys, hasEnrolled, passkeyPermit } = useMe();
  const hasPermit = useClock((now) => passkeyPermit !== null && now < Date.parse(passkeyPermit.until));
  const [unendorsed, setUnendorsed] = useState<RegistrationResponseJSON>();
  const [name, setName] = useState('');

  async function enrol(registration: RegistrationResponseJSON, assertion?: object) {
    const body = { registration, assertion, name: name.trim() || undefined };
    const answer = await send<Principal | Action>('POST', '/v1/me/passkeys', body);
    setName('');
    await refresh('me');
    return answer;
  }
  const add = useMutation({
    async mutationFn() {
      const { registration, needsEndorsement } = await createPasskey();
      if (!needsEndorsement) return enrol(registration);
      // A browser wants a fresh click for a second prompt, and the person may have to change device.
      setUnendorsed(registration);
      return undefined;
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
          disabled={hasEnrolled && !hasPermit && passkeys.length === 0}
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
