import { groupCommit } from '@secondkey/async';
import { ConfigError, type Env, readConfig } from '@secondkey/config';
import { type AnchorInfo, Duration, toTime } from '@secondkey/protocol';
import { readOnScrape, type ServiceContext } from '@secondkey/runtime';
import {
  type AnchorStore,
  type Checkpoint,
  extendRoot,
  foldRoot,
  leafHash,
  logOrigin,
  openAnchors,
  parseNote,
  signCheckpoint,
  type StoredAnchor,
} from '@secondkey/verifier';
import { z } from 'zod';
import { keysEverOf } from './keys.ts';
import type { Log } from './log.ts';

const Config = z.object({
  SECONDKEY_ANCHORS: z.string(),
  SECONDKEY_ANCHOR_EVERY: Duration.prefault('24h'),
  SECONDKEY_ANCHOR_RETENTION: Duration.prefault('2555d'),
});

/** How soon a scheduled anchor that failed is tried again. */
const checkEveryMsMax = 60_000;

type Anchor = StoredAnchor & { checkpoint: Checkpoint };
export type Anchored = { anchor: AnchorInfo } | { refused: string };

export function storeFrom(env: Env): Promise<AnchorStore> {
  return openAnchors(readConfig(Config, env).SECONDKEY_ANCHORS, env);
}

const describe = ({ name, lock, checkpoint: { size, head, time } }: Anchor): AnchorInfo => ({
  name,
  size,
  head,
  time,
  lockedUntil: lock?.until ?? null,
});

export function createAnchoring(context: ServiceContext, log: Log, store: AnchorStore) {
  const { author, keys } = context;
  const { SECONDKEY_ANCHOR_EVERY: everyMs, SECONDKEY_ANCHOR_RETENTION: retentionMs } = readConfig(
    Config,
    context.env,
  );
  const origin = logOrigin(author.deployment);
  let last: Anchor | undefined;

  readOnScrape(context.metrics, {
    name: 'secondkey_anchor_age_seconds',
    help: 'Since the last anchor that this copy knows of, or +Inf',
    read: () => [{ value: last ? (Date.now() - Date.parse(last.checkpoint.time)) / 1000 : Infinity }],
  });
  readOnScrape(context.metrics, {
    name: 'secondkey_anchor_interval_seconds',
    help: 'How often the log should be anchored',
    read: () => [{ value: everyMs / 1000 }],
  });

  /** The bucket has the last word: another copy may have anchored, or the database been rolled back. */
  async function lastAnchor(): Promise<Anchor | undefined> {
    for (const listed of (await store.list(last?.name)).reverse()) {
      const stored = await listed.read();
      const checkpoint = parseNote(stored.note);
      if (checkpoint?.origin === origin && checkpoint.isSignedByOneOf(keysEverOf(keys.current, 'audit')))
        return (last = { ...stored, checkpoint });
      context.log.error(
        { anchor: stored.name },
        'passed over an anchor that no trusted audit key has signed',
      );
    }
    return last;
  }

  async function anchor(): Promise<Anchored> {
    // The bucket may have been out of reach at the start, or replaced since.
    try {
      await store.check();
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      context.log.error(error.message);
      return { refused: error.message };
    }
    // Taken before the size, so that the anchor covers the entry that introduces its key.
    const { key } = author;
    const before = await lastAnchor();
    const size = await log.size();
    const [line] = (await log.page(size - 1, 1)).lines;
    const [head] = await log.nodes([{ level: 0, index: size - 1 }]);
    const root = await extendRoot(before?.checkpoint ?? { size: 0, root: foldRoot([]) }, size, (nodes) =>
      log.nodes(nodes),
    );
    if (!root || !line || leafHash(line.entry) !== head) {
      const refused = `The log does not extend ${before?.name ?? 'an empty log'}. Run audit verify.`;
      context.log.error({ anchor: before?.name, size }, refused);
      return { refused };
    }

    const now = Date.now();
    const checkpoint = { origin, size, root, head, time: toTime(now) };
    const stored = await store.put(checkpoint, signCheckpoint(checkpoint, key), new Date(now + retentionMs));
    last = { ...stored, checkpoint };
    return { anchor: describe(last) };
  }

  /** Requests that overlap share one anchor. */
  const anchorNow = groupCommit<void, Anchored>(async (requests) => {
    const anchored = await anchor();
    return requests.map(() => anchored);
  });

  // An anchor dated in the future must not put off the next.
  const isDue = (known: Anchor | undefined) =>
    !known || Math.abs(Date.now() - Date.parse(known.checkpoint.time)) >= everyMs;

  return {
    anchorNow,
    lastAnchor,
    last: () => lastAnchor().then((found) => (found ? describe(found) : null)),
    checkEveryMs: Math.min(everyMs, checkEveryMsMax),
    async anchorIfDue(): Promise<void> {
      if (isDue(last) && isDue(await lastAnchor())) await anchorNow();
    },
  };
}
