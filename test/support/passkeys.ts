import { generateKeyPairSync, hash, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';
import { type Client, ok } from './client.ts';

const text = (bytes) => Buffer.from(bytes).toString('base64url');
const originOf = ({ url }: Client) => `http://localhost:${new URL(url).port}`;
const presentAndVerified = 0b101;
const withCredential = 0b100_0000;

/** Posts to a route of sign-in, as the console's own page would. */
export function signIn(person: Client, route: 'token' | 'link', body) {
  const headers = { origin: originOf(person), 'content-type': 'application/json' };
  return fetch(`${person.url}/auth/${route}`, { method: 'POST', headers, body: JSON.stringify(body) });
}

/** One person's passkey, in software. The browser tests use Chromium's own authenticator. */
export class Passkey {
  readonly id = text(randomBytes(16));
  readonly #keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  readonly #person: Client;

  constructor(person: Client) {
    this.#person = person;
  }

  /** Gives the answer, which with two admins is an action. */
  async enrol() {
    const { url, token } = this.#person;
    const [cookie] = (await signIn(this.#person, 'token', { token })).headers.getSetCookie()[0].split(';');
    const headers = { cookie, origin: originOf(this.#person), 'content-type': 'application/json' };
    const { options } = await (await fetch(`${url}/v1/me/passkeys/options`, { headers })).json();

    const { x, y } = this.#keys.publicKey.export({ format: 'jwk' });
    const point = [x, y].map((part) => Buffer.from(part, 'base64url'));
    const key = isoCBOR.encode(
      new Map([
        [1, 2],
        [3, -7],
        [-1, 1],
        [-2, point[0]],
        [-3, point[1]],
      ]),
    );
    const credential = [Buffer.alloc(16), Buffer.of(0, 16), Buffer.from(this.id, 'base64url'), key];
    const authData = Buffer.concat([this.#data(presentAndVerified | withCredential), ...credential]);
    const attestation = new Map([
      ['fmt', 'none'],
      ['attStmt', new Map()],
      ['authData', authData],
    ]);
    const response = {
      clientDataJSON: text(this.#client('webauthn.create', options.challenge)),
      attestationObject: text(isoCBOR.encode(attestation)),
    };
    const registration = {
      id: this.id,
      rawId: this.id,
      type: 'public-key',
      clientExtensionResults: {},
      response,
    };
    const body = JSON.stringify({ registration });
    const answer = await fetch(`${url}/v1/me/passkeys`, { method: 'POST', headers, body });
    return { status: answer.status, body: await answer.json() };
  }

  async approve(action, { emergency = false, signsEmergency = emergency, comment } = {}) {
    const path = `/v1/actions/${action.id}/passkey-options?decision=approve&emergency=${signsEmergency}`;
    const { challenge } = await ok(this.#person.send('GET', path));
    const [data, client] = [this.#data(presentAndVerified), this.#client('webauthn.get', challenge)];
    const signature = sign(
      'sha256',
      Buffer.concat([data, hash('sha256', client, 'buffer')]),
      this.#keys.privateKey,
    );
    const response = {
      authenticatorData: text(data),
      clientDataJSON: text(client),
      signature: text(signature),
    };
    const ballot = { decision: 'approve', payloadHash: action.payloadHash, emergency, comment };
    return this.#person.post(action, 'votes', { ...ballot, assertion: { id: this.id, response } });
  }

  #data(flags: number): Buffer {
    return Buffer.concat([hash('sha256', 'localhost', 'buffer'), Buffer.of(flags, 0, 0, 0, 0)]);
  }

  #client(type: string, challenge: string): Buffer {
    return Buffer.from(JSON.stringify({ type, challenge, origin: originOf(this.#person) }));
  }
}
