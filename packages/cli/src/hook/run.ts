import { homedir } from 'node:os';
import { answerHook, slackMs } from '@secondkey/sdk/internal';
import type { HookOptions } from '../commands/hook.ts';
import { readEvent } from './event.ts';
import { connect } from './connect.ts';

export async function runHook({ wait, stateDir, onBehalfOf }: HookOptions): Promise<void> {
  const waitMs = wait * 1000;
  const client = connect();
  // The last resort, for what no abort signal reaches. The command's handler makes this throw a denial.
  setTimeout(
    () => {
      throw new Error('no answer in time');
    },
    waitMs + slackMs.hosts / 2,
  ).unref();

  const event = await readEvent(process.stdin);
  const output = await answerHook(client, event, {
    waitMs,
    stateDir,
    context: { onBehalfOf, workspace: process.env.CLAUDE_PROJECT_DIR, home: homedir() },
  });
  process.stdout.write(`${JSON.stringify(output)}\n`, (error) => {
    if (error) throw error;
    // A connection that is still closing must not hold the tool back.
    process.exit(0);
  });
}
