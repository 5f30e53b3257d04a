// A path may hold wildcards of its own, so it can match a glob for certain, or only possibly.
import { hasMarks, isDeep, mark } from './word.ts';

type Tokens = ArrayLike<string>;
type IsRun = (token: string) => boolean;

const isStar: IsRun = (character) => character === mark.any || character === mark.anyHidden;
const never: IsRun = () => false;

/** Whether two sequences can be laid over each other, where a run takes any number of the other's tokens. */
function align(
  own: Tokens,
  glob: Tokens,
  isOwnRun: IsRun,
  isRun: IsRun,
  meets: (own: string, glob: string) => boolean,
) {
  let reached = [true];
  for (let index = 0; ; index++) {
    const next: boolean[] = [];
    const token = own[index];
    const stretches = token !== undefined && isOwnRun(token);
    for (let at = 0; at < reached.length; at++) {
      if (!reached[at]) continue;
      const other = glob[at];
      const isOpen = other !== undefined && isRun(other);
      const fits = token !== undefined && other !== undefined && meets(token, other);
      if (isOpen || (stretches && fits)) reached[at + 1] = true;
      if (stretches || (isOpen && fits)) next[at] = true;
      else if (fits) next[at + 1] = true;
    }
    if (token === undefined || next.length === 0) return token === undefined && reached[glob.length] === true;
    reached = next;
  }
}

const areLiteral = (own: string, glob: string) => !hasMarks(glob) && !hasMarks(own);

const isMark = (code: number) => code >= 0xfdd0 && code <= 0xfdd8;

/** Whether two names differ before the first wildcard of either, or after the last. Most pairs do. */
function differAtAnEnd(own: string, glob: string): boolean {
  const length = Math.min(own.length, glob.length);
  const differ = (ownStart: number, globStart: number, step: number) => {
    for (let count = 0; count < length; count++) {
      const one = own.charCodeAt(ownStart + count * step);
      const other = glob.charCodeAt(globStart + count * step);
      if (isMark(one) || isMark(other)) return false;
      if (one !== other) return true;
    }
    return false;
  };
  return differ(0, 0, 1) || differ(own.length - 1, glob.length - 1, -1);
}

export function mayMatchName(own: string, glob: string): boolean {
  if (differAtAnEnd(own, glob)) return false;
  if (areLiteral(own, glob)) return own === glob;
  const skipsHidden = [mark.any, mark.one, mark.deep].some((each) => own.startsWith(each));
  if (skipsHidden && glob.startsWith('.')) return false;
  return (
    isDeep(own) ||
    isDeep(glob) ||
    align(own, glob, isStar, isStar, (a, b) => a === b || isMark(a.charCodeAt(0)) || isMark(b.charCodeAt(0)))
  );
}

function matchesName(own: string, glob: string): boolean {
  if (differAtAnEnd(own, glob)) return false;
  if (areLiteral(own, glob)) return own === glob;
  if (isDeep(own) || isDeep(glob)) return isDeep(glob);
  return align(own, glob, never, isStar, (a, b) => a === b || isStar(b) || (b === mark.one && !isStar(a)));
}

/** Whether some file that the path can stand for matches. */
export const mayMatch = (own: Tokens, glob: Tokens) => align(own, glob, isDeep, isDeep, mayMatchName);

/** Whether every one does. */
export const matches = (own: Tokens, glob: Tokens) => align(own, glob, never, isDeep, matchesName);
