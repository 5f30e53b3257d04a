import { createHmac } from 'node:crypto';
import type { Fetch } from '@secondkey/outbound';
import type { Webhook } from '../config.ts';
import { type Send, timeoutMs, Undelivered } from './channel.ts';

/** Sends Standard Webhooks. */
export function webhookSender({ url, secret }: Webhook, fetch: Fetch): Send {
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
