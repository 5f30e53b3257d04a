import { bindFacts, evaluate, FactsUnavailable, resultMarks } from '@secondkey/policy-file';
import { directClaims, EvaluationClaims, kinds, payloadOf, signRecord } from '@secondkey/protocol';
import { between, sleep } from './clock.ts';
import { editions } from './policy.ts';

/** The policy service: the real `evaluate`, on the edition in force and the shop's facts. */
export function startJudge({ network, contextOf, receive }, shop) {
  const { author } = contextOf('policy');
  const reigns = [{ edition: editions[0], from: Date.now() }];

  async function factsFor({ tool, args }) {
    if (tool !== 'refund') return {};
    const order = { left: shop.left(args.order) };
    await sleep(between(1, 300));
    return network.strikes('facts unavailable', 0.03) ? new FactsUnavailable('no answer') : { order };
  }

  async function judge(kind, { payload, edit, facts, seen, asOf }, id, claimsOf = EvaluationClaims.parse) {
    const at = asOf ? Date.parse(asOf) : Date.now();
    const given = facts ?? (await factsFor(payload));
    const { policy } = reigns.at(-1).edition;
    const data = bindFacts(policy, payload, evaluate(policy, payload, edit, given, at), seen);
    const claims = { ...claimsOf(data), ...(facts && { repeat: true }) };
    return signRecord(author, kind, { id, subject: payload.id, tenant: payload.tenant, at, data, claims });
  }

  receive(
    kinds.action,
    async ({ data: action }) => {
      const verdict = await judge(
        kinds.verdict,
        { payload: payloadOf(action), edit: action.edit, seen: action.seen },
        action.id,
      );
      network.commit('policy', () => network.publish(verdict));
    },
    ({ status }) => status === 'proposed',
  );

  return {
    reigns,
    recheck: (query) => judge(kinds.recheck, query),
    marks: (query) => resultMarks(reigns.at(-1).edition.policy, query).marks,
    judgeDirectly: ({ payload }) =>
      judge(kinds.verdict, { payload, edit: null }, payload.id, (data) => directClaims(payload.salt, data)),
    enact(edition) {
      const { version, text, rememberable } = edition.policy;
      const claims = { version, rememberable };
      reigns.push({ edition, from: Date.now() });
      network.publish(
        signRecord(author, kinds.policy, {
          id: version,
          subject: version,
          tenant: null,
          at: Date.now(),
          data: { text },
          claims,
        }),
      );
    },
  };
}
