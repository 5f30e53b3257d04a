// What a hook is asked to look at before it proposes a call.
import { type Look, lookLimits, type Search, sha256 } from '@secondkey/protocol';
import { isRoutine } from './own-code.ts';
import { accesses, type Part } from './part.ts';
import { globsAt, type Path, type Site } from './path.ts';
import { joined, searchOf } from './search.ts';
import { hasMarks } from './word.ts';

export function lookFor(parts: readonly Part[], site: Site, secrets: string[], samples: string[]): Look {
  const paths = new Set<string>();
  const searches = new Map<string, Search>();
  for (const part of parts) {
    for (const access of accesses) {
      for (const path of part[access]) {
        const names = path.spelling ?? [];
        const first = names.findIndex(hasMarks);
        if (names.length > 0) paths.add(joined(first < 0 ? names : names.slice(0, first)));
        const search = searches.size < lookLimits.searches && searchOf(path, access);
        if (search) searches.set(search.id, search);
      }
    }
  }
  const authors = new Set(parts.filter(({ content }) => content !== undefined && isRoutine(content)));
  return {
    secrets: globsAt(secrets, site),
    samples: globsAt(samples, site),
    paths: [...paths],
    searches: [...searches.values()],
    scripts: scriptsIn(parts, authors),
    made: [...authors]
      .flatMap(({ content = '', writes }) =>
        writes.filter(isPlain).map(({ text }) => ({ path: text, content })),
      )
      .slice(0, lookLimits.searches)
      .map(({ path, content }) => ({ path, sha256: sha256(content) })),
  };
}

const isPlain = ({ spelling }: Path) => spelling?.every((name) => name !== '..' && !hasMarks(name)) ?? false;

/** Leaves out a file that another part of the call may change in any other way than by writing it whole. */
function scriptsIn(parts: readonly Part[], authors: Set<Part>): Look['scripts'] {
  const read = parts.flatMap(({ runs, reads }, at) =>
    runs ? reads.filter(isPlain).map(({ text }) => ({ text, at })) : [],
  );
  // By the last part that runs it, before which the most may have changed.
  const lastRun = new Map(read.map(({ text, at }) => [text, at]));
  return [...lastRun].slice(0, lookLimits.scripts).flatMap(([script, at]) => {
    const changers = parts.filter(
      ({ name, writes }, index) =>
        name !== 'chmod' && writes.some((path) => path.mayBe(script) || (index < at && path.holds(script))),
    );
    const isWhole = changers.every((part) => authors.has(part));
    return isWhole ? { path: script, isMade: changers.length > 0 } : [];
  });
}
