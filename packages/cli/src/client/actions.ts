import {
  Action,
  type Decision,
  hasContent,
  hashPayload,
  IdempotencyKey,
  randomHex,
} from '@secondkey/protocol';
import { type Api, apiFromEnv, pageOf, route } from '../api.ts';
import { CliError, exitCodes } from '../errors.ts';
import type { Commented } from '../options.ts';
import { describeAction, listActions } from '../terminal/action.ts';
import { type Format, print } from '../terminal/text.ts';
import { confirm } from '../watch/confirm.ts';
import { earlierCalls } from './earlier.ts';
import { applySettings, readObject } from './json-input.ts';

/** How long `propose` waits for the verdict, unless it is told to wait for the end. */
const verdictWaitSeconds = 10;
/** How long a vote waits to see whether its call is asked again. */
const claimWaitSeconds = 3;

interface ListOptions extends Format {
  status?: string[];
  tool?: string;
  from?: string;
  to?: string;
  decidedBy?: string;
  agent?: string;
  runId?: string;
  observed?: string;
  order?: 'marks';
  search?: string;
  mine?: boolean;
  limit: number;
  cursor?: string;
}

interface ShowOptions extends Format {
  wait?: number;
}

export interface ProposeOptions extends ShowOptions {
  args: string;
  context: string;
  key?: string;
}

interface VoteOptions extends ShowOptions, Commented {
  hash?: string;
  remember?: boolean;
  emergency?: boolean;
  args?: string;
  set?: string[];
}

export async function list(options: ListOptions): Promise<void> {
  const { json, status, search: q, mine, ...filters } = options;
  const query = { ...filters, q, status: status?.join(','), awaiting: mine ? 'me' : undefined };
  const page = await apiFromEnv().get('/v1/actions', pageOf(Action), { query });
  print({ json }, page, ({ items, nextCursor }) => [
    ...listActions(items),
    ...(nextCursor ? ['', `There are more. Add --cursor ${encodeURIComponent(nextCursor)}`] : []),
  ]);
}

export async function show(id: string, options: ShowOptions): Promise<void> {
  const api = apiFromEnv();
  const action = await fetchAction(api, id, options.wait);
  const earlier = options.json ? [] : await earlierCalls(api, action);
  print(options, action, () => describeAction(action, earlier));
}

export async function listRun(id: string, options: ListOptions): Promise<void> {
  const { agent, context } = await fetchAction(apiFromEnv(), id);
  if (!context.runId) throw new CliError(`${id} names no run, or has been erased.`, exitCodes.refused);
  await list({ ...options, agent, runId: context.runId, order: 'marks' });
}

export async function propose(tool: string, options: ProposeOptions): Promise<void> {
  const { key = randomHex(), wait } = options;
  if (!IdempotencyKey.safeParse(key).success)
    throw new CliError('--key: use 1 to 255 printable ASCII characters.');
  const api = apiFromEnv();
  const body = {
    tool,
    args: readObject('--args', options.args),
    context: readObject('--context', options.context),
  };
  const query = wait === undefined ? { wait: verdictWaitSeconds, until: 'pending' } : { wait };
  const action = await api
    .post('/v1/actions', Action, { query, body, headers: { 'idempotency-key': key } })
    .catch((error: CliError) => {
      if (error.exitCode !== exitCodes.unable) throw error;
      throw new CliError(`${error.message}\nTo try again without making a second action, pass --key ${key}`);
    });
  print(options, action, describeAction);
}

export async function vote(decision: Decision, id: string, options: VoteOptions): Promise<void> {
  const api = apiFromEnv();
  const action = await fetchAction(api, id);
  const { payloadHash } = action;
  if (!hasContent(action))
    throw new CliError('This action has ended, and its content is gone.', exitCodes.refused);
  if (options.hash !== undefined && options.hash.toLowerCase() !== payloadHash) {
    throw new CliError(
      "--hash is not this action's hash, so no vote was cast. Read the action again.",
      exitCodes.refused,
    );
  }

  const args = decision === 'edit' ? editedArgs(action, options) : undefined;
  // Whoever names the hash has read the call.
  if (decision !== 'reject' && options.hash === undefined && action.status === 'pending')
    await confirm(
      api,
      { ...action, args: args ?? action.args },
      args ? 'Put this in its place?' : 'Approve it?',
    );
  const { comment, remember, emergency } = options;
  const body = { decision, payloadHash, comment, args, remember, emergency };
  const voted = await api.post(route`/v1/actions/${id}/votes`, Action, { body });
  const wait = options.wait ?? (!options.json && mayBeAskedAgainSoon(voted) ? claimWaitSeconds : 0);
  print(options, wait ? await fetchAction(api, voted.id, wait) : voted, describeAction);
}

/** The executor claims at once, and its facts or its run may have changed. An agent claims when it likes. */
const mayBeAskedAgainSoon = ({ status, runBy, facts, context }: Action) =>
  status === 'approved' && runBy === 'executor' && (Object.keys(facts).length > 0 || Boolean(context.runId));

async function act(id: string, verb: string, format: Format, body?: object): Promise<void> {
  print(format, await apiFromEnv().post(route`/v1/actions/${id}/${verb}`, Action, { body }), describeAction);
}

export const cancel = (id: string, { comment, ...format }: Commented) =>
  act(id, 'cancel', format, { comment });

export const undo = (id: string, format: Format) => act(id, 'undo', format);

export const resolve = (id: string, outcome: string, { comment, ...format }: Commented) =>
  act(id, 'resolution', format, { outcome, comment });

/** The hash is worked out here, so that the one a vote names is that of the arguments which were shown. */
async function fetchAction(api: Api, id: string, wait?: number): Promise<Action> {
  const action = await api.get(route`/v1/actions/${id}`, Action, { query: { wait } });
  const isGone = action.final && !hasContent(action);
  if (action.id === id && (isGone || hashPayload(action) === action.payloadHash)) return action;
  throw new CliError(
    `What the gate sent for ${id} does not match its id and hash. Do not trust it.`,
    exitCodes.refused,
  );
}

function editedArgs(action: Action, { args, set }: VoteOptions) {
  if (args !== undefined) return readObject('--args', args);
  if (set) return applySettings(action.args, set);
  throw new CliError('Say what to change, with --set NAME=VALUE or --args JSON.');
}
