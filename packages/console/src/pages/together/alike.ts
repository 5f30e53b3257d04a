// Which calls are alike, and which of those may be decided in one go.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Action, CallPart, JsonObject } from '@secondkey/protocol';
import { needsPasskey } from '../../lib/action.ts';
import { isWholeCount, previewsIn } from '../../lib/preview.ts';

export const digestOf = (value: unknown) =>
  bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, 32);

const valuesNamed = (args: JsonObject, name: RegExp) =>
  Object.keys(args)
    .filter((key) => name.test(key))
    .sort()
    .map((key) => args[key]);

/** Each program with its options and plain words, for a command that the gate gave no kind. Paths and numbers may differ. */
const wordsOf = (command: string) =>
  command.split(/[;&|\n`()]+/).map((simple) =>
    simple
      .trim()
      .split(/\s+/)
      .filter((word, index) => index === 0 || /^[-+<>]|^[^\d/.]+$/.test(word)),
  );

function kindOf(part: CallPart, isCommand: boolean): unknown {
  const { sql, text, kind, runs, network, remote, target, secret, discards, destroys, doubt, rules } = part;
  if (sql) return [sql.name, sql.tablesWritten, sql.tablesRead, sql.columnsWritten, sql.functions];
  const paths = [part.reads, part.writes, part.deletes];
  const isPlain = !runs && !network && !discards && doubt === null;
  // The operands of a plain command on files are those files.
  const isOnFiles = isPlain && paths.some(({ length }) => length > 0);
  const words = wordsOf(text)
    .flat()
    .filter((word, index) => !isOnFiles || (isCommand && (index === 0 || word.startsWith('-'))));
  const effects = [runs, network, remote, target, secret, discards, destroys, doubt !== null];
  return [kind ?? words, effects, paths.map(({ length }) => length > 0), rules];
}

/** The same for calls of one agent and tool that do the same kind of thing, and that the same rules ask about. */
export function groupOf({ agent, tool, asks, args, analysis }: Action): string {
  const commands = valuesNamed(args, /^(command|cmd|argv|script|sql|statement)$/i).map((each) =>
    [each].flat().join(' '),
  );
  const kinds = analysis?.parts.length
    ? analysis.parts.map((part) => kindOf(part, commands.length > 0))
    : commands.map(wordsOf);
  const verbs = valuesNamed(args, /^(method|action|operation|op|verb)$/i);
  return [agent, tool, digestOf([asks.map(({ rule }) => rule).sort(), kinds, verbs])].join(' ');
}

/** What there is to read or do on its own page that a row has no place for. */
export function whySingly(action: Action): string | undefined {
  const { irreversible, moved, markedBy, edit, undoes, facts, analysis } = action;
  if (irreversible !== null) return 'It cannot be undone';
  if (moved) return 'Its facts moved after a review';
  if (markedBy) return 'Earlier calls left marks on its run';
  if (needsPasskey(action)) return 'It needs a passkey';
  if (edit) return 'It was edited';
  if (undoes) return 'It is a rollback';
  if (!previewsIn(facts).every(isWholeCount)) return 'Its count of rows is not the whole story';
  if (analysis?.omitted) return 'It has too many parts';
  if (analysis?.parts.some(({ sql }) => sql?.lacksWhere)) return 'It has no WHERE';
  if (analysis?.parts.some(({ sql, doubt }) => sql && doubt !== null)) return 'Its SQL is not understood';
  return undefined;
}
