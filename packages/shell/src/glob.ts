// A path may hold wildcards of its own, so it can match a glob for certain, or only possibly.
import { hasMarks, mark } from './word.ts';

type Tokens = ArrayLike<string>;
type IsRun = (token: string) => boolean;

const isDeep: IsRun = (name) => name === mark.deep || name === mark.deepHidden;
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

export function mayMatchName(own: string, glob: string): boolean {
  if (areLiteral(own, glob)) return own === glob;
  const skipsHidden = [mark.any, mark.one, mark.deep].some((each) => own.startsWith(each));
  if (skipsHidden && glob.startsWith('.')) return false;
  return (
    isDeep(own) || isDeep(glob) || align(own, glob, isStar, isStar, (a, b) => a === b || !areLiteral(a, b))
  );
}

function matchesName(own: string, glob: string): boolean {
  if (areLiteral(own, glob)) return own === glob;
  if (isDeep(own) || isDeep(glob)) return isDeep(glob);
  return align(own, glob, never, isStar, (a, b) => a === b || isStar(b) || (b === mark.one && !isStar(a)));
}

/** Whether some file that the path can stand for matches. */
export const mayMatch = (own: Tokens, glob: Tokens) => align(own, glob, isDeep, isDeep, mayMatchName);

/** Whether every one does. */
export const matches = (own: Tokens, glob: Tokens) => align(own, glob, never, isDeep, matchesName);
