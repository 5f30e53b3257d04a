// Changes to settings that are the user's own, made so that they can be taken back.
import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, type JsonObject } from '@secondkey/protocol';

/** Sets a value, removes it if `to` is undefined, or adds to a list. */
export type Change = { path: string[]; to: unknown } | { path: string[]; add: unknown[] };

export type Undo = { path: string[]; to?: unknown; from?: unknown } | { path: string[]; added: unknown[] };

export const valueAt = (tree: unknown, path: string[]): unknown =>
  path.reduce((value, key) => (isJsonObject(value) ? value[key] : undefined), tree);

export const listAt = (tree: JsonObject, path: string[]): unknown[] => [valueAt(tree, path) ?? []].flat();

/** Whatever is left empty by a removal goes too. */
function withValue(tree: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const { [key]: old, ...others } = isJsonObject(tree) ? tree : {};
  const next = withValue(old, rest, value);
  if (next !== undefined) return { ...(isJsonObject(tree) && tree), [key]: next };
  if (old === undefined) return tree;
  return Object.keys(others).length > 0 ? others : undefined;
}

const put = (tree: JsonObject, path: string[], value: unknown) =>
  (withValue(tree, path, value) ?? {}) as JsonObject;

const without = (items: unknown[], others: unknown[]) =>
  items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));

export function applyChanges(before: JsonObject, changes: Change[]): { settings: JsonObject; undo: Undo[] } {
  let settings = before;
  const undo = changes.map(({ path, ...change }): Undo => {
    if ('to' in change) {
      const from = valueAt(settings, path);
      settings = put(settings, path, change.to);
      return { path, to: change.to, from };
    }
    const own = listAt(settings, path);
    const added = without(change.add, own);
    if (added.length > 0) settings = put(settings, path, [...own, ...added]);
    return { path, added };
  });
  return { settings, undo };
}

/** What the user has changed or added since then stays. */
export function undoChanges(settings: JsonObject, undo: Undo[]): JsonObject {
  return undo.reduceRight((tree, { path, ...step }) => {
    if (!('added' in step))
      return isDeepStrictEqual(valueAt(tree, path), step.to) ? put(tree, path, step.from) : tree;
    const left = without(listAt(tree, path), step.added);
    return step.added.length > 0 ? put(tree, path, left.length > 0 ? left : undefined) : tree;
  }, settings);
}

export interface Edit {
  path: (string | number)[];
  value: unknown;
}

/** The smallest edits that turn one into the other, so that the rest of a file stays as it is written. */
export function editsBetween(before: unknown, after: unknown, path: string[] = []): Edit[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isJsonObject(before) || !isJsonObject(after)) return [{ path, value: after }];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    editsBetween(before[key], after[key], [...path, key]),
  );
}
