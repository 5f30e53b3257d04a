import canonicalize from 'canonicalize';
import { isSafeNumber } from 'lossless-json';
import { limits } from './limits.ts';

export type JsonObject = Record<string, unknown>;

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined if the text is not JSON. What a caller asks for goes through `parseJson`, which is stricter. */
export function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text is not JSON, or it would not mean the same to every reader. The message says what to do. */
export class JsonError extends Error {
  override name = 'JsonError';
}

/** RFC 8785. */
export function canonicalJson(value: unknown): string {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError('undefined has no JSON form');
  return text;
}

/** JSON that no code page can change, for evidence that must come back exactly as it was signed. */
export function asciiJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[^\n -~]/g, escapeUnit);
}

export const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Parses outside JSON, refusing whatever `JSON.parse` would silently change or a later reader would. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new JsonError('This is not valid JSON. Check that it is complete.', { cause });
  }
  checkTokens(text);
  return value;
}

// Only ever run on valid JSON: a string with the colon that makes it a key, a number, or a bracket.
const token = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[{[\]}]/g;

function checkTokens(text: string): void {
  const open: Set<string>[] = [];
  for (const [whole, literal, colon, number] of text.matchAll(token)) {
    if (literal !== undefined) {
      const string = literal.includes('\\') ? (JSON.parse(literal) as string) : literal.slice(1, -1);
      checkString(string);
      if (colon !== undefined) addKey(open.at(-1), string);
    } else if (number !== undefined) {
      checkNumber(number);
    } else if (whole === '}' || whole === ']') {
      open.pop();
    } else if (open.push(new Set()) > limits.nestingMax) {
      throw new JsonError(`The JSON nests deeper than ${limits.nestingMax} levels. Flatten it.`);
    }
  }
}

function checkString(string: string): void {
  if (!string.isWellFormed()) {
    throw new JsonError('A string holds a lone surrogate. Cut text between characters, not inside one.');
  }
  if (string.includes('\0')) throw new JsonError('A string holds U+0000. Send binary data as base64.');
}

function addKey(keys: Set<string> | undefined, key: string): void {
  if (key === '__proto__') throw new JsonError('The key "__proto__" is not allowed. Rename it.');
  if (keys?.has(key)) {
    throw new JsonError(`The key ${JSON.stringify(key.slice(0, 64))} is a duplicate. Send each key once.`);
  }
  keys?.add(key);
}

function checkNumber(literal: string): void {
  if (Math.abs(Number(literal)) <= Number.MAX_SAFE_INTEGER && isSafeNumber(literal)) return;
  throw new JsonError(
    `The number ${literal.slice(0, 64)} is past 2^53 or has more digits than a double keeps. Send it as a string.`,
  );
}
