import type { HostName } from '@secondkey/hosts';

export interface HookOptions {
  host: HostName;
  /** In seconds, as is `gateTimeout`. */
  wait: number;
  gateTimeout: number;
  stateDir?: string;
  onBehalfOf?: string;
  dotenv?: string;
  /** What `install --sandbox` has left. With it, commands are guarded and sent as confined. */
  canary?: string;
}

export const hookDefaults = { host: 'claude', wait: 300, gateTimeout: 1.5 } as const satisfies HookOptions;

export const waitSecondsMax = 86_400;
