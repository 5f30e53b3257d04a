import { setTimeout } from 'node:timers/promises';
import { Gauge, type Registry } from 'prom-client';

/** Well inside Prometheus's default scrape timeout of 10 s. */
const readMsMax = 3000;
/** `/metrics` needs no token, so scrapes that come close together share a reading. */
const freshMs = 500;

export interface Reading {
  labels?: Record<string, string>;
  value: number;
}
type Read = () => Promise<Reading[]> | Reading[];

const readers = new WeakMap<object, Read[]>();

/**
 * A gauge that is read when it is scraped, and so costs nothing in between. Services in one process may each
 * add to one name. A reading that fails or hangs is left out, and the rest of the scrape stands.
 */
export function readOnScrape(
  metrics: Registry,
  about: { name: string; help: string; labelNames?: string[] },
  read: Read,
): void {
  const gauge =
    metrics.getSingleMetric(about.name) ??
    new Gauge({
      ...about,
      registers: [metrics],
      async collect() {
        const readings = await Promise.all((readers.get(this) ?? []).map(async (each) => each()));
        this.reset();
        // `reset` leaves a zero on a gauge that has no labels.
        this.remove({});
        for (const { labels = {}, value } of readings.flat()) this.set(labels, value);
      },
    });
  readers.set(gauge, [...(readers.get(gauge) ?? []), shared(read)]);
}

function shared(read: Read): Read {
  let latest: Promise<Reading[]> = Promise.resolve([]);
  let staleAt = 0;
  return () => {
    if (performance.now() < staleAt) return latest;
    staleAt = Infinity;
    const reading = (async () => read())()
      .catch(() => [])
      .finally(() => (staleAt = performance.now() + freshMs));
    return (latest = Promise.race([reading, setTimeout(readMsMax, [], { ref: false })]));
  };
}
