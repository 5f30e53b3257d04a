import { kinds, peekStatement, signRecord, toTime } from '@secondkey/protocol';
import { Frontier, formatEntry, leafHash, logOrigin, noEntry, signCheckpoint } from '@secondkey/verifier';
import { chance } from './clock.ts';

/** Chains entries, as the audit service does, and as someone who rewrites its database would. */
export function chain(entries) {
  let prev = noEntry;
  return entries.map(({ statement, body, time }, seq) => {
    const entry = formatEntry({ seq, time, prev, statement });
    prev = leafHash(entry);
    return { entry, body };
  });
}

/** The audit log, in order of arrival, anchored now and then. */
export function startLog({ network, contextOf }) {
  const { author, trust } = contextOf('audit');
  const entries = new Map();
  const anchoredSizes = new Set();

  function append(record) {
    const { writer, type, id } = peekStatement(record.statement);
    const identity = `${writer} ${type} ${id}`;
    if (!entries.has(identity)) entries.set(identity, { ...record, time: toTime(Date.now()) });
    if (chance(0.01)) anchoredSizes.add(entries.size);
  }

  const keys = { subject: 'keys', tenant: null, at: Date.now(), data: {}, claims: { keys: trust.keys } };
  append(signRecord(author, kinds.keys, keys));
  network.subscribe((record) => network.commit('audit', () => append(record)));

  return function close() {
    anchoredSizes.add(entries.size);
    const logged = [...entries.values()];
    const tree = new Frontier();
    const anchors = chain(logged).flatMap(({ entry }, seq) => {
      const [head] = tree.append(leafHash(entry));
      const { size, root } = tree;
      if (!anchoredSizes.has(size)) return [];
      const checkpoint = { origin: logOrigin(author.deployment), size, root, head, time: logged[seq].time };
      const lock = { mode: 'COMPLIANCE', until: '2040-01-01T00:00:00.000Z' };
      return [{ name: `${size}`, size, note: signCheckpoint(checkpoint, author.key), hidden: false, lock }];
    });
    return {
      entries: logged,
      anchors,
      key: { deployment: author.deployment, publicKey: author.key.publicKey },
    };
  };
}
