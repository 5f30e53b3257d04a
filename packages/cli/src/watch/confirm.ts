import type { Action } from '@secondkey/protocol';
import type { Api } from '../api.ts';
import { earlierCalls } from '../client/earlier.ts';
import { CliError, exitCodes } from '../errors.ts';
import { describeRequest } from '../terminal/action.ts';
import { Keyboard } from './keyboard.ts';
import { showWhole } from './pager.ts';

/** An id says nothing of a call, and a list shows only its start. So a person at a terminal reads it first. */
export async function confirm(api: Api, action: Action, question: string): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return;
  const request = describeRequest(action, await earlierCalls(api, action));
  const keyboard = new Keyboard();
  try {
    const hasLeft = await showWhole(keyboard, [...request, ''], 's stops', keyboard.closed);
    const answer = hasLeft ? '' : await keyboard.askOnceRead(`${question} y or n: `, keyboard.closed);
    if (answer?.trim().toLowerCase() !== 'y') throw new CliError('No vote was cast.', exitCodes.refused);
  } finally {
    keyboard.close();
  }
}
