import { randomUUID } from 'node:crypto';
import type { Before, HookAnswer, Host } from '@secondkey/hosts';
import type { Action } from '@secondkey/protocol';
import { type Call, isClaimable } from '../client.ts';
import { type Acquired, claimWhenSettled, verdictWaitMs } from '../gated-call.ts';
import { callKey } from '../key.ts';
import { type Outcome, outcomeOf, outcomeOfError } from '../outcome.ts';
import { countdown } from '../time.ts';
import { close, withdraw } from './after.ts';
import { confinementOf, underGuard } from './guard.ts';
import { changeSince, lookFor } from './look/ask.ts';
import { noteMade } from './look/index.ts';
import { fingerprint } from './notes.ts';
import type { AnswerOptions, Session } from './session.ts';

type Options = AnswerOptions & { host: Host<unknown> };

/** A host that has cancelled a hook soon kills it. */
const withdrawMs = 1000;

const askAgain =
  'To keep waiting, make the same call again with exactly the same input: that does not make a second request. ' +
  'Do not reach the same end by another way.';

const askWith = (args: Call['args']) =>
  `It did not run. Make the call again with exactly these arguments: ${JSON.stringify(args)}`;

const whyUnconfined =
  "The sandbox's guard would hide this observed command from the host's own rules, so it is proposed again as unconfined.";

const deny = (reason: string): HookAnswer => ({ decision: 'deny', reason });

/** Proposes the call, waits for it and claims it. */
export async function decide(session: Session, event: Before, options: Options): Promise<HookAnswer> {
  const { client, notes, signal } = session;
  const { host } = options;
  const timeLeft = countdown(options.waitMs);
  const { use = randomUUID() } = event;
  if (notes.read('claimed', use)) return deny('This call was already allowed once. Do not repeat it.');

  // A model that tries again makes a new use. It takes over the action that the same call left open, and stays
  // tied to that action, so that a replay cannot start another.
  const call = callOf(session, { ...event, args: host.opens?.(event) ?? event.args }, options);
  const look = await lookFor(session, call, options).catch(outcomeOfError);
  if (look && 'message' in look) return deny(look.message);
  const confinement = options.prober && confinementOf(event, notes, options.prober, call.context?.workspace);
  if (confinement) call.context = { ...call.context, confined: confinement.probe !== undefined };
  const print = fingerprint(call);
  const key = notes.add('key', use, notes.read('open', print) ?? callKey('claude', session.id, use));

  // A fresh nonce each time: the gate grants one, so the loser of a race is refused.
  const [nonce, askedAt] = [randomUUID(), performance.now()];
  const printWith = (args: Call['args']) => fingerprint(call.tool, args, event.cwd);
  const repeated = host.losesEdits && notes.read('edited', printWith(event.args));
  const proposal = repeated
    ? client.wait(repeated, { waitMs: 0, signal }).then(outcomeOf)
    : client
        .propose(call, { key, nonce, signal, waitMs: verdictWaitMs, until: 'pending' })
        .then(outcomeOf, outcomeOfError);
  const first = await proposal.catch((error: unknown) => {
    if (repeated) notes.remove('edited', printWith(event.args));
    // The proposal may have arrived.
    notes.add('open', print, key);
    throw error;
  });
  /** Whether the call was judged as confined, and its guard would take the host's own prompts away. */
  const cannotGuard = (action: Action) =>
    host.sandbox?.isBlindedByGuard &&
    confinement?.probe &&
    action.mode !== 'observe' &&
    !action.edit &&
    isLeftToHost(action);
  /** For the rest of the session too, so that its calls are not each proposed and counted twice. */
  const decideUnconfined = () => {
    notes.add('unconfined', '', true);
    close(notes, print);
    notes.remove('key', use);
    notes.add('key', use, callKey('claude', session.id, use, 'unconfined'));
    return decide(session, { ...event, use }, { ...options, waitMs: timeLeft() });
  };
  if (first.action && first.status === 'pending' && cannotGuard(first.action)) {
    await client.cancel(first.action.id, { comment: whyUnconfined, signal });
    return decideUnconfined();
  }

  const request = first.action && { id: first.action.id, call: print };
  let hasWaited = first.status === 'pending';
  /** Noted before a wait, since the host may kill this process during it. */
  const noteAsked = () => {
    notes.add('open', print, key);
    if (options.defer || !request) return;
    notes.add('asked', print, request);
    notes.add('awaited', use, request);
  };
  if (hasWaited) {
    noteAsked();
    if (options.defer) return { decision: 'defer' };
  }

  let outcome: Acquired = { ...first, granted: false };
  try {
    let { action } = first;
    if (action && host.losesEdits && !repeated && isOpen(first) && !('grant' in action)) {
      if (!isClaimable(action)) action = await client.wait(action.id, { waitMs: timeLeft(), signal });
      if (action.edit && isClaimable(action)) {
        notes.remove('edited', printWith(action.args));
        notes.add('edited', printWith(action.args), action.id);
        close(notes, print);
        return deny(`A reviewer changed the call, and approved it so. ${askWith(action.args)}`);
      }
    }
    if (action && (isOpen(first) || 'grant' in action)) {
      const isReady = 'grant' in action || isClaimable(action);
      const wait = ({ id }: Action) => client.wait(id, { waitMs: timeLeft(), signal });
      const attempt = { nonce, askedAt, timeLeft, signal };
      outcome = await claimWhenSettled(client, isReady ? action : wait(action), {
        ...attempt,
        until: 'pending',
      });
      // The claim may have found that a person has to be asked again.
      if (outcome.action && outcome.status === 'pending') {
        hasWaited = true;
        noteAsked();
        if (options.defer) return { decision: 'defer' };
        if (timeLeft() > 0) outcome = await claimWhenSettled(client, wait(outcome.action), attempt);
      }
    }
  } catch (error) {
    if (request && options.signal?.aborted)
      await withdraw({ ...session, signal: AbortSignal.timeout(withdrawMs) }, request);
    throw error;
  } finally {
    if (hasWaited) notes.remove('awaited', use);
  }

  if (isOpen(outcome)) {
    notes.add('open', print, key);
    return deny(outcome.action ? `${whyOpen(outcome.action, options)} ${askAgain}` : outcome.message);
  }
  if (notes.read('open', print) === key) close(notes, print);
  if (repeated) notes.remove('edited', printWith(event.args));
  if (!outcome.granted) return deny(withResult(outcome));

  const { id, args, votes, message } = outcome.action;
  if (cannotGuard(outcome.action)) {
    await client.report(id, { nonce, outcome: 'failed', result: { error: whyUnconfined } }, { signal });
    return decideUnconfined();
  }
  // The model has repeated one edit, and a reviewer who was asked again may have made another.
  const edit = !(repeated && printWith(args) === printWith(event.args)) && outcome.action.edit;
  const change = look && hasWaited && (await changeSince(session, call, look, options));
  const error =
    outcome.action.context.confined && !confinement?.probe
      ? 'The call was approved for the sandbox, which can no longer be counted on.'
      : change
        ? `Since the reviewer was shown the call, ${change}.`
        : edit && whyNotApplied(host, call.args, args);
  if (error) {
    await client.report(id, { nonce, outcome: 'failed', result: { error } }, { signal });
    return deny(`${error} ${askWith(args)}`);
  }
  // The guard can stop a command, so it is left out where nothing is enforced.
  const abstains = !edit && isLeftToHost(outcome.action);
  const guard =
    outcome.action.mode === 'observe' || (abstains && !confinement?.probe) ? undefined : confinement;
  const claim = {
    id,
    nonce,
    use,
    call: fingerprint(call.tool, edit ? args : event.args),
    ...(guard?.probe && { guarded: true as const }),
  };
  notes.add('claimed', use, claim);
  notes.add('running', use, claim);
  if (look) noteMade(look, notes);
  const guarding = guard && underGuard(guard, notes, { id, args, note: edit ? message : undefined });
  if (abstains) return { decision: 'abstain', ...guarding };
  return {
    decision: 'allow',
    reason: `Allowed by Secondkey as ${id}.`,
    ...(edit && { edit: { args, note: message } }),
    ...guarding,
    hostChecks: votes.length === 0 && host.checks?.(call.tool, event.args, call.context ?? {}),
  };
}

