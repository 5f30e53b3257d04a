import * as outbound from '@secondkey/outbound';
import { z } from 'zod';
import type { Notice } from '../rules/notice.ts';

export const timeoutMs = 15_000;
const retryAfterMsMax = 24 * 3_600_000;

export const Secret = z.string().regex(/^[!-~]+$/, 'expected printable ASCII with no spaces');

export const Url = z.url({ protocol: /^https?$/, abort: true }).refine((text) => {
  const { protocol, hostname, username, password } = new URL(text);
  const isPrivate = protocol === 'https:' || ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return isPrivate && !username && !password;
}, 'expected https (or http on loopback), with no user or password');

export interface Parcel {
  /** The same on every attempt. */
  id: string;
  notice: Notice;
  payloadHash: string | undefined;
  /** The channel's name for a message that this one replaces. */
  message: string | null;
}

/** Gives the channel's name for the message, if it can be replaced later. */
export type Send = (parcel: Parcel) => Promise<string | null>;

export interface Channel<To, Account = undefined> {
  /** What a route gives under the channel's name. */
  to: z.ZodType<To>;
  /** The top-level key that its routes need. */
  accountKey?: string;
  /** The pause between two messages on a route that sets none. */
  intervalMs?: number;
  sender(to: To, account: Account, fetch: outbound.Fetch): Send;
}

/** A failure as a short code. A library's own message may quote a URL, a secret or the notice. */
export class Undelivered extends Error {
  override name = 'Undelivered';
  readonly fault: string;
  /** Whether another attempt would be pointless. */
  readonly isFinal: boolean;
  readonly retryAfterMs: number;

  constructor(fault: string, { isFinal = false, retryAfterMs = 0 } = {}) {
    super(fault);
    this.fault = /^[\w.-]{1,64}$/.test(fault) ? fault : 'error';
    this.isFinal = isFinal;
    this.retryAfterMs = retryAfterMs > 0 ? Math.min(retryAfterMs, retryAfterMsMax) : 0;
  }

  static from(this: void, error: unknown): Undelivered {
    if (error instanceof Undelivered) return error;
    const { cause, code, name } = error as NodeJS.ErrnoException;
    if (cause instanceof Error) return Undelivered.from(cause);
    return new Undelivered(typeof code === 'string' ? code : name);
  }

  static http(status: number, retryAfter: string | null | undefined): Undelivered {
    const retryAfterMs = outbound.retryAfterMs(retryAfter, Date.now());
    return new Undelivered(`http_${status}`, { isFinal: status === 410, retryAfterMs });
  }
}
