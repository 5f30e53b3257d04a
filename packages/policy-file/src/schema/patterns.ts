import { RE2JS } from 're2js';

interface Pattern {
  test(text: string): boolean;
  /** Ajv tells patterns apart by this. */
  toString(): string;
  /** Whether a short text could keep it busy for hours. */
  backtracks: boolean;
}

/** In linear time where RE2 can say it. Lookarounds and backreferences need JavaScript's own engine. */
export function compilePattern(source: string): Pattern {
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(source));
    return { test: (text) => linear.test(text), toString: () => source, backtracks: false };
  } catch {
    const native = nativePattern(source);
    return { test: (text) => native.test(text), toString: () => source, backtracks: true };
  }
}

/** Python, Java and .NET spell a few things in their own way. */
const spellings: Record<string, string> = { '\\A': '^', '\\Z': '$', '\\z': '$', '(?P<': '(?<' };

function nativePattern(source: string): RegExp {
  const [, flags = '', rest = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source) ?? [];
  const body = rest.replace(/\\.|\(\?P</gs, (piece) => spellings[piece] ?? piece);
  // The lenient syntax takes \- and \_, but would read \p{Alpha} as plain letters.
  const mayBeLenient = !/\\[pPQhR]/.test(body.replaceAll('\\\\', ''));
  for (const mode of mayBeLenient ? ['u', ''] : ['u']) {
    try {
      return new RegExp(body, flags + mode);
    } catch {
      continue;
    }
  }
  throw new Error(`the pattern "${source}" is neither RE2 nor JavaScript syntax`);
}
