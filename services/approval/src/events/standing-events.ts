import type { Feed } from './feed.ts';

/** However busy a tenant is, a stream tells of it this often at most. */
const gapMs = 250;

/**
 * Calls `tell` at the start, and soon after any commit that concerns the tenant. It says nothing of what changed, so whoever
 * hears it reads again, and gets only what they may see. Returns the way to stop.
 */
export function watchStanding(feed: Feed, tenant: string, tell: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  function soon() {
    timer ??= setTimeout(() => {
      timer = undefined;
      tell();
    }, gapMs);
  }

  soon();
  const stop = feed.onChange(tenant, soon);
  return () => {
    stop();
    clearTimeout(timer);
  };
}
