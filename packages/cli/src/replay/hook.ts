import { homedir } from 'node:os';
import type { Policy } from '@secondkey/policy-file';
import { linksIn } from '@secondkey/sdk/internal';
import type { Recorded } from './recorded.ts';

export function replayedHook(_policy: Policy, { confined }: { confined?: boolean }) {
  return {
    async before({ session, tool, args, workspace, cwd, subagent }: Recorded) {
      const context = { runId: session, workspace, cwd, subagent, home: homedir(), confined };
      return JSON.parse(
        JSON.stringify({ tool, args, context: { ...context, links: linksIn(args, context) } }),
      ) as unknown;
    },
    after(_call: Recorded) {},
  };
}
