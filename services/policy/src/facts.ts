import type { Env } from '@secondkey/config';
import { type FactPlan, type FactRequest, FactsUnavailable } from '@secondkey/policy-file';
import { type JsonObject, limits } from '@secondkey/protocol';
import { LRUCache } from 'lru-cache';
import { type Asker, causeOf, createSources, keyOf, mayPass, notBefore } from './sources.ts';

/** After this, a call's facts are all read again, in case they no longer need the request that failed. */
const obstacleMs = 15_000;

/** Facts that are unavailable for a cause that may pass by itself. */
export class FactsDelayed extends FactsUnavailable {}

interface Fault {
  name: string;
  /** Absent if none could be made. */
  request?: FactRequest;
  error: unknown;
}
type Facts = JsonObject | FactsUnavailable;
type Outcome = { value: unknown } | Fault;

const reasonFor = ({ name, error }: Fault) => `the fact ${name} could not be read: ${causeOf(error)}`;

/** No answer is kept from one reading for another: a fact must be read after its question was asked. */
export function createFactsReader(env: Env, requestMs?: number) {
  const fetchFact = createSources(env, requestMs);
  /** By call, the request that held it up. The others are not worth repeating until it is answered. */
  const obstacles = new LRUCache<string, { request: FactRequest; until: number }>({ max: 10_000 });

  /** `call` is the same for each reading of one call's facts under one policy. */
  return async (plans: readonly FactPlan[], asker: Asker & { call: string }): Promise<Facts> => {
    const asked = new Map<string, Promise<Outcome>>();
    function ask(request: FactRequest): Promise<Outcome> {
      const key = keyOf(request);
      const outcome =
        asked.get(key) ??
        fetchFact(request, asker).then(
          (value) => ({ value }),
          (error: unknown) => ({ name: request.name, request, error }),
        );
      asked.set(key, outcome);
      return outcome;
    }
    function delay(fault: Fault): FactsDelayed {
      const until = Math.max(Date.now(), notBefore(fault.error)) + obstacleMs;
      if (fault.request) obstacles.set(asker.call, { request: fault.request, until });
      return new FactsDelayed(reasonFor(fault));
    }

    const obstacle = obstacles.get(asker.call);
    const again = obstacle && Date.now() < obstacle.until && (await ask(obstacle.request));
    if (again && 'error' in again && mayPass(again.error))
      return notBefore(again.error) > Date.now() ? delay(again) : new FactsDelayed(reasonFor(again));
    obstacles.delete(asker.call);

    const { facts, faults } = await follow(plans, ask);
    const lasting = faults.find(({ error }) => !mayPass(error));
    if (lasting) return new FactsUnavailable(reasonFor(lasting));
    if (faults[0]) return delay(faults[0]);
    if (Buffer.byteLength(JSON.stringify(facts)) <= limits.factsBytesMax) return facts;
    return new FactsUnavailable(
      `the facts are larger than ${limits.factsBytesMax} bytes; narrow them with pick`,
    );
  };
}

/** Starts each fact as soon as those that it needs have been read. Facts and faults are in the plans' order. */
async function follow(plans: readonly FactPlan[], ask: (request: FactRequest) => Promise<Outcome>) {
  const found: JsonObject = {};
  const reading = new Map<string, Promise<Fault[]>>();
  let hasFailed = false;

  async function readFact({ name, needs, requests }: FactPlan): Promise<Fault[]> {
    for (const needed of needs) await reading.get(needed);
    const planned = hasFailed && needs.length > 0 ? undefined : requests(found);
    if (planned === undefined) return [];
    const outcomes = await Promise.all(
      [planned].flat().map(async (each) => (each ? ask(each) : { value: null })),
    );
    const faults = outcomes.filter((outcome) => 'error' in outcome);
    const values = outcomes.map((outcome) => ('value' in outcome ? outcome.value : null));
    if (faults.length > 0) hasFailed = true;
    else found[name] = Array.isArray(planned) ? values : values[0];
    return faults;
  }
  for (const plan of plans)
    reading.set(
      plan.name,
      readFact(plan).catch((error: unknown) => [{ name: plan.name, error }]),
    );
  const faults = (await Promise.all(reading.values())).flat();
  const names = plans.map(({ name }) => name).filter((name) => Object.hasOwn(found, name));
  return { facts: Object.fromEntries(names.map((name) => [name, found[name]])), faults };
}
