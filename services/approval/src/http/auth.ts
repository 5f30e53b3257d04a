import { randomBytes } from 'node:crypto';
import { type Principal, sha256 } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import type { FastifyRequest } from 'fastify';
import type { Gate } from '../gate.ts';

/** A token is 256 random bits, so one fast hash is enough to keep it out of the database. */
export function newToken(): { token: string; tokenHash: string } {
  const token = `sk2_${randomBytes(32).toString('base64url')}`;
  return { token, tokenHash: sha256(token) };
}

export type Authenticate = (request: FastifyRequest) => Promise<Principal>;

export function createAuthenticate({ reads }: Gate): Authenticate {
  return async (request) => {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token) throw new Problem(401, 'unauthenticated', 'Send a token as Authorization: Bearer.');
    const principal = (await reads.accountByToken(sha256(token)))?.principal;
    if (!principal || principal.disabled) {
      throw new Problem(401, 'unauthenticated', 'This token is unknown, replaced or disabled.');
    }
    return principal;
  };
}
