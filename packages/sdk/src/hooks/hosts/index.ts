import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';

export const hosts = { claude, codex, gemini };
export type HostName = keyof typeof hosts;
