import { generateKey, openRecord, peekStatement, signingKey } from '@secondkey/protocol';
import { startApproval } from './approval.ts';
import { sleep, withClock } from './clock.ts';
import { startExecutors } from './executors.ts';
import { startJudge } from './judge.ts';
import { startLog } from './log.ts';
import { createNetwork, Outage } from './network.ts';
import { startPeople } from './people.ts';
import { createShop } from './shop.ts';
import { createReviewersFile } from './staff.ts';

const stormMs = 150_000;
const calmMsMax = 600_000;

const deployment = 'simulation';
const services = ['approval', 'policy', 'executor', 'audit'];
const keys = Object.fromEntries(services.map((name) => [name, signingKey(generateKey())]));
const trust = {
  deployment,
  keys: Object.fromEntries(services.map((name) => [name, [keys[name].publicKey]])),
};

/** One storm and the calm after it. Gives all that happened, and the names of the faults and states that it reached. */
export function simulate(seed) {
  return withClock(seed, async (spawn) => {
    const reached = new Set();
    const network = createNetwork(spawn, reached);
    network.stormy = false;

    function contextOf(writer, ask) {
      const { signal } = new AbortController();
      // The services log an error and try again, which must not hide one of their own.
      const warn = ({ err, marks }, message) =>
        marks ? reached.add(message) : err instanceof Outage || spawn(() => Promise.reject(err));
      const error = (_about, message) => reached.add(message);
      const author = { deployment, writer, key: keys[writer] };
      return { author, trust, ask, log: { warn, error }, stopping: signal, closed: signal };
    }

    function receive(kind, handle, wants = () => true) {
      network.subscribe((record) => {
        const { type, claims } = peekStatement(record.statement);
        if (type !== kind.type || !wants(claims)) return undefined;
        const opened = openRecord(record, kind, trust);
        if (!opened.ok) throw new Error(`a ${type} record is ${opened.reason}`);
        return handle(opened);
      });
    }

    const reviewersFile = createReviewersFile();
    const stage = { network, spawn, reached, contextOf, receive, reviewersFile };
    const closeLog = startLog(stage);
    const shop = createShop(network, spawn, reached);
    const judge = startJudge(stage, shop);
    const approval = startApproval(stage, judge, (query) => executors.claimAhead(query));
    const executors = startExecutors(stage, approval, judge, shop);
    const people = await startPeople(stage, approval, judge, shop);

    network.stormy = true;
    people.plan(stormMs);
    await sleep(stormMs);
    network.stormy = false;

    const { history, snapshots } = approval;
    const isOver = () =>
      [people, executors, approval].every((each) => each.isIdle()) &&
      [...snapshots.values()].every(({ final }) => final);
    for (let ms = 0; ms < calmMsMax && !isOver(); ms += 5000) await sleep(5000);

    return {
      ...people.deeds,
      history,
      snapshots,
      shop,
      reached,
      pinnings: reviewersFile.versions,
      reigns: judge.reigns,
      cameToRest: isOver(),
      log: closeLog(),
    };
  });
}
