import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { Webhook } from 'standardwebhooks';

export const secrets = {
  SLACK_BOT_TOKEN: 'xoxb-test',
  SLACK_SIGNING_SECRET: randomBytes(16).toString('hex'),
  KNOCK_API_KEY: 'sk_test',
  WEBHOOK_SECRET: `whsec_${randomBytes(32).toString('base64')}`,
};

/** A real SMTP server, a webhook receiver, and stand-ins for Slack and Knock, all on loopback. */
export async function startReceivers() {
  const requests = [];
  const mails = [];
  /** By path, what to do in place of answering 200. */
  const faults = new Map();

  async function answer(request, response) {
    const seen = { path: request.url, headers: request.headers, body: await text(request), at: Date.now() };
    requests.push(seen);
    if (faults.get(seen.path)?.(response)) return;
    const channel = new URLSearchParams(seen.body).get('channel');
    seen.ts = `1700000000.${requests.length}`;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ok: true, channel, ts: seen.ts, workflow_run_id: 'run' }));
  }
  const http = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  await once(http, 'listening');

  async function keep(stream, envelope) {
    const raw = await text(stream);
    const [head, ...rest] = raw.split('\r\n\r\n');
    const body = rest.join('\n\n').replaceAll('=\r\n', '');
    mails.push({ to: envelope.rcptTo.map(({ address }) => address), head, body });
  }
  const smtp = new SMTPServer({
    authOptional: true,
    disableReverseLookup: true,
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('nobody') && Object.assign(new Error('No such user'), { responseCode: 550 })),
    onData: (stream, { envelope }, done) => void keep(stream, envelope).then(done, done),
  });
  // A notifier that is killed in the middle of a mail hangs up on it.
  smtp.on('error', (error) => {
    if (!['ECONNRESET', 'EPIPE'].includes(error.code)) throw error;
  });
  await once(smtp.listen(0, '127.0.0.1'), 'listening');

  const at = (path, about = '') => requests.filter((seen) => seen.path === path && seen.body.includes(about));
  return {
    url: `http://127.0.0.1:${http.address().port}`,
    smtpPort: smtp.server.address().port,
    requests,
    faults,
    at,
    mails: (about) => mails.filter(({ body }) => body.includes(about)),
    /** Throws on one that the Standard Webhooks library does not accept. */
    hooks: (name, about) =>
      at(`/${name}`, about).map(({ body, headers }) =>
        new Webhook(secrets.WEBHOOK_SECRET).verify(body, headers),
      ),
    slack: (method, about) =>
      at(`/slack/chat.${method}`, about).map(({ body, ts }) => {
        const { blocks = '[]', ...fields } = Object.fromEntries(new URLSearchParams(body));
        return { postedAs: ts, ...fields, blocks: JSON.parse(blocks) };
      }),
    async stop() {
      http.closeAllConnections();
      await Promise.all([once(http.close(), 'close'), new Promise((resolve) => smtp.close(resolve))]);
    },
  };
}

export const buttonsOf = ({ blocks }) => blocks.find(({ type }) => type === 'actions')?.elements ?? [];

let clicks = 0;

/** The request that Slack makes when someone clicks a button. Call the result to send it. */
export function click({ action_id, value }, options = {}) {
  const { user = 'USUPPORT', team = 'TOURS', offset = 0, secret = secrets.SLACK_SIGNING_SECRET } = options;
  const payload = JSON.stringify({
    type: 'block_actions',
    team: { id: team },
    user: { id: user, team_id: team },
    channel: { id: 'CSUPPORT' },
    ...options.payload,
    actions: [{ type: 'button', action_id, value, action_ts: `1700000000.${++clicks}` }],
  });
  const body = new URLSearchParams({ payload }).toString();
  const seconds = Math.floor(Date.now() / 1000) + offset;
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': String(seconds),
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${seconds}:${body}`).digest('hex')}`,
  };
  return async (url) => (await fetch(`${url}/slack/interactions`, { method: 'POST', headers, body })).status;
}

export const hook = ({ url }, name) => ({ url: `${url}/${name}`, secret: '${WEBHOOK_SECRET}' });

export const slackAccount = ({ url }, workspace: string | string[] = 'TOURS') => ({
  token: '${SLACK_BOT_TOKEN}',
  apiUrl: `${url}/slack/`,
  votes: {
    signingSecret: '${SLACK_SIGNING_SECRET}',
    workspace,
    people: [
      { user: 'USUPPORT', person: 'support-lead' },
      { user: 'UGRID', person: 'support-lead' },
      { user: 'UFINANCE', person: 'finance-lead' },
    ],
  },
});
