// `mode: observe`: what a policy judges and does not enforce.
import type { Observing } from '@secondkey/protocol';
import type { PolicyEntry } from './format.ts';
import { isPattern } from './matcher.ts';
import type { Policy, Tool } from './policy.ts';
import { everyTool } from './rules.ts';

export function observingIn({ mode, tools, rules }: PolicyEntry): Observing | undefined {
  const entries = Object.entries(tools).map(([name, entry]) => ({ key: name, name, mode: entry.mode }));
  const all = [...Object.entries(tools), [everyTool, { rules }] as const].flatMap(([key, entry]) =>
    entry.rules.map((rule) => ({
      key,
      name: `${key}#${rule.id}`,
      mode: rule.withhold ? 'enforce' : rule.mode,
    })),
  );
  const saying = (wanted: string, among: readonly { name: string; mode?: string }[]) =>
    among.flatMap((each) => (each.mode === wanted ? each.name : []));
  const observed = {
    file: mode === 'observe',
    tools: saying('observe', entries),
    rules: saying('observe', all),
  };
  if (!observed.file && observed.tools.length + observed.rules.length === 0) return undefined;
  // What is said of one tool by name is no exception to what is said of another.
  const named = new Set(observed.tools);
  const isBroad = observed.file || observed.tools.some(isPattern);
  const mayMeet = ({ key }: { key: string }) =>
    isBroad || named.has(key) || (named.size > 0 && (key === everyTool || isPattern(key)));
  return { ...observed, except: saying('enforce', [...entries, ...all].filter(mayMeet)) };
}

export const observesAny = ({ isObserved, rules }: Tool) =>
  isObserved || rules.some((rule) => rule.isObserved);

/** A rule that withholds is always enforced, and so does not count. */
export const observesAll = ({ isObserved, rules }: Tool) =>
  isObserved && rules.every((rule) => rule.isObserved || rule.withholds);

export const enforced = (tool: Tool): Tool => ({
  ...tool,
  isObserved: false,
  rules: tool.rules.map((rule) => ({ ...rule, isObserved: false })),
});

/** The policy as it would be with no `mode: observe`. */
export function enforcing(policy: Policy): Policy {
  if (!policy.observing) return policy;
  return {
    ...policy,
    observing: undefined,
    tool(name) {
      const tool = policy.tool(name);
      return tool && enforced(tool);
    },
  };
}
