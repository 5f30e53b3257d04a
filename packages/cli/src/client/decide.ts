import { Action, explainIssues, hashPayload, Payload } from '@secondkey/protocol';
import { z } from 'zod';
import { apiFromEnv } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';
import type { Commented } from '../options.ts';
import { print, table } from '../terminal/text.ts';
import { readObject } from './json-input.ts';

const Listed = z.object({ items: z.array(Payload).min(1, 'lists no action') });

const Answer = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      action: Action.optional(),
      problem: z.looseObject({ detail: z.string() }).optional(),
    }),
  ),
});

/** Each hash is worked out from the file, so a vote counts only for the arguments that the person had before them. */
export async function decide(
  decision: string,
  file: string,
  { comment, ...format }: Commented,
): Promise<void> {
  const listed = Listed.safeParse(readObject(file, `@${file}`));
  if (!listed.success)
    throw new CliError(`${file} is not what "actions list --json" prints: ${explainIssues(listed.error)}`);
  const votes = listed.data.items.map((payload) => ({
    id: payload.id,
    decision,
    payloadHash: hashPayload(payload),
    comment,
  }));
  const answer = await apiFromEnv().post('/v1/votes', Answer, { body: { votes } });
  print(format, answer, ({ items }) =>
    table(items.map(({ id, action, problem }) => [id, action?.status ?? `refused: ${problem?.detail}`])),
  );
  if (answer.items.some(({ problem }) => problem)) process.exitCode = exitCodes.refused;
}
