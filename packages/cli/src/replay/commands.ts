import { FileError, readText } from '@secondkey/config/files';
import { Context, explainIssues } from '@secondkey/protocol';
import { z } from 'zod';
import type { Recorded, Recording } from './recorded.ts';

const fileMiBMax = 256;

const Line = Context.pick({ workspace: true, cwd: true })
  .extend({
    run: z.union([z.string().min(1), z.number()], 'expected the name of a session').transform(String),
    command: z.string(),
  })
  .strip();

/** The commands of a file with one on each line, in its order. They have no times, so all are taken to be made now. */
export function readCommands(file: string, otherwise: string): Recording {
  const at = Date.now();
  const calls = readText(file, 'the commands', fileMiBMax)
    .split(/\r\n?|\n/)
    .flatMap((text, index): Recorded[] => {
      if (text.trim() === '') return [];
      const line = index + 1;
      const given = parseLine(text.trim(), (cause) => new FileError(file, line, cause));
      const { run: session, command, workspace = otherwise, cwd = workspace } = given;
      const call = { use: `${line}`, tool: 'Bash', args: { command } };
      return [{ ...call, host: 'claude', session, workspace, cwd, at, file, line }];
    });
  if (calls.length === 0) throw new FileError(file, null, 'it holds no commands');
  return { calls, skipped: [] };
}

function parseLine(text: string, fault: (cause: string) => Error) {
  try {
    return Line.parse(JSON.parse(text));
  } catch (error) {
    throw fault(error instanceof z.ZodError ? explainIssues(error) : 'expected one JSON object on each line');
  }
}
