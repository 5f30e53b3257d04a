// The entry that hosts run for each event. It loads nothing that it can do without, commander among them.
import { parseArgs } from 'node:util';
import { loadFileVariables } from '@secondkey/config/variables';
import { type HostName, hosts } from '@secondkey/hosts';
import { readEnvFile } from '../env-file.ts';
import { hookDefaults, waitSecondsMax } from './options.ts';
import { block, runHook } from './run.ts';

function seconds(name: string, text: string | undefined, usual: number): number {
  if (text === undefined) return usual;
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= waitSecondsMax) return Number(text);
  throw new Error(`--${name}: give a number of seconds up to ${waitSecondsMax}`);
}

try {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: {
      host: text,
      wait: text,
      'gate-timeout': text,
      dotenv: text,
      canary: text,
      'state-dir': text,
      'on-behalf-of': text,
    },
  });
  const { host = hookDefaults.host, dotenv } = values;
  if (!Object.hasOwn(hosts, host)) throw new Error(`--host: give one of ${Object.keys(hosts).join(', ')}`);
  // The file wins here, or a token in the developer's own shell would stand in for the agent's.
  if (dotenv !== undefined) Object.assign(process.env, readEnvFile(dotenv));
  loadFileVariables(process.env);
  void runHook({
    host: host as HostName,
    wait: seconds('wait', values.wait, hookDefaults.wait),
    gateTimeout: seconds('gate-timeout', values['gate-timeout'], hookDefaults.gateTimeout),
    canary: values.canary,
    stateDir: values['state-dir'],
    onBehalfOf: values['on-behalf-of'],
  });
} catch (error) {
  block((error as Error).message);
}
