import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ConfigError } from '@secondkey/config/variables';
import { z } from 'zod';
import { version } from '../../../../package.json';

const answerMsMax = 30_000;

const Reply = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

export type Ask = (method: string, params: object) => Promise<unknown>;

export async function withCodex<Result>(use: (ask: Ask) => Promise<Result>): Promise<Result> {
  const codex = spawn('codex', ['app-server'], { stdio: ['pipe', 'pipe', 'ignore'], timeout: answerMsMax });
  let fault = 'it gave no answer';
  codex.on('error', ({ message }) => (fault = message));
  codex.stdin.on('error', () => {});
  const lines = createInterface(codex.stdout)[Symbol.asyncIterator]();
  const send = (message: object) => codex.stdin.write(`${JSON.stringify(message)}\n`);
  let count = 0;

  const ask: Ask = async (method, params) => {
    send({ id: ++count, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const { id, result, error } = Reply.parse(JSON.parse(line.value));
      if (id !== count) continue;
      if (!error) return result;
      fault = error.message;
      break;
    }
    throw new ConfigError(`Cannot ask codex app-server: ${fault}. Codex has to be on the PATH.`);
  };

  try {
    await ask('initialize', { clientInfo: { name: 'secondkey', version } });
    send({ method: 'initialized' });
    return await use(ask);
  } finally {
    codex.stdin.end();
  }
}
