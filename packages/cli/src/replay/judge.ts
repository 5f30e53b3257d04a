import { Rehearsal } from '@secondkey/backtest';
import { createFactsReader } from '@secondkey/policy';
import { evaluate, type Policy, planFacts } from '@secondkey/policy-file';
import { Call, type Evaluation, limits, randomHex } from '@secondkey/protocol';
import { replayedHook } from './hook.ts';
import type { Recorded } from './recorded.ts';

export type Outcome = 'allowed' | 'listed' | 'covered' | 'asked' | 'blocked';

/** A rule that asks or blocks. Only `part` holds anything of the call. */
export interface Objection {
  rule: string;
  reason: string;
  part?: string;
  /** Whether remembered approvals covered this rule. */
  isMet?: boolean;
  isOffered?: boolean;
}

export interface Judged {
  outcome: Outcome;
  objections: Objection[];
}

const refused = (rule: string, reason: string): Judged => ({
  outcome: 'blocked',
  objections: [{ rule, reason }],
});

/** The part that set off a rule. Of several, one whose kind is not yet remembered. */
function partFor(rule: string, { analysis, rememberable = [] }: Evaluation): string | undefined {
  const parts = analysis?.parts.filter(({ rules }) => rules.includes(rule)) ?? [];
  return (parts.find(({ kind }) => kind && rememberable.some(({ each }) => each === kind)) ?? parts[0])?.text;
}

/** Judges calls as a gate would, in this process and in memory. They must come in the order of their times. */
export function createJudge(policy: Policy, options: { confined?: boolean }) {
  const hook = replayedHook(policy, options);
  const rehearsal = new Rehearsal();
  const readFacts = createFactsReader({});

  return async function judge(recorded: Recorded): Promise<Judged> {
    const sent = await hook.before(recorded).catch(() => undefined);
    if (!sent) return refused('hook', 'the hook could not tell what to send');
    const call = Call.safeParse(sent).data;
    const bytes = Buffer.byteLength(JSON.stringify(sent));
    if (!call || bytes > limits.bodyBytesMax)
      return refused('invalid_request', 'the gate does not take a call of this size or form');

    const payload = {
      id: `act_${randomHex()}`,
      salt: randomHex(),
      tenant: 'default',
      agent: recorded.host,
      ...call,
    };
    const plans = planFacts(policy, payload, {});
    const facts =
      plans.length > 0 ? await readFacts(plans, { call: payload.id, tool: call.tool, bytes }) : {};
    const { evaluation, unmet } = rehearsal.take(
      payload,
      evaluate(policy, payload, null, facts, recorded.at),
      recorded.at,
    );
    const { verdict, rules, asks, code } = evaluation;
    if (verdict !== 'block') hook.after(recorded);
    if (verdict === 'allow' || verdict === 'warn')
      return { outcome: verdict === 'allow' ? 'allowed' : 'listed', objections: [] };

    const about = (rule: string) => ({
      rule,
      reason: rules.find(({ id }) => id === rule)?.reason ?? 'no rule allows it',
      part: partFor(rule, evaluation),
    });
    if (verdict === 'ask') {
      const objections = asks.map((ask) => ({
        ...about(ask.rule),
        isMet: !unmet.includes(ask),
        isOffered: Boolean(ask.remember),
      }));
      return { outcome: unmet.length > 0 ? 'asked' : 'covered', objections };
    }
    const blocking = rules.filter((rule) => rule.verdict === 'block');
    // The gate's own reason may quote an argument.
    if (blocking.length === 0) return refused(code ?? 'block', 'the call could not be judged');
    return { outcome: 'blocked', objections: blocking.map(({ id }) => about(id)) };
  };
}
