import type { Fetch } from '@secondkey/outbound';
import { defaultTenant, Name } from '@secondkey/protocol';
import {
  type KnownBlock,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api';
import { z } from 'zod';
import { detailsOf } from '../rules/notice.ts';
import { type Channel, type Parcel, Secret, type Send, timeoutMs, Undelivered, Url } from './channel.ts';

const SlackId = z.string().regex(/^[A-Z][A-Z0-9]+$/, 'expected a Slack id such as C0123ABCD, not a name');

export const Slack = z.strictObject({
  token: Secret,
  apiUrl: Url.optional(),
  votes: z
    .strictObject({
      signingSecret: Secret,
      workspace: z.union([SlackId, z.array(SlackId).min(1)]),
      people: z.array(z.strictObject({ user: SlackId, person: Name, tenant: Name.default(defaultTenant) })),
    })
    .optional(),
});
export type Slack = z.infer<typeof Slack>;

/** Slack allows an app about one message a second in each channel. */
export const slack: Channel<string, Slack> = { to: SlackId, accountKey: 'slack', intervalMs: 1000, sender };

/** Any other error can be mended by inviting the app or replacing its token. */
const finalErrors = ['message_not_found', 'cant_update_message', 'edit_window_closed', 'invalid_blocks'];

export function slackClient({ token, apiUrl }: Slack, fetch: Fetch): WebClient {
  return new WebClient(token, {
    slackApiUrl: apiUrl,
    fetch,
    timeout: timeoutMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logLevel: LogLevel.ERROR,
  });
}

function sender(channel: string, account: Slack, fetch: Fetch): Send {
  const { chat } = slackClient(account, fetch);
  return async (parcel) => {
    // Slack reads `text` as markup, so it gets only our own words.
    const content = { text: parcel.notice.headline, blocks: blocksOf(parcel, account.votes !== undefined) };
    try {
      if (parcel.message) {
        const [postedIn = '', ts = ''] = parcel.message.split(' ');
        await chat.update({ ...content, channel: postedIn, ts });
        return null;
      }
      const posted = await chat.postMessage({
        ...content,
        channel,
        unfurl_links: false,
        unfurl_media: false,
      });
      return `${posted.channel} ${posted.ts}`;
    } catch (error) {
      throw explain(error);
    }
  };
}

function explain(error: unknown): unknown {
  if (error instanceof WebAPIRateLimitedError) return Undelivered.http(429, String(error.retryAfter));
  if (error instanceof WebAPIHTTPError)
    return Undelivered.http(error.statusCode, error.headers['retry-after']);
  if (!(error instanceof WebAPIPlatformError)) return error;
  return new Undelivered(error.data.error, { isFinal: finalErrors.includes(error.data.error) });
}

const plain = (text: string) => ({ type: 'plain_text' as const, text, emoji: false });

/** Slack reads these three as markup, even where it reads nothing else. */
const escape = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function blocksOf({ notice, payloadHash }: Parcel, takesVotes: boolean): KnownBlock[] {
  const { headline, summary, url, tenant, action } = notice;
  const blocks: KnownBlock[] = [
    { type: 'header', text: plain(headline) },
    // Slack would otherwise fold a long one.
    { type: 'section', text: plain(escape(summary)), expand: true },
    { type: 'context', elements: detailsOf(notice).map((line) => plain(escape(line))) },
    { type: 'section', text: { type: 'mrkdwn', text: `<${url}|Open in Secondkey>`, verbatim: true } },
  ];
  if (!takesVotes || !payloadHash || !action) return blocks;
  const value = `${tenant} ${action.id} ${payloadHash}`;
  return blocks.concat({
    type: 'actions',
    elements: [
      { type: 'button', action_id: 'approve', text: plain('Approve'), style: 'primary', value },
      { type: 'button', action_id: 'reject', text: plain('Reject'), style: 'danger', value },
    ],
  });
}
