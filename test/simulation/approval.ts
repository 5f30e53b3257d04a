import { dataOf, kinds, peekStatement, questions } from '@secondkey/protocol';
import { createClaims, createEvaluate } from '../../services/approval/src/claims.ts';
import { takeReceipt } from '../../services/approval/src/rules/outcome.ts';
import { sweep } from '../../services/approval/src/rules/sweep.ts';
import { takeVerdict } from '../../services/approval/src/rules/verdict.ts';
import { columnsOf } from '../../services/approval/src/store/action-columns.ts';
import { keyedKinds, loadWorld } from '../../services/approval/src/store/world.ts';
import { between, hex, sleep } from './clock.ts';
import { ignoreOutage } from './network.ts';

/** The approval service's rules over tables in memory. A commit sees only the rows that its commands name. */
export function startApproval({ network, spawn, contextOf, receive }, policy) {
  const context = contextOf('approval', (question, query) => {
    if (question !== questions.evaluate) throw new Error(`nobody answers ${question.name}`);
    return network.ask(() => policy.recheck(query));
  });
  const docs = new Map([['head/', '0']]);
  const actions = new Map();
  /** Every record in the order of its commit, and each action's latest snapshot. */
  const history = [];
  const snapshots = new Map();

  const db = {
    async query(_sql, [ids, accounts, keyed]) {
      const keys = [
        'head/',
        ...ids.flatMap((id) => [`actions/${id}`, ...(actions.get(id)?.needs.split(' ') ?? [])]),
        ...accounts.map((key) => `accounts/${key}`),
        ...keyed,
        ...[...docs.keys()].filter((key) => key.startsWith('halts/')),
      ];
      return keys.filter((key) => docs.has(key)).map((key) => ({ key, doc: docs.get(key) }));
    },
  };

  function save(world) {
    if (`${world.position}` === docs.get('head/')) return;
    docs.set('head/', `${world.position}`);
    for (const kind of ['actions', 'accounts', 'halts', ...keyedKinds]) {
      for (const [key, row] of world[kind].written) {
        if (row === null) docs.delete(`${kind}/${key}`);
        else docs.set(`${kind}/${key}`, JSON.stringify(row));
      }
    }
    for (const [id, state] of world.actions.written) actions.set(id, columnsOf(state));
    for (const record of world.records) {
      const { type, id, claims } = peekStatement(record.statement);
      const data = dataOf(record.body);
      history.push({ type, id, claims, data, at: world.now });
      if (type === kinds.action.type) snapshots.set(data.id, data);
      network.publish(record);
    }
  }

  let batch;
  /** Commands that come close together share a commit, and its fate. */
  async function commit(command) {
    if (!batch) {
      const commands = [];
      const flush = async () => {
        batch = undefined;
        const world = { ...(await loadWorld(db, context.author, commands)), random: hex };
        const results = commands.map((each) => each.run(world));
        network.commit('approval', () => save(world));
        return results;
      };
      batch = { commands, results: sleep(between(1, 40)).then(flush) };
    }
    const index = batch.commands.push(command) - 1;
    return (await batch.results)[index];
  }

  receive(kinds.verdict, ({ statement, data, record }) =>
    commit(takeVerdict(statement.subject, data, record.statement)),
  );
  receive(kinds.receipt, ({ statement, data }) =>
    commit(takeReceipt(statement.subject, statement.id, data, 0)),
  );

  // A slow sweeper, so that other commands often find a deadline that has passed unnoticed.
  spawn(async () => {
    for (;;) {
      await sleep(between(500, 15_000));
      const overdue = [...actions.values()].filter(({ due }) => due && Number(due) <= Date.now());
      await Promise.all(overdue.map(({ id }) => commit(sweep(id, 0)).catch(ignoreOutage)));
    }
  });

  return {
    commit,
    claim: createClaims(commit, createEvaluate(context), { claimAnswered() {} }),
    history,
    snapshots,
  };
}
