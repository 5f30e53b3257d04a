import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseConfig } from '../src/config.ts';

const example = readFileSync(new URL('../../../examples/notifier.yaml', import.meta.url), 'utf8');
const env = {
  SLACK_BOT_TOKEN: 'xoxb-1',
  SLACK_SIGNING_SECRET: 'signing',
  SMTP_PASSWORD: 'a: #${b}',
  KNOCK_API_KEY: 'sk_1',
  WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}`,
};
const parse = (text: string, variables = {}) => parseConfig(text, 'n.yaml', { ...env, ...variables });

test('the example is read the same with a byte order mark and CRLF, and a variable is only a value', () => {
  const config = parse(example);
  expect(config.routes.map(({ channel }) => channel)).toEqual([
    'slack',
    'email',
    'knock',
    'webhook',
    'email',
  ]);
  expect(config.smtp).toMatchObject({ tls: 'starttls', login: { password: env.SMTP_PASSWORD } });
  expect(parse(`\uFEFF${example.replaceAll('\n', '\r\n')}`)).toEqual(config);
});

test("the manual's sample is read", () => {
  const page = readFileSync(new URL('../../../docs/notifier.md', import.meta.url), 'utf8');
  expect(parse(/```yaml\n([^`]+)```/.exec(page)[1]).routes).toHaveLength(2);
});

test.each([
  ['roles: [support]', 'role: [support]', /n.yaml:27: .*unknown key/],
  ['slack: C0123ABCD', 'slack: "#support"', /n.yaml:28: .*a Slack id/],
  ['id: finance-mail', 'id: support-channel', /n.yaml:30: .*already listed/],
  ['    email: finance@example.com', '', /n.yaml:30: .*exactly one of/],
  ['knock:\n  apiKey: ${KNOCK_API_KEY}', '\n', /n.yaml:34: .*needs the top-level key knock/],
  ['remindBefore: 1h', 'remindBefore: 60', /n.yaml:4: .*duration/],
  ['https://agents', 'http://agents', /n.yaml:43: .*expected https/],
  ['${SLACK_BOT_TOKEN}', '${SLACK_TOKEN}', /n.yaml:7: .*SLACK_TOKEN is not set/],
  ['${SLACK_BOT_TOKEN}', '${SLACK_BOT_TOKEN', /n.yaml:7: .*write a variable as/],
])('%j written as %j is refused with its line', (right, wrong, message) => {
  expect(() => parse(example.replace(right, () => wrong))).toThrow(message);
});

test('a bad secret is named and not shown', () => {
  const read = () => parse(example, { WEBHOOK_SECRET: 'hunter2' });
  expect(read).toThrow(/n.yaml:44: .*whsec_/);
  expect(read).not.toThrow(/hunter2/);
});
