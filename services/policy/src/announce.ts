import type { Policy } from '@secondkey/policy-file';
import { kinds, policySubject, signRecord } from '@secondkey/protocol';
import { readOnScrape, type ServiceContext } from '@secondkey/runtime';
import { watchPolicy } from '@secondkey/runtime/policy';

const againMs = 600_000;

/** Publishes each version before it is used. The approval service logs those that are a change. */
export function watchAndAnnounce(context: ServiceContext) {
  let announcedAt = performance.now();

  function announce({ version, text, lock, rememberable, observing }: Policy) {
    announcedAt = performance.now();
    const record = signRecord(context.author, kinds.policy, {
      id: version,
      subject: version,
      tenant: null,
      at: Date.now(),
      data: { text, lock },
      claims: { version, rememberable: [...rememberable], observing },
    });
    return context.publish({ ...record, key: policySubject });
  }

  const watch = watchPolicy(context, 'facts', announce);

  // A replica that brought another version and then stopped would otherwise have the last word.
  context.every('say which policy is in force', againMs / 10, async () => {
    if (performance.now() - announcedAt >= againMs) await announce(await watch.latest());
  });

  readOnScrape(context.metrics, {
    name: 'secondkey_policy_observed',
    help: 'How many tools and rules the policy observes and does not enforce, and 1 for the whole file',
    labelNames: ['scope'],
    read() {
      const { file = false, tools = [], rules = [] } = watch.current().observing ?? {};
      const counts = { file: Number(file), tool: tools.length, rule: rules.length };
      return Object.entries(counts).map(([scope, value]) => ({ labels: { scope }, value }));
    },
  });
  return watch;
}
