import { createFetch } from '@secondkey/outbound';
import { expect, test } from 'vitest';
import { startProxy } from '../../../packages/outbound/test/proxy-server.ts';
import { Undelivered } from '../src/channels/channel.ts';
import { knock } from '../src/channels/knock.ts';
import { slack } from '../src/channels/slack.ts';
import { webhook } from '../src/channels/webhook.ts';

const url = 'https://410.test/';
const parcel = { id: 'msg_1', notice: { headline: 'h', summary: 's', url }, message: null };

test.for([
  ['a webhook', (fetch) => webhook.sender({ url, secret: 'whsec_AAAA' }, undefined, fetch)],
  ['Slack', (fetch) => slack.sender('C1', { token: 't', apiUrl: url }, fetch)],
  ['Knock', (fetch) => knock.sender({ workflow: 'w', recipients: [] }, { apiKey: 'k', apiUrl: url }, fetch)],
])(
  "%s goes through the proxy, whose refusal is not the receiver's",
  async ([, sender], { onTestFinished }) => {
    const proxy = await startProxy();
    onTestFinished(() => proxy.close());
    const send = sender(createFetch({ HTTPS_PROXY: proxy.address }));
    expect(await send(parcel).catch(Undelivered.from)).toMatchObject({ fault: 'proxy_410', isFinal: false });
  },
);
