// Codex skips a hook, and says nothing, until its hash is trusted. Only its own app server knows the hash.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Setup } from '../installing.ts';
import { isOurs } from '../settings.ts';
import { type Ask, withCodex } from './app-server.ts';
import { sandbox } from './sandbox.ts';
import { codexReader } from './transcript.ts';

const settingsFile = () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'hooks.json');

export const codex: Setup = {
  agent: 'codex',
  shellTool: 'Bash',
  settingsFile,
  sandbox,
  transcriptReader: codexReader,

  handler: ({ event, decides, run, seconds, status }) => ({
    ...run,
    // It gives these two events 3 s at most.
    timeout: /Interrupt|SessionEnd/.test(event) ? 3 : seconds,
    ...(decides && { statusMessage: status }),
  }),

  // Trusts the hooks that have exactly these commands, and no other that looks like them.
  activate: (written) =>
    withCodex(async (ask) => {
      const commands: unknown[] = Object.values(written).flatMap(([group]) =>
        group?.hooks.map(({ command }) => command),
      );
      const hooks = (await ourHooks(ask)).filter(({ command }) => commands.includes(command));
      const value = Object.fromEntries(
        hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
      );
      await ask('config/batchWrite', { edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }] });
      return { Hook: `${settingsFile()}, trusted` };
    }),

  whySkips: () =>
    withCodex(async (ask) => {
      const hooks = await ourHooks(ask);
      if (hooks.length === 0) return 'it lists none of them. Is the hooks feature switched off?';
      if (hooks.some(({ enabled }) => !enabled)) return 'it is switched off under /hooks';
      const doubted = hooks.find(({ trustStatus }) => !['trusted', 'managed'].includes(trustStatus));
      return doubted && `it is ${doubted.trustStatus}. Trust it under /hooks, or install it again`;
    }),
};

const Hook = z.object({
  key: z.string(),
  command: z.string().nullish(),
  currentHash: z.string(),
  trustStatus: z.string(),
  enabled: z.boolean(),
});
const Listed = z.object({ data: z.array(z.object({ hooks: z.array(Hook) })) });

async function ourHooks(ask: Ask) {
  const { data } = Listed.parse(await ask('hooks/list', { cwds: [process.cwd()] }));
  return data.flatMap(({ hooks }) => hooks).filter(({ command }) => isOurs({ command: command ?? '' }));
}
