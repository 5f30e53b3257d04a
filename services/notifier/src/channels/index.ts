import type { Channel } from './channel.ts';
import { email, Smtp } from './email.ts';
import { Knock, knock } from './knock.ts';
import { Slack, slack } from './slack.ts';
import { webhook } from './webhook.ts';

const all = { slack, email, webhook, knock };
export type ChannelName = keyof typeof all;

/** By the key with which a route chooses one. */
export const channels: Record<ChannelName, Channel<unknown, unknown>> = all;

/** The channels' top-level keys in the notifier's file. */
export const accounts = { slack: Slack.optional(), smtp: Smtp.optional(), knock: Knock.optional() };
