import { actionColumns } from '../../services/approval/src/actions/columns.sql.ts';
import { loadSql, saveSql } from '../../services/approval/src/core/commit.ts';
import { between, sleep } from './clock.ts';

const rowsOf = (names, columns) =>
  columns[0].map((_, row) => Object.fromEntries(names.map((name, column) => [name, columns[column][row]])));

/** Stands in for Postgres: the commit's three statements and the lock on the head, over tables in memory. */
export function createDatabase({ network, reached }, onCommit) {
  const docs = new Map([['head/', '0']]);
  const actions = new Map();
  let lock;

  function load([ids, accounts, keyed]) {
    const keys = [
      'head/',
      ...ids.flatMap((id) => [`actions/${id}`, ...(actions.get(id)?.needs.split(' ') ?? [])]),
      ...accounts.map((key) => `accounts/${key}`),
      ...keyed,
      ...under('halts/'),
    ];
    return keys.filter((key) => docs.has(key)).map((key) => ({ key, doc: docs.get(key) }));
  }

  /** Gives the write, or nothing if its conditions do not hold. */
  function prepareSave([loadedAt, position, _copy, ...columns]) {
    const take = (...names) => rowsOf(names, columns.splice(0, names.length));
    const records = take('id', 'key', 'body', 'statement');
    const changes = {
      'accounts/': take('key', 'tokenHash', 'doc'),
      '': take('key', 'doc'),
      'halts/': take('key', 'doc'),
    };
    const changed = take(...Object.keys(actionColumns));
    const failure =
      (`${loadedAt}` !== docs.get('head/') && 'a commit lost a race') ||
      (take('id').some(({ id }) => actions.has(id)) && 'a guess was wrong');
    if (failure) return void reached.add(failure);

    return () => {
      docs.set('head/', `${position}`);
      for (const [prefix, rows] of Object.entries(changes)) {
        for (const { key, doc } of rows) {
          if (doc === null) docs.delete(prefix + key);
          else docs.set(prefix + key, doc);
        }
      }
      for (const row of changed) {
        actions.set(row.id, row);
        docs.set(`actions/${row.id}`, row.doc);
      }
      onCommit(records);
    };
  }

  const read = (key) => JSON.parse(docs.get(key) ?? 'null');
  const under = (prefix) => [...docs.keys()].filter((key) => key.startsWith(prefix));
  const travel = () => sleep(between(1, 5));

  async function underLock(work) {
    while (lock) await lock;
    let release;
    lock = new Promise((resolve) => (release = resolve));
    try {
      return await work();
    } finally {
      lock = undefined;
      release();
    }
  }

  function session(save) {
    const statements = new Map([
      [loadSql, load],
      [saveSql, save],
      ['SELECT 1 FROM approval.head FOR UPDATE', () => void reached.add('a commit took the lock')],
    ]);
    return {
      async query(sql, params) {
        await travel();
        const rows = await statements.get(sql)(params);
        await travel();
        return rows;
      },
    };
  }

  const saveWith = (commit) => (params) => {
    const write = prepareSave(params);
    if (write) commit(write);
    return write ? [{}] : [];
  };
  const saveNow = saveWith((write) => network.commit('approval', write));

  return {
    ...session((params) => underLock(() => saveNow(params))),
    transaction: (work) =>
      underLock(async () => {
        let pending;
        const result = await work(session(saveWith((write) => (pending = write))));
        network.commit('approval', () => pending?.());
        return result;
      }),
    reads: {
      action: async (id) => read(`actions/${id}`),
      account: async (key) => read(`accounts/${key}`),
      pendingOf: async ({ id }) =>
        [...actions.values()].filter(({ status, agent }) => status === 'pending' && agent === id),
      memory: (key) => travel().then(() => read(`memories/${key}`)),
      memories: async () =>
        under('memories/').map((key) => ({ key: key.replace('memories/', ''), ...read(key) })),
    },
    account: (key) => JSON.parse(docs.get(`accounts/${key}`)),
    covering: () =>
      under('accounts/')
        .filter((key) => read(key).principal.cover)
        .map((key) => read(key).principal),
    emergencies: () => under('emergencies/').flatMap(read),
    outdated: () =>
      [...actions.values()].filter(
        (row) =>
          row.status === 'pending' &&
          row.judged_under !== (read('rulesInForce/current')?.version ?? row.judged_under),
      ),
    overdue: () => [...actions.values()].filter(({ due }) => due && Number(due) <= Date.now()),
  };
}
