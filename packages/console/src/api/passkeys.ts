import type { Decision } from '@secondkey/protocol';
import {
  type PublicKeyCredentialCreationOptionsJSON as CreationOptions,
  type RegistrationResponseJSON,
  type PublicKeyCredentialRequestOptionsJSON as RequestOptions,
  startAuthentication,
  startRegistration,
} from '@simplewebauthn/browser';
import { get, send } from './client.ts';

function explain(error: Error): never {
  if (error.name === 'NotAllowedError')
    throw new Error('Your passkey was not confirmed, so nothing was sent. Try again.');
  if (error.name === 'InvalidStateError') throw new Error('This device already holds a passkey of yours.');
  throw error;
}

const assert = (optionsJSON: RequestOptions) => startAuthentication({ optionsJSON }).catch(explain);

export async function assertVote(id: string, decision: Decision, isEmergency = false) {
  return assert(await get(`/v1/actions/${id}/passkey-options`, { decision, emergency: `${isEmergency}` }));
}

export async function createPasskey() {
  const { options, needsEndorsement } = await get<{ options: CreationOptions; needsEndorsement: boolean }>(
    '/v1/me/passkeys/options',
  );
  return { registration: await startRegistration({ optionsJSON: options }).catch(explain), needsEndorsement };
}

export async function endorsePasskey(registration: RegistrationResponseJSON) {
  return assert(await send('POST', '/v1/me/passkeys/endorsement', { registration }));
}
