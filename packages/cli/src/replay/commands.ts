import { FileError, readText } from '@secondkey/config/files';
import { Context, explainIssues } from '@secondkey/protocol';
import { z } from 'zod';

const fileMiBMax = 256;

const Line = Context.pick({ workspace: true, cwd: true })
  .extend({
    run: z.union([z.string().min(1), z.number()], 'expected the name of a session').transform(String),
    command: z.string(),
  })
  .strip();
export type Line = z.infer<typeof Line> & { line: number };

/** The commands of each session, in order. */
export function readSessions(file: string): Line[][] {
  const sessions = new Map<string, Line[]>();
  for (const [index, text] of readText(file, 'the commands', fileMiBMax)
    .split(/\r\n?|\n/)
    .entries()) {
    if (text.trim() === '') continue;
    const line = {
      ...parseLine(text.trim(), (cause) => new FileError(file, index + 1, cause)),
      line: index + 1,
    };
    const session = sessions.get(line.run) ?? [];
    sessions.set(line.run, session);
    session.push(line);
  }
  if (sessions.size === 0) throw new FileError(file, null, 'it holds no commands');
  return [...sessions.values()];
}

function parseLine(text: string, fault: (cause: string) => Error) {
  try {
    return Line.parse(JSON.parse(text));
  } catch (error) {
    throw fault(error instanceof z.ZodError ? explainIssues(error) : 'expected one JSON object on each line');
  }
}
