import { parseJson } from '@secondkey/protocol';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { type Path, type Place, placeIn, FileError } from './place.ts';

const aliasesMax = 10_000;

const leadingBang = 'YAML reads a leading ! as a tag: put the whole value in quotes';
const needsQuotes =
  'check the indentation, and put quotes around a value that holds ": " or starts with a quote or a bracket';
const advice: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: needsQuotes,
  DUPLICATE_KEY: 'duplicate key: it is already set above',
  MULTIPLE_DOCS: 'a second YAML document starts here, and the file must hold one',
  TAG_RESOLVE_FAILED: leadingBang,
  UNEXPECTED_TOKEN: needsQuotes,
};

/** The JSON value that a YAML text spells, and the means to name a line in it. `adjust` sees each number, under its keys. */
export function parseYaml(
  text: string,
  file: string,
  adjust?: (number: number, keys: string[]) => number,
): { value: unknown; place: Place } {
  // The parser takes a lone CR for text, so a comment would swallow the line after it.
  const source = text.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;

  const [fault] = [...document.warnings, ...document.errors].toSorted((a, b) => a.pos[0] - b.pos[0]);
  if (fault) {
    const line = lineAt(fault.pos[0]);
    throw new FileError(file, line, explain(fault, source.split('\n')[line - 1]));
  }

  const anchors = new Set<string>();
  visit(document, {
    Node(_key, node, ancestors) {
      if (adjust && isScalar(node) && typeof node.value === 'number')
        node.value = adjust(
          node.value,
          ancestors.filter(isPair).map(({ key }) => String(key)),
        );
      const problem = nodeProblem(node, anchors);
      if (problem) throw new FileError(file, lineAt(node.range?.[0] ?? 0), problem);
      if (node.anchor) anchors.add(node.anchor);
    },
  });
  return { value: toJson(document, file), place: placeIn(file, (path) => lineAt(offsetOf(document, path))) };
}

function explain({ code, message }: YAMLError, line = ''): string {
  if (line.includes('\u00a0')) return `${message}. The line holds a no-break space: use a plain one`;
  return advice[code] ?? message;
}

function nodeProblem(node: Node, anchors: ReadonlySet<string>): string | undefined {
  // Both are valid YAML that drops an operator: `! has(x)` would be read as `has(x)`.
  if (node.tag === '!') return leadingBang;
  if (node.anchor?.startsWith('&')) return 'YAML reads a leading && as an anchor: remove it';
  if (isAlias(node) && !anchors.has(node.source)) return `no anchor &${node.source} is set above`;
  // In `{ amount: 1,200 }`, YAML sees the number 1 and a key 200.
  const bare = isMap(node) && node.flow ? node.items.find(({ value }) => value === null) : undefined;
  if (bare)
    return `"${String(bare.key)}" has no value. Inside { }, a comma ends a value unless it is in quotes`;
  if (isScalar(node) && typeof node.value === 'number' && /^[-+]?0\d/.test(node.source ?? '')) {
    return `YAML reads ${node.source} as ${node.value}: put it in quotes, or drop the leading zero`;
  }
  if (
    isScalar(node) &&
    typeof node.value === 'number' &&
    !(Math.abs(node.value) <= Number.MAX_SAFE_INTEGER)
  ) {
    return `${node.source} is not a number between -2^53 and 2^53`;
  }
  return undefined;
}

/** YAML can say more than JSON can, such as a value that holds itself. */
function toJson(document: Document, file: string): unknown {
  try {
    return parseJson(JSON.stringify(document.toJS({ maxAliasCount: aliasesMax })));
  } catch (error) {
    throw new FileError(file, null, (error as Error).message);
  }
}

/** Where the key or item at `path` starts or, if there is none, the nearest one that holds it. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
