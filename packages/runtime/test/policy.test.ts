import { rmSync, writeFileSync } from 'node:fs';
import { watchPolicy } from '@secondkey/runtime/policy';
import { Registry } from 'prom-client';
import { describe, expect, it, vi } from 'vitest';
import { fileWith, refundsText } from '../../policy-file/test/support.ts';

const lowered = refundsText.replace('> 500', '> 200');

/** Watches a real file. The test runs the polls, in place of the host's timer. */
async function watching({ text = refundsText, needs = 'facts', env = {}, beforeUse } = {}) {
  const file = fileWith(text);
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const context = {
    env: { SECONDKEY_POLICY: file, SHOP_URL: 'https://shop.example', ...env },
    log,
    recordBytesMax: 100_000,
    stopping: new AbortController().signal,
    metrics: new Registry(),
    warmUp: vi.fn(),
    every: vi.fn(),
  };
  const watch = watchPolicy(context, needs, beforeUse);
  await context.warmUp.mock.lastCall[1]();
  const poll = async (times = 5) => {
    for (let n = 0; n < times; n++) await context.every.mock.lastCall[2]();
  };
  return { file, log, watch, poll, metrics: context.metrics };
}

describe('a running service', () => {
  it.each([
    ['has a mistake', (file) => writeFileSync(file, lowered.replace('allow', 'alow')), /:\d+: .*"alow"/],
    ['is emptied', (file) => writeFileSync(file, ''), /expected a policy/],
    ['outgrows a record', (file) => writeFileSync(file, `${lowered}#${'"'.repeat(60_000)}`), /Kafka record/],
    ['is deleted', (file) => rmSync(file), /no such file/],
    ['needs a new variable', (file) => writeFileSync(file, lowered.replaceAll('SHOP', 'NEW')), /NEW_URL/],
  ])('keeps the last good file when it %s, says so once, and takes the next', async (_, spoil, cause) => {
    const { file, log, watch, poll } = await watching();
    spoil(file);
    await poll(10);
    expect(watch.current().text).toBe(refundsText);
    expect((await watch.latest()).text).toBe(refundsText);
    expect(log.error).toHaveBeenCalledExactlyOnceWith(expect.anything(), expect.stringMatching(cause));

    writeFileSync(file, lowered);
    await poll();
    expect(watch.current().text).toBe(lowered);
  });

  it('says which count a new version loses', async () => {
    const rules = (id) => `rules: [{ id: ${id}, over: { max: 1, window: 1d }, verdict: block, reason: no }]`;
    const { file, log, poll, metrics } = await watching({ text: `${refundsText}\n${rules('once')}` });
    writeFileSync(file, `${refundsText}\n${rules('single')}`);
    await poll();
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ rule: '#once', cause: 'renamed' }),
      expect.stringContaining('countsAs: once'),
    );
    expect(await metrics.metrics()).toContain('secondkey_policy_counts_lost_total 1');
  });

  it('does not take a half-written file that happens to be valid', async () => {
    const beforeUse = vi.fn();
    const { file, poll } = await watching({ beforeUse });
    writeFileSync(file, lowered.split('  issue_refund:')[0]);
    await poll(2);
    writeFileSync(file, lowered);
    await poll();
    expect(beforeUse.mock.calls.map(([{ text }]) => text)).toEqual([refundsText, lowered]);
  });

  it('goes on answering by the last version while it reads a large one', async () => {
    const { file, watch, poll } = await watching();
    const large = `${lowered}constants:\n  a: [${'1,'.repeat(40_000)}1]`;
    writeFileSync(file, large);
    const answered = new Promise((resolve) => setImmediate(() => resolve(watch.latest())));
    await poll(3);
    expect((await answered).text).toBe(refundsText);
    expect(watch.current().text).toBe(large);
  });

  it('uses a version only once it is recorded, and makes callers wait for it', async () => {
    const beforeUse = vi.fn();
    const { file, watch, poll } = await watching({ beforeUse });
    beforeUse.mockRejectedValueOnce(new Error('the bus is down'));
    writeFileSync(file, lowered);
    await poll(2);
    const polled = poll(1);
    await vi.waitFor(() => expect(beforeUse).toHaveBeenCalledTimes(2), { interval: 1, timeout: 30_000 });
    expect(watch.current().text).toBe(refundsText);
    expect((await watch.latest()).text).toBe(lowered);
    expect(beforeUse).toHaveBeenCalledTimes(3);
    await polled;
  });
});

describe('a starting service', () => {
  it.each([
    [{ text: 'version: 2' }, 'expected the number 1'],
    [{ needs: 'run' }, 'SHOP_TOKEN is not set'],
    [{ needs: 'run', env: { SHOP_TOKEN: 'hidden\nvalue' } }, 'line break'],
    [{ env: { SHOP_URL: 'hidden.example' } }, 'not an http or https URL. Check SHOP_URL'],
    [{ env: { SHOP_URL: 'https://a:hidden@shop.example' } }, 'user name or password'],
  ])('refuses %j, and quotes no variable', async (options, cause) => {
    const { message } = await watching(options).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain('hidden');
  });
});
