import { dataOf, kinds, peekStatement, questions } from '@secondkey/protocol';
import { columns } from '@secondkey/runtime';
import { sweep } from '../../services/approval/src/actions/close.rules.ts';
import { createDirectVerdicts } from '../../services/approval/src/actions/direct-verdicts.ts';
import { takeReceipt } from '../../services/approval/src/actions/outcome.rules.ts';
import { createResultMarks } from '../../services/approval/src/actions/result-marks.ts';
import { takeVerdict } from '../../services/approval/src/reviews/seal.rules.ts';
import { claimingAhead } from '../../services/approval/src/claims/ahead.ts';
import { createClaims, createEvaluate } from '../../services/approval/src/claims/claims.ts';
import { createCommit } from '../../services/approval/src/core/commit.ts';
import { rowsForVerdict, takePolicy } from '../../services/approval/src/remembered/remembering.ts';
import { isFallingDue, markOverdue } from '../../services/approval/src/emergencies/emergency.rules.ts';
import { makeChange } from '../../services/approval/src/people/changing.ts';
import { judgeAgain } from '../../services/approval/src/policies/rejudging.ts';
import { voteOf } from '../../services/approval/src/reviews/voting.ts';
import { between, chance, hex, pick, sleep } from './clock.ts';
import { createDatabase } from './database.ts';
import { ignoreOutage } from './network.ts';

/** Behind the executors, so that it takes votes that they then refuse. */
const pinsLagMs = 10_000;

/** Three copies of the approval service's real commit, each with its own memory, over one database. */
export function startApproval(stage, policy, claimAhead) {
  const { network, spawn, contextOf, receive, reviewersFile } = stage;
  const context = contextOf('approval', (question, query) => {
    if (question === questions.judge) return network.ask(() => policy.judgeDirectly(query));
    if (question === questions.claimAhead) return network.ask(() => claimAhead(query));
    if (question === questions.marks) return network.ask(() => policy.marks(query));
    if (question !== questions.evaluate) throw new Error(`nobody answers ${question.name}`);
    return network.ask(() => policy.recheck(query));
  });
  /** Every record in the order of its commit, and each action's latest snapshot. */
  const history = [];
  const snapshots = new Map();

  const db = createDatabase(stage, (records) => {
    for (const { id: _row, ...record } of records) {
      const { type, id, claims, time } = peekStatement(record.statement);
      const data = dataOf(record.body);
      if (claims.revision === 1 && claims.steps) stage.reached.add('a direct verdict');
      // The oracles look at what a command did, whichever of its steps that was.
      history.push({
        type,
        id,
        claims: Object.assign({}, ...(claims.steps ?? []), claims),
        data,
        at: Date.parse(time),
      });
      if (type === kinds.action.type) snapshots.set(data.id, data);
      network.publish(record);
    }
  });
  // The database publishes what it has committed, as the outbox does sooner or later.
  const outbox = {
    isFlowing: true,
    stage: (records) => ({ params: columns(records, 'key', 'key', 'body', 'statement'), send() {} }),
  };
  const metrics = { watch: () => () => {}, claimAnswered() {} };

  // As in a copy that has yet to hear of the others' commits, it can be behind.
  const feed = {
    position: 0,
    changed() {},
    committed: (_from, to) => chance(0.9) && (feed.position = Math.max(feed.position, to)),
  };
  const copies = ['a', 'b', 'c'].map((copy) => {
    const commit = createCommit({ ...context, db, outbox }, { ...feed, copy }, metrics);
    return (command) =>
      commit({ ...command, run: (world) => command.run(Object.assign(world, { random: hex })) });
  });
  // Mostly one copy, since only a copy that has no rival trusts its memory.
  const anyCopy = () => (chance(0.8) ? copies[0] : pick(copies));
  const commit = (command) => anyCopy()(command);

  receive(kinds.verdict, async ({ statement, data, record }) =>
    commit(
      takeVerdict(
        statement.subject,
        data,
        record.statement,
        await rowsForVerdict(db.reads, statement.tenant, data),
      ),
    ),
  );
  receive(kinds.policy, ({ statement }) => takePolicy(db.reads, commit, statement));
  const resultMarks = createResultMarks(context, new Map(), db.reads.action);
  receive(kinds.receipt, async ({ statement: { subject, id }, data }) =>
    commit(takeReceipt(subject, id, data, 0, await resultMarks(subject, data))),
  );

  // A slow sweeper, so that other commands often find a deadline that has passed unnoticed.
  spawn(async () => {
    for (;;) {
      await sleep(between(500, 15_000));
      await Promise.all(db.overdue().map(({ id }) => commit(sweep(id, 0)).catch(ignoreOutage)));
    }
  });

  const evaluate = createEvaluate(context);
  const claims = createClaims(commit, evaluate, metrics);
  const parts = {
    commit,
    claims,
    evaluate,
    reads: db.reads,
    known: new Map(),
    pins: () => reviewersFile.read(pinsLagMs),
  };

  /** Ends cover, calls reviews overdue and makes the changes that two admins have approved. */
  async function followUp() {
    const ended = db
      .covering()
      .filter(({ cover }) => Object.values(cover).some((until) => Date.parse(until) <= Date.now()));
    if (ended.length > 0)
      await commit({ accounts: ended.map(({ tenant, id }) => `${tenant}/${id}`), run() {} });
    for (const late of db.emergencies().filter((each) => isFallingDue(each, Date.now())))
      await commit(markOverdue(`${late.tenant}/${late.by}`));
    for (const action of snapshots.values())
      if (action.runBy === 'approval' && action.status === 'approved') await makeChange(parts, action);
  }

  // As slow as the sweeper, for the same reason.
  spawn(async () => {
    for (;;) await sleep(between(500, 15_000)).then(followUp).catch(ignoreOutage);
  });

  // Two replicas at once, as when a turn has lapsed, and slow enough that votes come between.
  for (const _replica of [1, 2])
    spawn(async () => {
      for (;;) {
        await sleep(between(500, 10_000));
        await Promise.all(
          db.outdated().map(({ id }) => judgeAgain(parts, { id, bytes: 0 }).catch(ignoreOutage)),
        );
      }
    });

  return {
    voteOf: (voter, id, ballot) => voteOf(parts, voter, id, ballot),
    isIdle: () => db.covering().length === 0 && db.emergencies().every(({ status }) => status !== 'open'),
    commit,
    account: db.account,
    reads: db.reads,
    claim: claims.answer,
    judgeDirectly: claimingAhead(
      { ...context, outbox, canAsk: () => true },
      createDirectVerdicts(context, db.reads, feed, hex).judgeDirectly,
    ),
    history,
    snapshots,
  };
}
