// `secondkey login`, after RFC 8628. The device code is the agent's token itself, so no later answer holds a secret to lose.
import { randomInt } from 'node:crypto';
import {
  type Enrolment,
  type EnrolmentState,
  Machine,
  type Principal,
  randomHex,
  sha256,
  toTime,
} from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { z } from 'zod';
import { type Api, problemFor, requirePerson, route } from '../core/api.ts';
import { Refused } from '../core/refusal.rules.ts';
import { accountKey } from '../core/state.rules.ts';
import type { Parts } from '../parts.ts';
import { addOwnedAgent } from '../people/principals.rules.ts';
import { withSecondAdmin } from '../people/two-admins.rules.ts';
import { type Auth, bearerIn, newToken } from './auth.ts';
import { createEnrolments, type StoredEnrolment } from './enrolments.sql.ts';

const codeMs = 600_000;
const forgetEveryMs = 30_000;
const rates = {
  start: { max: 120, windowMs: 60_000, says: 'Too many logins have been started from this machine.' },
  guess: { max: 30, windowMs: codeMs, says: 'You have tried too many codes.' },
};

/** Without vowels, a code spells no word and has nothing to mistake for a digit. */
const letters = 'BCDFGHJKLMNPQRSTVWXZ';
const grouped = (code: string) => `${code.slice(0, 4)}-${code.slice(4)}`;
const newCode = () => grouped(Array.from({ length: 8 }, () => letters[randomInt(letters.length)]).join(''));

const TypedCode = z
  .string()
  .transform((typed) =>
    typed
      .normalize('NFKC')
      .toUpperCase()
      .replace(/[^\p{L}\p{N}]/gu, ''),
  )
  .pipe(z.string().regex(/^[A-Z]{8}$/, 'expected eight letters, such as WDJB-MJHT'))
  .transform(grouped);

/** The end keeps apart machines and people of one name. */
const agentIdFor = (owner: Principal, { host, action }: StoredEnrolment) =>
  [owner.id.replace(/@.*/, '').slice(0, 48), host.replace(/\..*/, '').slice(0, 48), action.slice(-8)].join(
    '.',
  );

function desk({ context, reads }: Parts) {
  const enrolments = createEnrolments(context.db);

  async function limit(kind: keyof typeof rates, who: string): Promise<void> {
    const { max, windowMs, says } = rates[kind];
    const { made, expires } = await enrolments.count(`${kind} ${who}`, windowMs);
    if (made <= max) return;
    const seconds = Math.max(1, Math.ceil((expires - Date.now()) / 1000));
    throw new Problem(429, 'rate_limited', `${says} Try again in ${seconds} s.`, seconds);
  }

  async function stateOf(tokenHash: string, stored: StoredEnrolment | undefined): Promise<EnrolmentState> {
    // In this order, since an action ends in the commit that makes its agent.
    const held = stored?.confirmed ? (await reads.action(stored.action))?.action : undefined;
    const agent = (await reads.accountByToken(tokenHash))?.principal;
    if (agent?.owner) return { status: 'enrolled', agent: agent.id, owner: agent.owner };
    if (held) return { status: held.final ? 'refused' : 'held', action: held.id };
    if (stored?.confirmed === false) return { status: 'denied' };
    return { status: stored && Date.now() < stored.expires ? 'pending' : 'expired' };
  }

  return { enrolments, limit, stateOf };
}

/** The machine's side, which has no credential yet. */
export function machineRoutes(api: Api, parts: Parts, auth: Auth): void {
  const { enrolments, limit, stateOf } = desk(parts);
  parts.context.every('forget old enrolments', forgetEveryMs, () => enrolments.forgetOld());
  api.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));

  route(api, 'POST /enrolment', {
    hide: true,
    body: Machine,
    async handler({ body, headers, ip: address }) {
      // A proxy or an office has one address for everybody. The rest is only claimed, so it can split a count and
      // never join another's. A caller who varies it meets the bound on unanswered codes.
      const source = [address, headers['x-forwarded-for'], headers.forwarded, body.host, body.user];
      await limit('start', sha256(JSON.stringify(source)));
      const { token, tokenHash } = newToken();
      const asked = {
        ...body,
        address,
        tokenHash,
        action: `act_${randomHex()}`,
        expires: Date.now() + codeMs,
      };
      let opened: StoredEnrolment | undefined;
      while (!opened) opened = await enrolments.open({ ...asked, code: newCode() });
      const { code, expires } = opened;
      return { token, code, link: `${auth.origin()}/login?code=${code}`, expiresAt: toTime(expires) };
    },
  });

  route(api, 'GET /enrolment', {
    hide: true,
    async handler({ headers }) {
      const tokenHash = sha256(bearerIn(headers.authorization ?? '') ?? '');
      return stateOf(tokenHash, await enrolments.byToken(tokenHash));
    },
  });
}

/** The person's side. */
export function enrolmentRoutes(api: Api, parts: Parts): void {
  const { enrolments, limit, stateOf } = desk(parts);
  const params = z.object({ code: TypedCode });
  const keyOf = ({ tenant, id }: Principal) => accountKey(tenant, id);

  /** A code that is still open, or that this person has answered. */
  async function find(caller: Principal, code: string): Promise<StoredEnrolment> {
    const stored = await enrolments.byCode(code);
    if (stored?.decider === keyOf(requirePerson(caller))) return stored;
    await limit('guess', keyOf(caller));
    if (stored?.decider === null && Date.now() < stored.expires) return stored;
    throw new Problem(
      404,
      'not_found',
      'This code is unknown, used or too old. Check it, or run secondkey login again.',
    );
  }

  async function show(stored: StoredEnrolment): Promise<Enrolment> {
    const { code, host, user, address, tokenHash } = stored;
    return { ...(await stateOf(tokenHash, stored)), code, machine: { host, user }, address };
  }

  route(api, 'GET /enrolments/:code', {
    hide: true,
    params,
    handler: async ({ caller, params: { code } }) => show(await find(caller, code)),
  });

  route(api, 'POST /enrolments/:code', {
    hide: true,
    params,
    body: z.strictObject({ confirm: z.boolean() }),
    async handler({ caller, commit, params: { code }, body: { confirm } }) {
      await find(caller, code);
      const stored = (await enrolments.answer(code, keyOf(caller), confirm)) ?? (await find(caller, code));
      if (stored.confirmed !== confirm)
        throw new Problem(409, 'not_pending', 'You have already answered this code the other way.');

      // Sent again, a confirmation finishes what a fault cut short, and makes no second agent.
      const { tokenHash, action } = stored;
      const isPending = async () => (await stateOf(tokenHash, stored)).status === 'pending';
      if (confirm && (await isPending())) {
        const adding = addOwnedAgent(caller, agentIdFor(caller, stored), tokenHash);
        const made = await commit(withSecondAdmin(caller, action, adding, { tokenHash }));
        if (made instanceof Refused && (await isPending())) throw problemFor(made);
      }
      return show(stored);
    },
  });
}
