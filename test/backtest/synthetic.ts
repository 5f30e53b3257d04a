import { evaluate, parsePolicy } from '@secondkey/policy-file';
import {
  EvaluationClaims,
  generateKey,
  kinds,
  payloadOf,
  sha256,
  signingKey,
  signRecord,
  toTime,
} from '@secondkey/protocol';
import { formatEntry, leafHash, noEntry } from '@secondkey/verifier';
import { admitClaim, backersOf, settleClaim } from '../../services/approval/src/claims/claim.rules.ts';
import { takeReceipt } from '../../services/approval/src/actions/outcome.rules.ts';
import { propose } from '../../services/approval/src/actions/propose.rules.ts';
import { takeVerdict } from '../../services/approval/src/reviews/seal.rules.ts';
import { nonce, scene } from '../../services/approval/test/world.ts';
import { policyText } from './policy.ts';

const openAtOnce = 40;
const stepMs = 1000;

/** The lines of a log of `count` actions, made by the real policy and approval rules, with seeded choices. */
export function* syntheticLog(count, seed = 1) {
  const { world, run, action, cast, agent, support, finance } = scene();
  const policy = parsePolicy(policyText(), 'policy.yaml');
  const key = signingKey(generateKey());
  const below = (limit) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const sign = (writer, kind, subject, data, claims) =>
    signRecord({ deployment: 'test', writer, key }, kind, {
      subject,
      tenant: 'default',
      at: world.now,
      data,
      claims,
    });

  function judge(id, kind) {
    const { tool, edit } = action(id);
    const facts = tool === 'issue_refund' ? { order: { paid: 480, refunded: 0 } } : {};
    const data = evaluate(policy, payloadOf(action(id)), edit, facts, Date.now());
    const record = sign('policy', kind, id, data, EvaluationClaims.parse(data));
    return { data, record, statement: { time: toTime(world.now) } };
  }

  const next = {
    proposed(id) {
      const { data, record } = judge(id, kinds.verdict);
      world.records.push(record);
      run(takeVerdict(id, data, record.statement));
    },
    pending(id) {
      const { args, votes } = action(id);
      const lot = below(20);
      if (votes.length > 0) cast(finance, id);
      else if (lot < 2) cast(support, id, { decision: 'reject', comment: 'Not without a receipt.' });
      else if (lot === 2 && !action(id).edit && opened < count) {
        open.push(cast(support, id, { decision: 'edit', args: { ...args, note: 'edited' } }).action.id);
        opened++;
      } else cast(support, id);
    },
    approved(id) {
      const claim = { id, nonce, round: 1, called: false };
      const { state, position } = run(admitClaim('executor', claim));
      const { data: evaluation, record, statement } = judge(id, kinds.recheck);
      run(
        settleClaim('executor', claim, backersOf(state), {
          evaluation,
          statement: record.statement,
          time: statement.time,
          position,
        }),
      );
    },
    executing(id) {
      const outcome = below(12) === 0 ? 'failed' : 'executed';
      const claims = { payloadHash: action(id).payloadHash, claim: sha256(nonce), outcome };
      const attempts = [{ at: toTime(world.now), httpStatus: 201, error: null }];
      const receipt = { ...claims, code: null, result: { refund: id }, truncated: false, attempts };
      world.records.push(sign('executor', kinds.receipt, id, receipt, claims));
      run(takeReceipt(id, outcome, receipt, 0));
    },
  };

  function call() {
    if (below(4) === 0)
      return { tool: 'send_invoice', args: { to: `customer-${below(Math.ceil(count / 20))}@example.com` } };
    const amount = [5, 12.5, 20, 45, 120, 450, 450, 500][below(8)];
    return { tool: 'issue_refund', args: { orderId: `order-${Math.floor(opened / 50)}`, amount } };
  }

  const { text, version } = policy;
  world.records.push(sign('policy', kinds.policy, version, { text }, { version }));
  const open = [];
  let [opened, seq, prev] = [0, 0, noEntry];
  while (opened < count || open.length > 0) {
    world.now += stepMs;
    if (opened < count && open.length < openAtOnce) {
      const id = `act_${world.random()}`;
      const context = {
        runId: `run-${opened++}`,
        userRequest: 'The parcel came damaged. Please put it right.',
      };
      run(propose(agent, id, { ...call(), context }));
      open.push(id);
    } else {
      // The oldest goes first now and then, so that none waits past a deadline.
      const index = below(2) === 0 ? 0 : below(open.length);
      const id = open[index];
      next[action(id).status]?.(id);
      if (action(id).final || action(id).status === 'unknown') world.actions.delete(open.splice(index, 1)[0]);
    }
    world.revisions.length = 0;
    for (const { statement, body } of world.records.splice(0)) {
      const entry = formatEntry({ prev, seq: seq++, statement, time: toTime(world.now) });
      prev = leafHash(entry);
      yield { entry, body };
    }
  }
}
