// What the hook needs of each coding agent. It is loaded for every call, so all else is in setup.ts.
import { claude } from './claude/hook.ts';
import { codex } from './codex/hook.ts';
import { gemini } from './gemini/hook.ts';

export * from './event.ts';
export { secretVariables } from './variables.ts';
export { claude };

export const hosts = { claude, codex, gemini };
export type HostName = keyof typeof hosts;
