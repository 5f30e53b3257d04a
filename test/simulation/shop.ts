import { unsent } from '../../services/executor/src/rules.ts';
import { between, pick, sleep } from './clock.ts';
import { terms } from './policy.ts';

export const orderTotal = 400;
export const transitMsMax = 3000;

export const emailOf = (customer) => `${customer}@shop.test`;

const answered = (httpStatus, { customer }) => ({
  ...unsent(null),
  sent: true,
  httpStatus,
  ...(customer && { result: { email: emailOf(customer) } }),
});

/** Does as it is told, even past an order's total, so that its ledger shows whatever the gate let through. */
export function createShop(network, spawn, reached) {
  const requests = [];
  const effects = [];

  function take(request) {
    const { id, tool } = request;
    const since = Date.now() - terms.idempotentMs - (transitMsMax - terms.timeoutMs);
    if (tool === 'refund' && effects.some((effect) => effect.id === id && effect.at >= since)) {
      reached.add('the shop knew a key');
      return 200;
    }
    if (network.strikes('the shop refused', 0.12)) return pick([400, 429, 500]);
    effects.push({ ...request, at: Date.now() });
    return network.strikes('the shop failed after its effect', 0.05) ? 500 : 200;
  }

  return {
    requests,
    effects,
    tookEffect: (id) => effects.some((effect) => effect.id === id),
    left: (order) =>
      effects
        .filter(({ tool, args }) => tool === 'refund' && args.order === order)
        .reduce((left, { args }) => left - args.amount, orderTotal),

    async send({ id, tool, args }, path, startBy) {
      if (Date.now() >= startBy) return unsent('grant_expired');
      if (network.strikes('the shop was down', 0.05)) return unsent('ECONNREFUSED');
      const request = { id, tool, args: structuredClone(args), path, sentAt: Date.now() };
      requests.push(request);
      const reply = new Promise((resolve) => {
        spawn(async () => {
          await sleep(between(1, network.strikes('request delayed', 0.1) ? transitMsMax : 100));
          const status = take(request);
          await sleep(between(1, network.strikes('reply delayed', 0.1) ? transitMsMax : 100));
          if (!network.strikes('reply lost', 0.1)) resolve(answered(status, args));
        });
      });
      return Promise.race([reply, sleep(terms.timeoutMs).then(() => ({ ...unsent('timeout'), sent: true }))]);
    },
  };
}
