import type { Sandbox } from './sandbox.ts';
import type { Handler, Hooks } from './settings.ts';
import type { TranscriptReader } from './transcript.ts';

/** One event's hook, for a host to put in its own words. */
export interface Wanted {
  event: string;
  /** Whether a call waits for its answer. */
  decides: boolean;
  /** The command, or the request. */
  run: Handler;
  seconds: number;
  /** What to show while a call waits. */
  status: string;
}

export interface Setup {
  /** The name that it gets at the gate. */
  agent: string;
  shellTool: string;
  settingsFile(): string;
  handler(wanted: Wanted): Handler;
  /** Whether its hook can stop a call on Windows. */
  runsOnWindows?: true;
  /** For a host that can post its events to the gate and still fail closed. */
  posting?: { tokenVariable: string; request(url: string, query: URLSearchParams): Handler };
  /** Whatever it needs, beyond its settings, to run these hooks. Gives lines for the user, by label. */
  activate?(hooks: Hooks): Promise<Record<string, string>>;
  /** Why it would skip these hooks in this folder. */
  whySkips(handlers: Handler[]): Promise<string | undefined>;
  /** The same, for a folder that it does not trust. `install` is the command that installs the hook. */
  whySkipsUntrusted?(install: string): string | undefined;
  /** Its own sandbox, or why that will not do. */
  sandbox: Sandbox | string;
  transcriptReader?: () => TranscriptReader;
}
