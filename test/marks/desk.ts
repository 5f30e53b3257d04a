// The real policy and approval rules over one world in memory, with a log that the verifier and the backtest can read.
import { readFileSync } from 'node:fs';
import { isWholeResult } from '@secondkey/authority';
import { evaluate, parsePolicy, resultMarks } from '@secondkey/policy-file';
import { dataOf, EvaluationClaims, kinds, payloadOf, peekStatement, toTime } from '@secondkey/protocol';
import { parse } from 'yaml';
import { logOf, record, story } from '../../packages/verifier/test/forge.ts';
import { awaitedBy } from '../../services/approval/src/actions/marks.rules.ts';
import { report } from '../../services/approval/src/actions/outcome.rules.ts';
import { propose } from '../../services/approval/src/actions/propose.rules.ts';
import { admitClaim, backersOf, settleClaim } from '../../services/approval/src/claims/claim.rules.ts';
import { takeVerdict } from '../../services/approval/src/reviews/seal.rules.ts';
import { nonce, scene } from '../../services/approval/test/world.ts';

const page = readFileSync(new URL('../../docs/marks.md', import.meta.url), 'utf8');
export const sample = /```yaml\n(.*?)```/s.exec(page)[1];

/** The manual's policy, after a change to its tools. */
export function policyWith(change = () => {}) {
  const written = parse(sample);
  change(written.tools);
  return parsePolicy(JSON.stringify(written), 'policy.yaml');
}

export function desk(policy = policyWith()) {
  const stage = scene();
  const { world, run, action, agent } = stage;
  const { text, version } = policy;
  world.records.push(record(kinds.policy, { subject: version, data: { text }, claims: { version } }));

  /** With `lies`, the approval service acts as if policy had signed no rule about history. */
  function ask(id, kind, lies) {
    const data = evaluate(policy, payloadOf(action(id)), action(id).edit, {}, world.now);
    const signed = record(kind, { subject: id, at: world.now, data, claims: EvaluationClaims.parse(data) });
    if (kind === kinds.verdict) world.records.push(signed);
    return { evaluation: lies ? { ...data, history: [] } : data, statement: signed.statement };
  }

  function judge(id, lies = false) {
    const { evaluation, statement } = ask(id, kinds.verdict, lies);
    run(takeVerdict(id, evaluation, statement));
    return action(id);
  }

  function open(tool, args = {}, runId = 'run', lies = false) {
    const id = `act_${world.random()}`;
    run(propose(agent, id, { tool, args, context: runId === null ? {} : { runId } }));
    return judge(id, lies);
  }

  function claim({ id }, lies = false) {
    const asked = { id, nonce, round: 1, called: false };
    const { state, position } = run(admitClaim(agent, asked));
    const recheck = { ...ask(id, kinds.recheck, lies), time: toTime(world.now), position };
    run(settleClaim(agent, asked, backersOf(state), recheck));
    return action(id);
  }

  function end({ id }, result, outcome = 'executed') {
    const state = world.actions.get(id);
    const query = { payload: payloadOf(state.action), names: awaitedBy(state), result };
    const isKnown = outcome === 'executed' && isWholeResult({ result }, state.run);
    run(
      report(agent, id, { nonce, outcome, result }, isKnown ? resultMarks(policy, query).marks : undefined),
    );
    return action(id);
  }

  function signedAnew({ statement, body }) {
    const { type, id, subject, tenant, time, claims } = peekStatement(statement);
    const kind = Object.values(kinds).find((each) => each.type === type);
    return record(kind, { id, subject, tenant, at: Date.parse(time), data: dataOf(body), claims });
  }

  return {
    ...stage,
    judge,
    open,
    claim,
    end,
    call: (tool, result, runId = 'run') => end(claim(open(tool, {}, runId)), result),
    /** The ids of the rules about history that a mail sets off. */
    objections: (to, runId = 'run') =>
      open('send_email', { to }, runId).rules.flatMap(({ id }) => (id === 'routine' ? [] : id)),
    log: () =>
      logOf([
        story().keys,
        ...world.records.map((each) =>
          peekStatement(each.statement).writer === 'policy' ? each : signedAnew(each),
        ),
      ]),
  };
}
