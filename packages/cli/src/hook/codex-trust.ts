// Codex skips a hook, and says nothing, until its hash is trusted. Only its own app server knows the hash.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { version } from '../../../../package.json';
import { CliError } from '../errors.ts';
import { isOurs } from './settings.ts';

const answerMsMax = 30_000;

const Reply = z.object({
  id: z.number().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

const Hook = z.object({
  key: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
  trustStatus: z.string(),
  enabled: z.boolean(),
});
const Listed = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) });

type Ask = (method: string, params: object) => Promise<unknown>;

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
    throw new CliError(`Cannot ask codex app-server: ${fault}. Codex has to be on the PATH.`);
  };

  try {
    await ask('initialize', { clientInfo: { name: 'secondkey', version } });
    send({ method: 'initialized' });
    return await use(ask);
  } finally {
    codex.stdin.end();
  }
}

async function ourHooks(ask: Ask) {
  const { data } = Listed.parse(await ask('hooks/list', { cwds: [process.cwd()] }));
  return data.flatMap(({ hooks }) => hooks).filter(({ command }) => isOurs({ command: command ?? '' }));
}

/** Trusts the hooks that have exactly these commands, and no other that looks like them. */
export function trustHooks(commands: readonly unknown[]): Promise<void> {
  return withCodex(async (ask) => {
    const hooks = (await ourHooks(ask)).filter(({ command }) => commands.includes(command));
    const value = Object.fromEntries(
      hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    );
    await ask('config/batchWrite', { edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }] });
  });
}

export function whyCodexSkips(): Promise<string | undefined> {
  return withCodex(async (ask) => {
    const hooks = await ourHooks(ask);
    if (hooks.length === 0) return 'it lists none of them. Is the hooks feature switched off?';
    if (hooks.some(({ enabled }) => !enabled)) return 'it is switched off under /hooks';
    const doubted = hooks.find(({ trustStatus }) => !['trusted', 'managed'].includes(trustStatus));
    return doubted && `it is ${doubted.trustStatus}. Trust it under /hooks, or install it again`;
  });
}
