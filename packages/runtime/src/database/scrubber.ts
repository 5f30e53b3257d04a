import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Service } from '../service.ts';
import type { Embedded } from './embedded.ts';

/** Time for every service to hear of an erasure, and for the outboxes to let go of it. */
const settleMs = 1000;
const restMsMin = 60_000;
/** However large the database, it rests this many times as long as it was scrubbed. */
const restRatio = 10;

/** Scrubs the embedded database after erasures. What is owed is read from the data, so no kill can lose it. */
export function createScrubber(db: Embedded, services: readonly Service[], log: Logger) {
  const erasuresAfter = services.find((service) => service.erasuresAfter)?.erasuresAfter;
  const markFile = join(db.folder, 'scrubbed');
  // A mark that a kill has emptied is zero, which only costs a scrub.
  let clean = existsSync(markFile) ? Number(readFileSync(markFile, 'utf8')) || 0 : 0;
  let owed: { upTo: number; since: Date } | undefined;
  let restUntil = 0;

  /** Kept on disk even when nothing was erased, so that a start does not search the whole log. */
  function markClean(upTo: number): void {
    if (upTo !== clean) writeFileSync(markFile, String(upTo));
    clean = upTo;
  }

  async function look(): Promise<void> {
    if (!erasuresAfter) return;
    const { isAny, end } = await erasuresAfter(db, clean);
    if (isAny) owed = { upTo: end, since: new Date() };
    else markClean(end);
  }

  /** A record that was made before then, and is still on its way, may hold what was erased. */
  async function hasRecordsFrom(time: Date): Promise<boolean> {
    const outboxes = await db.query<{ schemaname: string }>(
      "SELECT schemaname FROM pg_tables WHERE tablename = 'outbox'",
    );
    for (const { schemaname } of outboxes) {
      const sql = `SELECT 1 FROM ${schemaname}.outbox WHERE created_at <= $1 LIMIT 1`;
      if ((await db.query(sql, [time])).length > 0) return true;
    }
    return false;
  }

  async function pay({ upTo, since }: NonNullable<typeof owed>, serving?: AbortSignal): Promise<void> {
    owed = undefined;
    const startedAt = performance.now();
    try {
      const isSettled = !(await hasRecordsFrom(since));
      await db.scrub(serving);
      if (isSettled) markClean(upTo);
      log.info(
        { ms: Math.round(performance.now() - startedAt) },
        "removed erased content from the database's files",
      );
    } finally {
      const now = performance.now();
      restUntil = now + Math.max(restMsMin, restRatio * (now - startedAt));
    }
  }

  return {
    /** Call every second or so. */
    async tick(serving: AbortSignal): Promise<void> {
      if (performance.now() < restUntil) return;
      if (!owed) await look();
      else if (Date.now() - owed.since.getTime() >= settleMs) {
        await pay(owed, serving).catch((error) => {
          if (!serving.aborted) throw error;
        });
      }
    },

    /** Call at shutdown, after which the folder may be copied or handed on. */
    async finish(): Promise<void> {
      await look();
      if (owed) await pay(owed);
    },
  };
}
