import { setTimeout as sleep } from 'node:timers/promises';
import { Action, hashPayload, type JsonObject, showHidden } from '@secondkey/protocol';
import { type Api, route } from '../api.ts';
import { earlierCalls } from '../client/earlier.ts';
import { applySettings } from '../client/json-input.ts';
import { CliError, exitCodes } from '../errors.ts';
import { describeRequest } from '../terminal/action.ts';
import type { Keyboard } from './keyboard.ts';
import { showWhole } from './pager.ts';

const pollMs = 500;

/** A bell, and a desktop notification in the terminals that know OSC 9. It holds nobody's text. */
const ring = '\u001B]9;A call is waiting for you\u0007\u0007';

type Ballot = { decision: string; remember?: true; comment?: string; args?: JsonObject };

/** Shows one action, and asks until it is decided, here or elsewhere. */
export async function review(
  api: Api,
  keyboard: Keyboard,
  action: Action,
  page: string,
): Promise<'over' | 'skipped'> {
  const { id, payloadHash } = action;
  if (hashPayload(action) !== payloadHash)
    throw new CliError(
      `What the gate sent for ${id} does not match its hash. Do not trust it.`,
      exitCodes.refused,
    );
  const earlier = await earlierCalls(api, action);
  if (process.stdout.isTTY) process.stdout.write(ring);

  const over = new AbortController();
  void endWhenDecided(api, id, over);
  try {
    let unread = ['', ...describeRequest(action, earlier), '', page];
    for (;;) {
      try {
        const left =
          unread.length > 0 && (await showWhole(keyboard, unread, 'n rejects, s skips', over.signal));
        if (!left) unread = [];
        const ballot = await ballotFor(
          left || (await askKey(keyboard, action, over.signal)),
          keyboard,
          action,
          over.signal,
        );
        if (!ballot) return over.signal.aborted ? 'over' : 'skipped';
        const voted = await api.post(route`/v1/actions/${id}/votes`, Action, {
          body: { ...ballot, payloadHash },
        });
        const vote = ballot.remember ? 'approve and remember' : ballot.decision;
        console.log(`Your vote counted: ${vote}. The call is ${voted.status}.`);
        return 'over';
      } catch (error) {
        if (!(error instanceof CliError)) throw error;
        console.log(showHidden(error.message));
      }
    }
  } finally {
    if (over.signal.aborted)
      console.log(`\nIt is ${String(over.signal.reason)}, and no longer waits for you.`);
    over.abort();
  }
}

async function endWhenDecided(api: Api, id: string, over: AbortController): Promise<void> {
  while (!over.signal.aborted) {
    await sleep(pollMs, undefined, { ref: false });
    const action = await api.get(route`/v1/actions/${id}`, Action).catch(() => undefined);
    if (action && action.status !== 'pending') over.abort(action.status);
  }
}

const mayRemember = ({ rememberable }: Action) => Boolean(rememberable?.length);

async function askKey(keyboard: Keyboard, action: Action, over: AbortSignal): Promise<string> {
  const choices = `y approve, ${mayRemember(action) ? 'a approve and remember, ' : ''}n reject, e edit, s skip`;
  return (await keyboard.askOnceRead(`${choices}: `, over))?.trim().toLowerCase() ?? 's';
}

async function ballotFor(
  key: string,
  keyboard: Keyboard,
  action: Action,
  over: AbortSignal,
): Promise<Ballot | undefined> {
  if (key === 's') return undefined;
  if (key === 'y') return { decision: 'approve' };
  if (key === 'a' && mayRemember(action)) return { decision: 'approve', remember: true };
  if (key === 'n') {
    const comment = await keyboard.ask('Why, for the agent (optional): ', over);
    return comment === undefined ? undefined : { decision: 'reject', comment: comment.trim() || undefined };
  }
  if (key !== 'e') throw new CliError('Type one of those letters, and Enter.');

  const { command } = action.args;
  const draft = typeof command === 'string' && showHidden(command) === command ? `command=${command}` : '';
  const setting = await keyboard.ask('NAME=VALUE: ', over, draft);
  return setting === undefined
    ? undefined
    : { decision: 'edit', args: applySettings(action.args, [setting]) };
}
