// What reviewers are shown of a call's parts.
import { type CallPart, type Evaluation, shorten } from '@secondkey/protocol';
import type { Part } from '@secondkey/shell';
import type { Variables } from './cel/environment.ts';
import type { Rule } from './policy.ts';

const partsShownMax = 40;
const pathsShownMax = 12;
const textLengthMax = 300;

const cut = (text: string) => shorten(text, textLengthMax).toWellFormed();

function shown(all: readonly string[]): string[] {
  const texts = [...new Set(all)];
  const more = texts.length - pathsShownMax;
  return [...texts.slice(0, pathsShownMax).map(cut), ...(more > 0 ? [`… and ${more} more`] : [])];
}

const shownPaths = (paths: readonly { text: string }[]) => shown(paths.map(({ text }) => text));

function shownPart({ text, runs, network, discards, doubt, ...part }: Part, rules: Rule[]): CallPart {
  return {
    text: cut(text),
    lists: shownPaths(part.lists),
    reads: shownPaths(part.reads),
    ...(part.finds.length > 0 && { finds: shownPaths(part.finds) }),
    writes: shownPaths(part.writes),
    deletes: shownPaths(part.deletes),
    runs,
    network,
    ...(part.remote && { remote: part.remote }),
    ...(part.target && { target: cut(part.target) }),
    ...(part.secret && { secret: true }),
    discards,
    ...(part.destroys && { destroys: true }),
    ...(part.kind && (runs || network || doubt) && { kind: cut(part.kind) }),
    ...(part.isSql && {
      sql: {
        name: part.name,
        tablesRead: shown(part.tablesRead),
        tablesWritten: shown(part.tablesWritten),
        columnsRead: shownPaths(part.columnsRead),
        columnsWritten: shownPaths(part.columnsWritten),
        functions: shown(part.functions),
        lacksWhere: part.lacksWhere,
      },
    }),
    doubt: doubt ? cut(doubt) : null,
    rules: rules.map(({ id }) => id),
  };
}

/** A part is the reason for a rule if the rule would match that part alone. Those for the verdict are kept first. */
export function analysisOf(
  parts: readonly Part[],
  matched: readonly Rule[],
  verdict: Evaluation['verdict'],
  variables: Variables<unknown>,
): Evaluation['analysis'] {
  const objecting = matched.filter((rule) => rule.readsParts && rule.verdict !== 'allow');
  const judged = parts.map((part) => {
    const rules = objecting.filter(({ when }) => {
      const alone = parts.length > 1 ? when?.({ ...variables, parts: [part] }) : undefined;
      return !alone || ('value' in alone && alone.value);
    });
    return { part, rules, isReason: rules.some((rule) => rule.verdict === verdict) };
  });
  const kept = new Set(
    judged.toSorted((a, b) => Number(b.isReason) - Number(a.isReason)).slice(0, partsShownMax),
  );
  return {
    parts: judged.filter((each) => kept.has(each)).map(({ part, rules }) => shownPart(part, rules)),
    omitted: parts.length - kept.size,
  };
}
