// The changes that this tab has sent and cannot yet account for. They are kept as a draft, so a reload forgets none.
import type { Fate } from '@secondkey/protocol';
import { dropDrafts, isUnder, readDraft, setDraft, useDraft } from '../lib/drafts.ts';

export interface Change {
  id: string;
  /** Such as "Your rejection". */
  what: string;
  /** The page that it was sent from. */
  href: string;
  sentAt: number;
  /** What to drop once it is done. */
  draft?: string;
  isInDoubt?: boolean;
  /** How it ended, kept until it is read if no form was there to say so. */
  ending?: { isDone: boolean; words: string };
}

const name = 'changes';
const none: Change[] = [];

export const keptChanges = () => (readDraft(name) ?? none) as Change[];
export const useChanges = () => useDraft<Change[]>(name)[0] ?? none;

export function forget({ id }: Change): void {
  setDraft(
    name,
    keptChanges().filter((each) => each.id !== id),
  );
}

export function keep(change: Change): void {
  setDraft(name, [...keptChanges().filter(({ id }) => id !== change.id), change]);
}

export function finish(change: Change): void {
  if (change.draft) dropDrafts(change.draft);
  forget(change);
}

/** Whether a change that carries a draft under this name is still on its way, or in doubt. */
export const useIsSending = (about: string | undefined) =>
  useChanges().some(
    ({ draft, ending }) => !ending && about && draft && (isUnder(draft, about) || isUnder(about, draft)),
  );

const nouns: [RegExp, string][] = [
  [/^POST \/v1\/votes$/, 'Your batch of votes'],
  [/\/votes approve$/, 'Your approval'],
  [/\/votes reject$/, 'Your rejection'],
  [/\/votes edit$/, 'Your edit'],
  [/^POST \/v1\/actions\/.*\/cancel$/, 'Your cancellation'],
  [/^POST \/v1\/actions\/.*\/resolution$/, 'Your resolution'],
  [/^POST \/v1\/actions\/.*\/undo$/, 'Your request for a rollback'],
  [/\/spot-check \w+$/, 'Your spot check'],
  [/\/emergency-review \w+$/, 'Your review of the emergency'],
  [/^POST \/v1\/halts$/, 'Your halt'],
  [/^DELETE \/v1\/halts\//, 'Your request to resume'],
  [/^DELETE \/v1\/remembered\//, 'Your revocation'],
];

export function newChange(method: string, path: string, body: unknown, draft?: string): Change {
  const line = [method, path, (body as { decision?: string } | undefined)?.decision]
    .filter(Boolean)
    .join(' ');
  // `randomUUID` would need HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return {
    id: Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
    what: nouns.find(([pattern]) => pattern.test(line))?.[1] ?? 'Your change',
    href: location.pathname + location.search,
    sentAt: Date.now(),
    draft,
  };
}

export function describeFate({ what }: Change, fate: Fate): string {
  switch (fate.is) {
    case 'done': {
      if (!fate.items) return `${what} went through.`;
      const counted = fate.items.filter(({ problem }) => !problem).length;
      return `${what} arrived, and ${counted} of ${fate.items.length} counted.`;
    }
    case 'refused':
      return `${what} was refused. ${fate.problem.detail}`;
    case 'withdrawn':
      return `${what} did not get through, so nothing changed. You may send it again.`;
    default:
      return `${what} may or may not have taken effect: the gate cannot tell. Look before you send it again.`;
  }
}
