// Whether a halt would stop anything. A mistyped one would show as in force while the real calls ran on.
import { didYouMean } from '@secondkey/config/files';
import { matchesAgent, matchesPattern } from '@secondkey/authority';

export interface Member {
  id: string;
  isAgent: boolean;
}

export interface KnownTools {
  /** Those that the policy names, and those that the tenant has lately called. */
  names: string[];
  /** Whether a pattern of the policy would let the target be called. */
  isAdmitted: boolean;
}

const slipEditsMax = 2;

/** `files__*` for `files__read`. */
const familiesOf = (name: string) =>
  Array.from(name.matchAll(/[_.:/-]+/g), ({ 0: mark, index }) => `${name.slice(0, index)}${mark}*`);

const suggestion = (target: string, names: string[], editsMax?: number) =>
  didYouMean(target, target.includes('*') ? new Set(names.flatMap(familiesOf)) : names, editsMax);

const nothingHalted = (cause: string, hint = '') => `${cause}, so nothing was halted${hint || '.'}`;

export function whyNoTool(target: string, { names, isAdmitted }: KnownTools): string | undefined {
  if (names.some((name) => matchesPattern(target, name))) return undefined;
  if (!isAdmitted) return nothingHalted(`No tool of the policy matches ${target}`, suggestion(target, names));

  // A pattern of the policy admits a slip as readily as a tool that has yet to be called.
  const hint = suggestion(target, names, slipEditsMax);
  const insisting = target.replace(/[_.:/-]*\*?$/, '*');
  if (!hint || target === insisting) return undefined;
  return `${nothingHalted(`No call of ${target} has been seen`, hint)} If not, halt "${insisting}".`;
}

/** With no target, the halt is for all of the tenant's agents. */
export function whyNoAgent(
  target: string | undefined,
  tenant: string,
  members: Member[],
): string | undefined {
  const named = members.filter(({ id }) => matchesAgent(target ?? null, id));
  if (named.some(({ isAgent }) => isAgent)) return undefined;
  if (!target)
    return `${nothingHalted(`The tenant ${tenant} has no agent`)} A halt holds only in its admin's own tenant.`;

  const agents = members.flatMap(({ id, isAgent }) => (isAgent ? id : []));
  const hint = suggestion(target, agents);
  return named.length > 0
    ? `${nothingHalted(`${target} names a person and no agent`, hint)} To stop a person's votes, disable them.`
    : nothingHalted(`No agent of the tenant ${tenant} matches ${target}`, hint);
}
