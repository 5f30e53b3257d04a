import { renameSync, writeFileSync } from 'node:fs';
import { loadMcp } from '@secondkey/executor';
import {
  type Definition,
  formatLock,
  lockFileOf,
  parseLock,
  parsePolicy,
  readPolicySource,
  type Server,
  serverToolName,
} from '@secondkey/policy-file';
import { canonicalJson, showHidden } from '@secondkey/protocol';
import { CliError } from '../errors.ts';
import { table } from '../terminal/text.ts';

/** Pins the tools of the policy's servers, and says what differs from the lock file before. */
export async function runImport(options: { policy?: string }): Promise<void> {
  const file = options.policy ?? (process.env.SECONDKEY_POLICY || 'secondkey.yaml');
  const source = readPolicySource(file);
  const before = parseLock(source.lock, file);
  const servers = [...parsePolicy(source.text, file).servers.values()];
  if (servers.length === 0) throw new CliError(`${file} has no servers.`);

  const lock = new Map(
    await Promise.all(servers.map(async (server) => [server.name, await toolsOf(server)] as const)),
  );
  const text = formatLock(lock);
  // A lock file that the policy does not load with would stop the next start.
  const policy = parsePolicy(source.text, file, text);
  const lockFile = lockFileOf(file);
  writeFileSync(`${lockFile}.new`, text);
  renameSync(`${lockFile}.new`, lockFile);

  const [was, is] = [byName(before), byName(lock)];
  const rows = [...new Set([...is.keys(), ...was.keys()])].map((name) => {
    const change = !is.has(name)
      ? 'removed'
      : !was.has(name)
        ? 'new'
        : was.get(name) === is.get(name)
          ? 'same'
          : 'CHANGED';
    return [name, change, policy.tool(name)?.risk ?? 'blocked, as the policy gives it no risk'];
  });
  console.log(
    [
      ...table([['TOOL', 'DEFINITION', 'RISK'], ...rows]),
      '',
      `Wrote ${showHidden(lockFile)}. Read what changed in it before you deploy it.`,
    ].join('\n'),
  );
}

async function toolsOf(server: Server): Promise<Definition[]> {
  const { listTools } = await loadMcp();
  const tools = await listTools(server, process.env).catch((error: Error) => {
    throw new CliError(`Cannot list the tools of the server ${server.name}: ${error.message}`);
  });
  return tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function byName(lock: ReadonlyMap<string, readonly Definition[]>): Map<string, string> {
  return new Map(
    [...lock].flatMap(([server, tools]) =>
      tools.map((tool) => [serverToolName(server, tool), canonicalJson(tool)]),
    ),
  );
}
