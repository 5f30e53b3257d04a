import { setTimeout } from 'node:timers/promises';
import { Counter, Gauge, type Registry } from 'prom-client';

/** Well inside Prometheus's default scrape timeout of 10 s. */
const readMsMax = 3000;
/** `/metrics` needs no token, so scrapes that come close together share a reading. */
const freshMs = 500;

export interface Reading {
  labels?: Record<string, string>;
  value: number;
}
type About = { name: string; help: string; labelNames?: string[] };
type Read = () => Promise<Reading[]> | Reading[];

const readers = new WeakMap<object, Read[]>();

/** Services in one process share a name. Each series in `known` starts at zero, so that its first event shows as an increase. */
export function counterIn(metrics: Registry, about: About, known: Record<string, string>[] = []): Counter {
  const counter =
    (metrics.getSingleMetric(about.name) as Counter | undefined) ??
    new Counter({ ...about, registers: [metrics] });
  for (const labels of known) counter.inc(labels, 0);
  return counter;
}

/**
 * A gauge that is read when it is scraped, and so costs nothing in between. Services in one process may each
 * add to one name. A reading that fails or hangs is left out, and the rest of the scrape stands.
 */
export function readOnScrape(metrics: Registry, { read, ...about }: About & { read: Read }): void {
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
