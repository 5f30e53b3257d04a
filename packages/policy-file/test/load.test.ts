import { dirname } from 'node:path';
import { sha256 } from '@secondkey/protocol';
import { FileError } from '@secondkey/config/files';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadPolicy, parsePolicy } from '../src/index.ts';
import { evaluate, fileWith, payload, refunds, refundsText } from './support.ts';

const limit = 'args.amount > 500';

describe('a mistake in the example is refused with its line', () => {
  it.each([
    ['verdict: allow', 'verdict: alow', '"alow" is not one of allow, warn, ask, block'],
    ['risk: read', 'risk: READ', '"READ" is not one of read, draft, write'],
    ['when: args.amount <= 20', 'wen: args.amount <= 20', 'wen: unknown key'],
    ['verdict: allow', 'verdikt: allow', 'verdikt: unknown key'],
    ['timeout: 10s', 'timout: 10s', 'timout: unknown key'],
    ['timeout: 10s', 'timeout: 10', 'expected a duration'],
    ['version: 1', 'version: "1"', 'expected the number 1'],
    ['id: large', 'id: small', 'duplicate rule id "small"'],
    ['id: large', 'id: default', 'is reserved'],
    ['send_email:', 'get_order:', 'duplicate key'],
    ['[support, finance]', 'support, finance', 'expected a list of seats'],
    ['[support, finance]', '*both', 'no anchor &both'],

    [limit, '', 'has no value'],
    [limit, 'args.amout > 500', 'args has no field "amout"'],
    ['cents(facts.order.paid)', 'cents(facts.order.pad)', 'facts.order has no field "pad"'],
    [limit, 'context.confidense < 0.5', 'context has no field "confidense"'],
    [limit, 'args.amount', 'not boolean'],
    [limit, 'size(args.reason)', 'not boolean'],
    [limit, 'args.amount > "500"', 'compares number with string'],
    [limit, 'args.amount – 1 > 500', 'Unexpected character: –'],
    [limit, 'args.reason.matches("a")', 'use matchesRe2()'],
    [limit, '!has(args.reason)', 'leading !'],
    [limit, '! has(args.reason)', 'leading !'],
    [limit, '!(args.amount > 500)', 'leading !'],
    [limit, '&& args.amount > 500', 'leading &&'],
    [limit, 'args.amount > 500 ? true : false', 'put quotes around'],
    [limit, '"a" == args.reason', 'put quotes around'],

    ['exclusiveMinimum: 0', 'exclusiveMinimun: 0', 'unknown keyword'],
    ['type: number', 'type: numbr', 'allowed values'],
    ['exclusiveMinimum: 0', 'const: 9223372036854775807', '9223372036854775807 is not a number between'],
    ['exclusiveMinimum: 0', 'const: .nan', '.nan is not a number'],

    ['Refund {amount}', 'Refund {amont}', '{amont} is no argument'],
    ['${SHOP_URL}/refunds', 'https://{orderId}.example.com', 'cannot be part of the host'],
    ['/refunds', '/refunds?{orderId}=1', 'not its name'],
    ['/refunds', '/%2{orderId}', 'a stray'],
    ['${SHOP_TOKEN}', '$SHOP_TOKEN', 'can hold ${VARIABLE}'],
    ['${SHOP_TOKEN}', '{orderId}', 'can hold ${VARIABLE}'],
    ['Authorization', 'Idempotency-Key', 'sets this header itself'],

    ['version: 1', 'version:\u00a01', 'no-break space'],
    ['    risk: read', '\trisk: read', 'Tabs are not allowed'],
    ['# A support', '```yaml\n# A support', 'reserved character `'],
  ])('%j written as %j', (right, wrong, cause) => {
    const line = refundsText.slice(0, refundsText.indexOf(right)).split('\n').length;
    const parse = () => parsePolicy(refundsText.split(right).join(wrong), 'refunds.yaml');
    expect(parse).toThrow(`refunds.yaml:${line}: `);
    expect(parse).toThrow(cause);
  });
});

describe('a file', () => {
  const meaningOf = (policy) =>
    [5, 42, 450, 480, 900].map((amount) => ({
      ...evaluate(policy, payload('issue_refund', { orderId: 'o1', amount }), null, {
        order: { paid: 470, refunded: 0 },
      }),
      policyVersion: null,
    }));

  it.each([
    ['Windows line ends', refundsText.replaceAll('\n', '\r\n')],
    ['old Mac line ends', refundsText.replaceAll('\n', '\r')],
    ['one such line end, after a comment', refundsText.replace('a cent\n', 'a cent\r')],
    ['a byte order mark', `\ufeff${refundsText}`],
    ['a document marker', `---\n${refundsText}`],
    ['spaces at the ends of lines', refundsText.replaceAll('\n', '  \n')],
    ['capital booleans', refundsText.replaceAll('false', 'FALSE')],
    ['an anchor', refundsText.replaceAll('24h', '*day').replace('*day', '&day 24h')],
  ])('means the same with %s', (_, text) => {
    const policy = loadPolicy(fileWith(text));
    expect(meaningOf(policy)).toEqual(meaningOf(refunds));
    expect(policy.version).toBe(sha256(text));
  });

  const doubling = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);

  it.each([
    ['is empty', '', 'expected a policy'],
    ['is in UTF-16', Buffer.from(`\ufeff${refundsText}`, 'utf16le'), 'Save it again as UTF-8'],
    ['is in UTF-16 with no mark', Buffer.from(refundsText, 'utf16le'), 'Save it again as UTF-8'],
    ['is in Windows-1252', Buffer.from(`# Zoë's\n${refundsText}`, 'latin1'), 'Save it again as UTF-8'],
    ['is too large', '#'.repeat(2 ** 20 + 1), 'larger than 1 MiB'],
    ['holds two documents', `${refundsText}---\n${refundsText}`, 'a second YAML document'],
    ['holds itself', 'tools: &all { t: *all }', 'circular'],
    ['expands without bound', ['a0: &a0 [x]', ...doubling].join('\n'), 'aliases repeat over 2 MiB'],
    ['names no default reviewers', refundsText.split('defaults:')[0], 'must set defaults.reviewers'],
  ])('is refused if it %s', (_, content, cause) => {
    expect(() => loadPolicy(fileWith(content))).toThrow(cause);
  });

  it('is refused if it is missing, or a folder', () => {
    const file = fileWith('');
    expect(() => loadPolicy(`${file}.missing`)).toThrow('no such file');
    expect(() => loadPolicy(dirname(file))).toThrow('not a file');
  });

  it('with any slip of the keyboard loads, or is refused with a line', () => {
    const typed = fc.string({
      unit: fc.constantFrom(...'a0 \n\t:-#"\'!&*{}[]|>%$.,?'.split('')),
      maxLength: 3,
    });
    const property = fc.property(fc.nat(refundsText.length), fc.nat(5), typed, (at, cut, text) => {
      try {
        parsePolicy(refundsText.slice(0, at) + text + refundsText.slice(at + cut), 'refunds.yaml');
        return true;
      } catch (error) {
        return error instanceof FileError && error.line > 0;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
