import { createHmac } from 'node:crypto';
import type { Fetch } from '@secondkey/outbound';
import { z } from 'zod';
import { type Channel, type Send, timeoutMs, Undelivered, Url } from './channel.ts';

const Webhook = z.strictObject({
  url: Url,
  secret: z
    .string()
    .regex(/^whsec_[A-Za-z0-9+/]{32,86}={0,2}$/, 'expected whsec_ and base64 of 24 to 64 bytes'),
});
type Webhook = z.infer<typeof Webhook>;

export const webhook: Channel<Webhook> = { to: Webhook, sender };

/** Sends Standard Webhooks. */
function sender({ url, secret }: Webhook, _account: undefined, fetch: Fetch): Send {
  const key = Buffer.from(secret.slice('whsec_'.length), 'base64');
  return async ({ id, notice }) => {
    const body = JSON.stringify({ type: `secondkey.${notice.event}`, timestamp: notice.time, data: notice });
    const seconds = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64');
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': seconds,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel();
    if (!response.ok) throw Undelivered.http(response.status, response.headers.get('retry-after'));
    return null;
  };
}