/** An `allow` would lift the host's own prompt. Only a review can, where an observed rule would merely have spared it. */
function isLeftToHost({ verdict, observed }: Action): boolean {
  return (
    observed !== undefined &&
    (verdict !== 'ask' || observed.verdict === 'ask' || observed.verdict === 'block')
  );
}

function whyNotApplied(host: Host<unknown>, given: Call['args'], edited: Call['args']): string | undefined {
  if (host.losesEdits) return 'A reviewer changed the call, which this host cannot be trusted to apply.';
  const dropped = Object.keys(given).filter((name) => !Object.hasOwn(edited, name));
  return host.mergesEdits && dropped.length > 0
    ? `A reviewer took ${dropped.join(', ')} out of the call, which this host cannot apply.`
    : undefined;
}

function callOf(
  { id, notes }: Session,
  { tool, args, cwd, subagent, ...event }: Before,
  options: Options,
): Call {
  const workspace =
    options.context?.workspace ??
    notes.read('workspace') ??
    (event.workspace && notes.add('workspace', '', event.workspace));
  const context = { cwd, subagent, ...options.context, workspace, runId: id };
  return { tool, args, context };
}

/** Whether asking again could still bring this call's permission or its result. */
function isOpen({ status, action }: Outcome): boolean {
  if (status === 'executing') return action?.runBy === 'executor';
  return ['proposed', 'pending', 'approved', 'unavailable'].includes(status);
}

/** The gate's own sentence for these says not to propose again, but here asking again is the way to wait. */
function whyOpen({ id, status, reason }: Action, { pageOf }: Options): string {
  if (status !== 'pending') return `The call has no result yet: ${id} is ${status}.`;
  const where = pageOf ? ` Tell the user that it can be decided at ${pageOf(id)} .` : '';
  return `The call has not run: ${id} is waiting for a person's approval (${reason}).${where}`;
}

function withResult({ message, result }: Outcome): string {
  return result === null || result === undefined ? message : `${message}\nResult: ${JSON.stringify(result)}`;
}
