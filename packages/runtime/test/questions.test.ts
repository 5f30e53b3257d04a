import { questions } from '@secondkey/protocol';
import { pino } from 'pino';
import { Registry } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { answerOverHttp, askOverHttp } from '../src/http/questions.ts';
import { Problem } from '../src/http/problem.ts';
import { createServer } from '../src/http/server.ts';
import { loadIdentity } from '../src/identity.ts';
import { deployment } from './deployment.ts';

async function answering(answer) {
  const { env } = deployment();
  const http = createServer(pino({ level: 'silent' }), new Registry(), async () => true);
  answerOverHttp(http, questions.readLog, loadIdentity(env, 'audit').trust, answer, () => {});
  const url = await http.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => http.close());
  const askAs = (service) =>
    askOverHttp(
      questions.readLog,
      { url, onClock() {} },
      loadIdentity(env, service).author,
      new AbortController().signal,
    );
  return { http, askAs };
}

test('a slow or failed answer holds up no other in its request', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { askAs } = await answering(async ({ from }) => {
    if (from === 0) await held;
    if (from === 1) throw new Error('down');
    return { lines: [], size: from };
  });
  const ask = askAs('approval');
  const [slow, failed, quick] = [0, 1, 2].map((from) => ask({ from, limit: 1 }).catch((error) => error));
  expect(await quick).toEqual({ lines: [], size: 2 });
  release();
  expect(await slow).toEqual({ lines: [], size: 0 });
  expect((await failed).message).toMatch(/gave no answer/);
});

test("a problem's text reaches the service that asked", async () => {
  const { askAs } = await answering(async () => {
    throw new Problem(503, 'unavailable', 'The bucket is down.');
  });
  await expect(askAs('approval')({ from: 0, limit: 1 })).rejects.toMatchObject({
    status: 503,
    message: 'The bucket is down.',
  });
});

test('only the service that a question belongs to can ask it', async () => {
  const { askAs } = await answering(async () => ({ lines: [], size: 0 }));
  await expect(askAs('executor')({ from: 0, limit: 1 })).rejects.toThrow(/answered 401/);
});

test('an answering service that dies in mid-answer is a rejection', async () => {
  const { http, askAs } = await answering(({ from }) =>
    from ? { lines: [], size: 0 } : new Promise(() => {}),
  );
  const ask = askAs('approval');
  const cut = ask({ from: 0, limit: 1 });
  await ask({ from: 1, limit: 1 });
  http.server.closeAllConnections();
  await expect(cut).rejects.toThrow();
});
