import type { FileError } from '@secondkey/config/files';
import { checkFormat, type ToolEntry } from './format.ts';
import { parsePolicyYaml } from './load.ts';
import { parseLock } from './lock.ts';
import { isPattern, matcherOf } from './matcher.ts';
import type { Policy } from './policy.ts';
import { withKnownFormats } from './schema/formats.ts';

/** What is allowed in a policy, but is seldom what its author meant. */
export function warningsOf(policy: Policy, file: string): FileError[] {
  const { value, place } = parsePolicyYaml(policy.text, file);
  const { servers, tools } = checkFormat(value, place);
  const lock = parseLock(policy.lock, file);
  const unpinned = Object.keys(servers).filter((name) => !lock.has(name));
  const enabling = Object.keys(tools).filter(
    (key) => isPattern(key) && (tools[key]?.run ?? tools[key]?.risk),
  );

  function isUsable(pattern: string): boolean {
    const entriesFor = matcherOf([{ key: pattern }]);
    const names = [...policy.names, ...enabling.flatMap((other) => nameMatching(pattern, other) ?? [])];
    return (
      names.some((name) => entriesFor(name).length > 0 && policy.tool(name)) ||
      unpinned.some((server) => nameMatching(pattern, `${server}__*`))
    );
  }

  const warnings = unpinned.map((name) =>
    place.at('servers', name).error('is not pinned, so its tools are blocked. Run secondkey mcp import'),
  );
  for (const [key, entry] of Object.entries(tools)) {
    const at = place.at('tools', key);
    if (isPattern(key) && !isUsable(key)) {
      warnings.push(at.error('matches no tool that has a risk and a run, so it has no effect'));
    }
    withKnownFormats(entry.args ?? {}, (format, path) =>
      warnings.push(at.at('args', ...path).error(`"${format}" is not a known format, so it is not checked`)),
    );
    if ((policy.tool(key) ?? entry).risk === 'write' && isOpen(entry)) {
      warnings.push(
        at.at('args').error('lets through arguments that it does not list. Set additionalProperties: false'),
      );
    }
  }
  return warnings.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

/** An author who wrote either keyword has decided. */
const isOpen = ({ args }: ToolEntry) =>
  args !== undefined && !('additionalProperties' in args || 'unevaluatedProperties' in args);

/** A name that both patterns match, if there is one. */
function nameMatching(...patterns: [string, string]): string | undefined {
  const parts = patterns.map((pattern) => pattern.split('*'));
  const longest = (index: number) =>
    parts.map((each) => each.at(index) ?? '').reduce((a, b) => (a.length > b.length ? a : b));
  const name = [longest(0), ...parts.flatMap((each) => each.slice(1, -1)), longest(-1)].join('x');
  return matcherOf(patterns.map((key) => ({ key })))(name).length === 2 ? name : undefined;
}
