import { shorten, showHidden } from '@secondkey/protocol';
import { ConfigError } from '@secondkey/runtime';

const causeLengthMax = 600;

/** A policy file that cannot be used. The message reads `file:line: cause`. */
export class PolicyError extends ConfigError {
  override name = 'PolicyError';
  readonly file: string;
  /** Null when the fault lies with the file as a whole. */
  readonly line: number | null;

  constructor(file: string, line: number | null, cause: string) {
    super(`${file}${line === null ? '' : `:${line}`}: ${showHidden(shorten(cause, causeLengthMax))}`);
    this.file = file;
    this.line = line;
  }
}

export type Path = readonly PropertyKey[];

/** Where a value stands in the file, so that whoever finds fault with it can name the line. */
export interface Place {
  at(...path: Path): Place;
  error(cause: string): PolicyError;
}

export function placeIn(file: string, lineOf: (path: Path) => number, path: Path = []): Place {
  return {
    at: (...more) => placeIn(file, lineOf, [...path, ...more]),
    error: (cause) =>
      new PolicyError(file, lineOf(path), path.length > 0 ? `${path.join('.')}: ${cause}` : cause),
  };
}
