import { createHmac, timingSafeEqual } from 'node:crypto';
import { pause } from '@secondkey/async';
import { createFetch } from '@secondkey/outbound';
import { ActionId, Hash, Name, parseJson, questions } from '@secondkey/protocol';
import { faultLogger, Problem, type ServiceContext } from '@secondkey/runtime';
import { z } from 'zod';
import { type Intake, useOnce } from '../intake.ts';
import { Undelivered } from './channel.ts';
import { type Slack, slackClient } from './slack.ts';

const ageMsMax = 5 * 60_000;
/** Slack shows the user an error after three seconds. */
const acknowledgeWithinMs = 2000;
const bodyLimit = 128 * 1024;

const Signed = z.object({
  'x-slack-request-timestamp': z.string().regex(/^\d{1,12}$/),
  'x-slack-signature': z.string().regex(/^v0=[0-9a-f]{64}$/),
});

const Click = z.object({
  type: z.literal('block_actions'),
  // Null when the app is installed for a whole Enterprise Grid organisation.
  team: z.object({ id: Name, enterprise_id: Name.nullish() }).nullish(),
  enterprise: z.object({ id: Name }).nullish(),
  user: z.object({ id: Name, team_id: Name.optional() }),
  channel: z.object({ id: Name }),
  actions: z.tuple([
    z.object({
      action_id: z.enum(['approve', 'reject']),
      action_ts: z.string(),
      value: z
        .string()
        .transform((value) => value.split(' '))
        .pipe(z.tuple([Name, ActionId, Hash])),
    }),
  ]),
});
type Click = z.infer<typeof Click>;

const organisationOf = ({ team, enterprise }: Click) => team?.enterprise_id ?? enterprise?.id;

function isFromSlack(secret: string, headers: unknown, body: Buffer): boolean {
  const signed = Signed.safeParse(headers).data;
  if (!signed) return false;
  const { 'x-slack-request-timestamp': seconds, 'x-slack-signature': signature } = signed;
  const expected = createHmac('sha256', secret).update(`v0:${seconds}:`).update(body).digest();
  const isFresh = Math.abs(Date.now() - Number(seconds) * 1000) <= ageMsMax;
  return timingSafeEqual(expected, Buffer.from(signature.slice('v0='.length), 'hex')) && isFresh;
}

/** Takes clicks on Approve and Reject. Whether the person may vote is for the approval service to say. */
export function takeSlackVotes(context: ServiceContext, account: Slack, intake: Intake): void {
  if (!account.votes) return;
  const { signingSecret, workspace, people } = account.votes;
  const isListed = (id?: string) => [workspace].flat().some((listed) => listed === id);
  const isOurs = (click: Click) => isListed(click.team?.id) || isListed(organisationOf(click));
  // On Enterprise Grid a user's team may be the organisation. A guest from Slack Connect has their own.
  const isMember = (click: Click) =>
    [undefined, click.team?.id, organisationOf(click)].includes(click.user.team_id) ||
    isListed(click.user.team_id);
  const { chat } = slackClient(account, createFetch(context.env));
  const onFault = faultLogger(context.log, 'could not take or answer a vote from Slack');

  /** Gives what to tell the user, if anything. */
  async function vote(click: Click): Promise<string | undefined> {
    const {
      user,
      actions: [button],
    } = click;
    const [tenant, id, payloadHash] = button.value;
    const decision = button.action_id;
    const clickId = `slack ${user.id} ${button.action_ts} ${id} ${decision}`;
    // A request may be dated ahead by the same margin, and copies' clocks differ.
    if (!(await useOnce(context.db, clickId, Date.now() + 3 * ageMsMax))) return undefined;

    const person = people.find((known) => known.user === user.id && known.tenant === tenant)?.person;
    if (!person || !isMember(click)) {
      const about = `By the Slack user ${user.id}, who is not linked to a reviewer`;
      context.log.warn(
        { user: user.id, team: user.team_id, action: id },
        'refused a vote by a Slack user who is not listed',
      );
      await intake.raise({ kind: 'vote_refused', id: `alert ${clickId}`, subject: id, tenant, about });
      return 'Your Slack account is not linked to a reviewer, so your vote was not counted.';
    }
    const answer = await context.ask(questions.chatVote, {
      tenant,
      person,
      id,
      payloadHash,
      decision,
      via: 'slack',
    });
    if ('action' in answer) return `Your vote to ${decision} was counted.`;
    if (answer.code === 'chat_not_allowed')
      return `Your vote was not counted (${answer.code}). ${answer.message}`;
    return `Your vote was not counted (${answer.code}). Open the action in Secondkey.`;
  }

  async function voteAndReply(click: Click): Promise<void> {
    const text = await vote(click).catch((error) => {
      onFault(error);
      return 'Your vote could not be confirmed. Open the action in Secondkey to see whether it counted.';
    });
    if (text) await chat.postEphemeral({ channel: click.channel.id, user: click.user.id, text });
  }

  void context.http.register(async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser(
      'application/x-www-form-urlencoded',
      { parseAs: 'buffer' },
      (_request, body, done) => done(null, body),
    );
    scope.post('/slack/interactions', { bodyLimit }, async ({ headers, body }, reply) => {
      if (!Buffer.isBuffer(body) || !isFromSlack(signingSecret, headers, body)) {
        throw new Problem(
          401,
          'bad_signature',
          'The signature is wrong, or its time is over five minutes off.',
        );
      }
      const click = Click.safeParse(
        parseJson(new URLSearchParams(body.toString()).get('payload') ?? ''),
      ).data;
      if (!click) throw new Problem(400, 'invalid_request', 'This is not a click on Approve or Reject.');
      if (!isOurs(click)) throw new Problem(403, 'wrong_workspace', 'This is another workspace.');

      const done = voteAndReply(click).catch((error) => onFault(Undelivered.from(error)));
      await Promise.race([done, pause(acknowledgeWithinMs, context.closed)]);
      return reply.send();
    });
  });
}
