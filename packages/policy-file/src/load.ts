import { readFileSync, statSync } from 'node:fs';
import { parseJson, sha256 } from '@secondkey/protocol';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { compileTools, type Policy } from './compile.ts';
import { checkFormat } from './format.ts';
import { type Path, placeIn, PolicyError } from './place.ts';

const fileBytesMax = 1024 * 1024;
const aliasesMax = 10_000;

const yamlAdvice: Record<string, string> = {
  DUPLICATE_KEY: 'duplicate key: it is already set above',
  MULTIPLE_DOCS: 'a second YAML document starts here, and a policy is one',
  TAG_RESOLVE_FAILED: 'YAML reads a leading ! as a tag: put the whole value in quotes',
};

export function loadPolicy(file: string): Policy {
  return parsePolicy(readPolicyText(file), file);
}

/** Keeps a byte order mark, so that the text's hash is the file's. */
export function readPolicyText(file: string): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > fileBytesMax) throw new Error('it is larger than 1 MiB');
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    throw new PolicyError(file, null, `cannot read the policy: ${(error as Error).message}`);
  }
}

/** `file` only names the text in errors. */
export function parsePolicy(text: string, file: string): Policy {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, stringKeys: true });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;

  const fault = document.errors[0] ?? document.warnings[0];
  if (fault) throw new PolicyError(file, lineAt(fault.pos[0]), yamlAdvice[fault.code] ?? fault.message);

  const place = placeIn(file, (path) => lineAt(offsetOf(document, path)));
  if (!isMap(document.contents)) throw place.error('expected a policy, with the keys version and tools');
  const entry = checkFormat(toJson(document, file), place);
  return { version: sha256(text), text, tools: compileTools(entry, place) };
}

/** YAML can say more than JSON can, such as a value that holds itself. */
function toJson(document: Document, file: string): unknown {
  try {
    return parseJson(JSON.stringify(document.toJS({ maxAliasCount: aliasesMax })));
  } catch (error) {
    throw new PolicyError(file, null, (error as Error).message);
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
