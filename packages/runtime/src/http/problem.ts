import { STATUS_CODES } from 'node:http';
import { asOutage } from '@secondkey/async';

/** An RFC 9457 problem. Throw one from a route to answer with it. */
export class Problem extends Error {
  override name = 'Problem';
  readonly status: number;
  readonly code: string;
  readonly retryAfterSeconds: number | undefined;

  constructor(status: number, code: string, detail: string, retryAfterSeconds?: number) {
    super(detail);
    this.status = status;
    this.code = code;
    this.retryAfterSeconds = retryAfterSeconds;
    if (status === 503) asOutage(this);
  }

  toJSON() {
    const { status, code, message: detail } = this;
    return { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  }
}
