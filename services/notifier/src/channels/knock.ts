import Client, { APIError } from '@knocklabs/node';
import type { Fetch } from '@secondkey/outbound';
import { Name } from '@secondkey/protocol';
import { z } from 'zod';
import { type Channel, Secret, type Send, timeoutMs, Undelivered, Url } from './channel.ts';

export const Knock = z.strictObject({ apiKey: Secret, apiUrl: Url.default('https://api.knock.app') });
type Knock = z.infer<typeof Knock>;

const Workflow = z.strictObject({ workflow: Name, recipients: z.array(z.string().min(1)).min(1).max(1000) });
type Workflow = z.infer<typeof Workflow>;

export const knock: Channel<Workflow, Knock> = { to: Workflow, accountKey: 'knock', sender };

function sender({ workflow, recipients }: Workflow, { apiKey, apiUrl }: Knock, fetch: Fetch): Send {
  const client = new Client({
    apiKey,
    baseURL: apiUrl,
    fetch,
    maxRetries: 0,
    timeout: timeoutMs,
    logLevel: 'off',
  });
  return async ({ id, notice }) => {
    try {
      await client.workflows.trigger(workflow, { recipients, data: { ...notice } }, { idempotencyKey: id });
      return null;
    } catch (error) {
      if (!(error instanceof APIError) || !error.status) throw error;
      throw Undelivered.http(error.status, error.headers?.get('retry-after'));
    }
  };
}
