import { shorten, showHidden } from '@secondkey/protocol';
import { ConfigError } from '../variables.ts';
import { atOnce, type Steps } from './steps.ts';

const causeLengthMax = 600;
/** Explaining a fault can mean reading every name in the file. */
export const faultsMax = 100;

/** A file of settings that cannot be used. The message reads `file:line: cause`. */
export class FileError extends ConfigError {
  override name = 'FileError';
  readonly file: string;
  /** Null when the fault lies with the file as a whole. */
  readonly line: number | null;
  /** The message without the file and line. */
  readonly problem: string;
  /** The other faults that were found along with this one. */
  others: FileError[] = [];

  constructor(file: string, line: number | null, cause: string) {
    const problem = showHidden(shorten(cause, causeLengthMax));
    super(`${file}${line === null ? '' : `:${line}`}: ${problem}`);
    this.problem = problem;
    this.file = file;
    this.line = line;
  }
}

/** Throws the first of these in the file, if there is any, with the rest as its `others`. */
export function throwAll(errors: readonly FileError[]): void {
  const [first, ...others] = errors
    .flatMap((error) => [error, ...error.others.splice(0)])
    .toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (first) throw Object.assign(first, { others });
}

/** Like `map`, but goes on past an item's fault, so that the author hears of them all at once. */
export const mapAll = <Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
) => atOnce(mapInSteps(items, convert));

export function* mapInSteps<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Result,
): Steps<Result[]> {
  const results: Result[] = [];
  const errors: FileError[] = [];
  let faults = 0;
  for (const [index, item] of items.entries()) {
    try {
      results.push(convert(item, index));
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      errors.push(error);
      if ((faults += 1 + error.others.length) >= faultsMax) break;
    }
    yield;
  }
  throwAll(errors);
  return results;
}

export type Path = readonly PropertyKey[];

/** Where a value stands in the file, so that whoever finds fault with it can name the line. */
export interface Place {
  at(...path: Path): Place;
  line(): number;
  error(cause: string): FileError;
}

export function placeIn(file: string, lineOf: (path: Path) => number, path: Path = []): Place {
  return {
    at: (...more) => placeIn(file, lineOf, [...path, ...more]),
    line: () => lineOf(path),
    error: (cause) =>
      new FileError(file, lineOf(path), path.length > 0 ? `${path.join('.')}: ${cause}` : cause),
  };
}
