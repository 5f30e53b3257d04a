import { homedir } from 'node:os';
import { hosts } from '@secondkey/hosts';
import { type Policy, planLook } from '@secondkey/policy-file';
import type { Look } from '@secondkey/protocol';
import { asksToLeave, lookAt, memoryStore, targetsIn } from '@secondkey/sdk/internal';
import type { Recorded } from './recorded.ts';

/** Claude Code's tools that change part of a file. */
const edits = ['Edit', 'MultiEdit'];

/** Sends what the hook would, but looks at the disk as it is today, and keeps its notes in memory. */
export function replayedHook(policy: Policy, { confined: sandbox }: { confined?: boolean }) {
  const store = memoryStore();
  /** By session. Such a script is often gone by now, so the record alone says whether it has changed. */
  const made = new Map<string, Set<string>>();
  let look: Look | undefined;

  return {
    async before(recorded: Recorded) {
      const { host, session, workspace, cwd, subagent, use, tool } = recorded;
      const args =
        hosts[host].opens?.({ kind: 'before', use, tool, args: recorded.args, cwd }) ?? recorded.args;
      const confined =
        sandbox && tool === 'Bash' ? !(recorded.leavesSandbox || asksToLeave(args)) : undefined;
      const context = { runId: session, workspace, cwd, subagent, home: homedir(), confined };
      look = planLook(policy, { tool, args, context, agent: host });
      const seen = await lookAt(look, context, { store: () => store });
      const own = look.scripts.filter(({ path, isMade }) => isMade || made.get(session)?.has(path));
      const wrote = own.length > 0 ? own.map(({ path }) => path) : undefined;
      const targets = targetsIn(args, context);
      return JSON.parse(
        JSON.stringify({ tool, args, context: { ...context, ...seen, wrote, targets } }),
      ) as unknown;
    },
    after({ session, tool }: Recorded) {
      const paths = made.get(session) ?? new Set<string>();
      if (edits.includes(tool)) for (const path of look?.paths ?? []) paths.delete(path);
      for (const { path } of look?.made ?? []) paths.add(path);
      made.set(session, paths);
    },
  };
}
