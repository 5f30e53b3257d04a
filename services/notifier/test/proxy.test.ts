import { createFetch } from '@secondkey/outbound';
import { expect, test } from 'vitest';
import { startProxy } from '../../../packages/outbound/test/proxy-server.ts';
import { Undelivered } from '../src/channels/channel.ts';
import { knockSender } from '../src/channels/knock.ts';
import { slackSender } from '../src/channels/slack.ts';
import { webhookSender } from '../src/channels/webhook.ts';

const url = 'https://410.test/';
const parcel = { id: 'msg_1', notice: { headline: 'h', summary: 's', url }, message: null };

test.for([
  ['a webhook', (fetch) => webhookSender({ url, secret: 'whsec_AAAA' }, fetch)],
  ['Slack', (fetch) => slackSender({ token: 't', apiUrl: url }, 'C1', fetch)],
  ['Knock', (fetch) => knockSender({ apiKey: 'k', apiUrl: url }, { workflow: 'w', recipients: [] }, fetch)],
])(
  "%s goes through the proxy, whose refusal is not the receiver's",
  async ([, sender], { onTestFinished }) => {
    const proxy = await startProxy();
    onTestFinished(() => proxy.close());
    const send = sender(createFetch({ HTTPS_PROXY: proxy.address }));
    expect(await send(parcel).catch(Undelivered.from)).toMatchObject({ fault: 'proxy_410', isFinal: false });
  },
);
