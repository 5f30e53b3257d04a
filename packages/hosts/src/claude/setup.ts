import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Setup } from '../installing.ts';
import { readSettings } from '../settings.ts';
import { projectFiles } from './hook.ts';
import { sandboxIn } from './sandbox.ts';
import { readClaude } from './transcript.ts';

const settingsFile = () => join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
const tokenVariable = 'SECONDKEY_AGENT_TOKEN';

export const claude: Setup = {
  agent: 'claude-code',
  shellTool: 'Bash',
  settingsFile,
  // It blocks a call when its hook does not start.
  runsOnWindows: true,
  sandbox: sandboxIn(settingsFile),
  transcriptReader: () => readClaude,

  handler: ({ event, decides, run, seconds, status }) => ({
    ...run,
    // A call does not wait for the hook that only tidies up.
    ...(run.command && event === 'PostToolBatch' && { async: true }),
    timeout: seconds,
    ...(decides && { onFailure: 'block', statusMessage: status }),
  }),

  posting: {
    tokenVariable,
    request: (url, query) => ({
      type: 'http',
      url: `${url}/hooks/claude?${query.toString()}`,
      headers: { Authorization: `Bearer $${tokenVariable}`, 'Secondkey-Home': '$HOME' },
      allowedEnvVars: [tokenVariable, 'HOME'],
    }),
  },

  // A project's settings win over the user's.
  async whySkips() {
    const layers = [settingsFile(), ...projectFiles].map((file) => readSettings(file).disableAllHooks);
    return layers.findLast((value) => value !== undefined) === true ? 'disableAllHooks is set' : undefined;
  },
};
