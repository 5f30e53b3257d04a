import { replaceFile } from '@secondkey/config/text-files';
import { loadMcp } from '@secondkey/executor';
import {
  type Definition,
  formatLock,
  inspectForeignArgs,
  isRenamed,
  lockFileOf,
  parseLock,
  parsePolicy,
  pin,
  pinMaterial,
  type Policy,
  readPolicySource,
  type Server,
  serverToolName,
} from '@secondkey/policy-file';
import { canonicalJson, showHidden } from '@secondkey/protocol';
import { CliError } from '../errors.ts';
import { defaultPolicyFile } from '../policy/check.ts';
import { table } from '../terminal/text.ts';

/** Pins the tools of the policy's servers, and says what differs from the lock file before. */
export async function runImport(options: { policy?: string }): Promise<void> {
  const file = options.policy ?? defaultPolicyFile();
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
  replaceFile(lockFile, text);

  for (const [server, tools] of lock) for (const tool of tools) warnOfGaps(server, tool);
  const [was, is] = [byName(before), byName(lock)];
  const rows = [...new Set([...is.keys(), ...was.keys()])].map((name) => {
    if (!is.has(name)) return [name, 'removed', ''];
    const change = was.get(name) === is.get(name) ? 'same' : 'CHANGED';
    return [name, was.has(name) ? change : 'new', standingOf(name, policy, lock)];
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
  const onGap = (why: string) => warn(`some of the server ${server.name} is left out, as ${why}`);
  const listing = await listTools(server, process.env, onGap).catch((error: Error) => {
    throw new CliError(`Cannot list the tools of the server ${server.name}: ${error.message}`);
  });
  const pinned = (['tool', 'resource', 'template', 'prompt'] as const).flatMap((kind) =>
    listing[kind].flatMap((tool) => {
      try {
        return kind === 'tool' ? pin(tool) : pinMaterial(kind, tool);
      } catch (error) {
        warn(
          `${JSON.stringify(tool.name)} of the server ${server.name} is left out: ${(error as Error).message}`,
        );
        return [];
      }
    }),
  );
  return pinned.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

const warn = (text: string) => console.error(`warning: ${showHidden(text)}`);

function warnOfGaps(server: string, tool: Definition): void {
  const name = serverToolName(server, tool);
  const found = inspectForeignArgs(tool.inputSchema);
  if ('unusable' in found)
    warn(`${name}: every call is blocked, as its schema cannot be used: ${found.unusable}`);
  else if (found.gaps.length > 0) warn(`${name}: not checked: ${found.gaps.join('; ')}`);
}

/** A tool's risk, or why it has none. */
function standingOf(name: string, policy: Policy, lock: ReadonlyMap<string, readonly Definition[]>): string {
  const risk = policy.tool(name)?.risk;
  if (risk) return risk;
  const [renamed, ...others] = [...lock].flatMap(([server, tools]) =>
    tools.filter((tool) => serverToolName(server, tool) === name && isRenamed(server, tool)),
  );
  if (!renamed) return 'blocked, as the policy gives it no risk';
  return others.length > 0
    ? "blocked, as several of the server's names come out as this one"
    : `blocked until this very name has an entry, as ${JSON.stringify(renamed.name)} cannot be a tool's name`;
}

function byName(lock: ReadonlyMap<string, readonly Definition[]>): Map<string, string> {
  return new Map(
    [...lock].flatMap(([server, tools]) =>
      tools.map((tool) => [serverToolName(server, tool), canonicalJson(tool)]),
    ),
  );
}
