// What it takes to install the hook in each coding agent, to check it, and to read the agent's past sessions.
import { claude } from './claude/setup.ts';
import { codex } from './codex/setup.ts';
import { gemini } from './gemini/setup.ts';
import type { HostName } from './index.ts';
import type { Setup } from './installing.ts';

export { applyChanges, editsBetween, type Undo, undoChanges } from './changes.ts';
export { inWorkspace, type Sandbox, type Secrets } from './sandbox.ts';
export { type Handler, type Hooks, isOurs, readSettings, writeHooks } from './settings.ts';
export { type PastCall, parseObject } from './transcript.ts';

export const setups: Record<HostName, Setup> = { claude, codex, gemini };
