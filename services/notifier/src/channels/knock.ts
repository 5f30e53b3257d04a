import Client, { APIError } from '@knocklabs/node';
import type { Fetch } from '@secondkey/outbound';
import type { Knock, Workflow } from '../config.ts';
import { type Send, timeoutMs, Undelivered } from './channel.ts';

export function knockSender(
  { apiKey, apiUrl }: Knock,
  { workflow, recipients }: Workflow,
  fetch: Fetch,
): Send {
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
