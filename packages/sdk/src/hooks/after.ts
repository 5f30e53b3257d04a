import type { After, HookAnswer, Receipt, Sweep } from '@secondkey/hosts';
import type { Action } from '@secondkey/protocol';
import { SecondkeyError } from '../error.ts';
import { isPassing } from '../transport.ts';
import { hasGuard, wasStopped } from './guard.ts';
import { type Claim, fingerprint, type Notes, type Request } from './notes.ts';
import type { Session } from './session.ts';

/** Tells the gate what came of a call, and the model whatever a person said of it. */
export async function report(session: Session, event: After): Promise<HookAnswer> {
  const claim = takeClaim(session.notes, event);
  if (!claim) {
    const warning = `${event.tool} ran, but Secondkey has no note of allowing it. Check the hook with: secondkey hook check`;
    return event.receipt.outcome === 'executed' ? { warning } : {};
  }
  if (claim.guarded && !hasGuard(event.args)) session.notes.add('unconfined', '', true);
  const action = await send(session, claim, event.receipt);
  const isNews = action.edit || action.status === 'unknown' || action.votes.some(({ comment }) => comment);
  return isNews ? { note: action.message } : {};
}

/** Where the host gives no id, any running call with the same arguments will do. */
function takeClaim(notes: Notes, { use, tool, args, added = '' }: After): Claim | undefined {
  if (use !== undefined) {
    notes.remove('running', use);
    return notes.read('claimed', use);
  }
  const running = notes.all('running').filter(({ outcome }) => !outcome);
  const take = (print: string) =>
    running.find((claim) => claim.call === print && notes.remove('running', claim.use));
  return take(fingerprint(tool, args)) ?? take(fingerprint(tool, { ...args, [added]: undefined }));
}

async function send(
  { client, notes, signal }: Session,
  claim: Claim,
  { outcome: said, result }: Receipt,
): Promise<Action> {
  const isStopped = claim.guarded && wasStopped(claim.id, result);
  if (isStopped) notes.add('unconfined', '', true);
  const outcome = isStopped ? 'failed' : said;
  const post = (value: unknown) =>
    client.report(claim.id, { nonce: claim.nonce, outcome, result: value }, { signal });
  try {
    // An answer that the gate will not store, such as a binary file, must not hide that the call ran.
    return await post(result).catch((error: unknown) => {
      if (!(error instanceof SecondkeyError) || (error.status !== 400 && error.status !== 413)) throw error;
      return post({ omitted: error.code });
    });
  } catch (error) {
    if (signal.aborted || isPassing(error)) notes.add('running', claim.use, { ...claim, outcome });
    throw error;
  }
}

/** Leaves nothing `pending` or `executing` that the host has given up. */
export async function sweep(session: Session, event: Sweep): Promise<HookAnswer> {
  const { notes } = session;
  const requests = event.withdraw ? notes.all(event.withdraw === 'all' ? 'asked' : 'awaited') : [];
  await Promise.all([
    ...requests
      .filter(({ call, id }) => notes.read('asked', call)?.id === id)
      .map((each) => withdraw(session, each)),
    ...notes.all('running').map(async (claim) => {
      const { use, outcome } = claim;
      const receipt = outcome ? { outcome, result: { omitted: 'unreachable' } } : event.receiptOf(use);
      if (receipt && notes.remove('running', use)) await send(session, claim, receipt);
    }),
  ]);
  return {};
}

/** Cancels the request, or the edit that has taken its place. */
export async function withdraw({ client, notes, signal }: Session, { id, call }: Request): Promise<void> {
  const latest = await client.wait(id, { waitMs: 0, signal });
  // A decision that has been made still answers the model's next try.
  if (latest.final) return;
  await client
    .cancel(latest.id, { comment: 'The agent was stopped while it waited', signal })
    .catch((error: unknown) => {
      if (!(error instanceof SecondkeyError && error.code === 'too_late')) throw error;
    });
  close(notes, call);
}

/** From here on, the same call is a new action. */
export function close(notes: Notes, call: string): void {
  notes.remove('open', call);
  notes.remove('asked', call);
}
