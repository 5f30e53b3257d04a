// The policy service keeps nothing, and only says which version it has. This service knows whether that is a change.
import { type Enactment, kinds, type Observing, policySubject, toTime } from '@secondkey/protocol';
import type { RulesInForce } from '../core/state.rules.ts';
import { type Command, emit } from '../core/world.rules.ts';

export const inForce = 'current';

/** Records come again, and from every replica, so only a later word replaces an earlier one. */
export function notePolicy(rules: RulesInForce & { version: string }): Command<void> {
  return {
    rulesInForce: [inForce],
    run(world) {
      const known = world.rulesInForce.get(inForce);
      if (known && known.since >= rules.since) return;
      world.rulesInForce.set(inForce, rules);
      const { version, observing } = rules;
      if (known?.version === version) {
        world.position++;
        return;
      }
      const switchedOff = switchedOffBy(known?.observing, observing);
      const claims = { version, since: toTime(rules.since), observing, switchedOff };
      emit(world, kinds.enactment, { subject: policySubject, tenant: null, data: {}, claims });
    },
  };
}

/** After a restore, so that the policy service's next word is compared with the log's last. */
export function adoptEnactment({ version, since, observing }: Enactment): Command<void> {
  return {
    rulesInForce: [inForce],
    run(world) {
      const known = world.rulesInForce.get(inForce);
      if (known && known.since >= Date.parse(since)) return;
      const hashes = known?.version === version ? known.hashes : [];
      world.rulesInForce.set(inForce, { version, observing, hashes, since: Date.parse(since) });
      world.position++;
    },
  };
}

const isRule = (name: string) => name.includes('#');

/** Whether what is said of a key of `tools` may hold for this tool or rule. The file's own rules have no key. */
function mayCover(tool: string, name: string): boolean {
  const [key = ''] = name.split('#');
  return key === tool || key === '' || key.includes('*') || tool.includes('*');
}

/** Where patterns leave it in doubt whether something was enforced before, it is named. */
export function switchedOffBy(before: Observing | undefined, after: Observing | undefined) {
  if (!after) return undefined;
  const { file = false, tools = [], rules = [], except = [] } = before ?? {};
  const wasObserved = (name: string) =>
    tools.includes(name) ||
    rules.includes(name) ||
    ((file || tools.some((tool) => name.startsWith(`${tool}#`))) &&
      !except.includes(name) &&
      except.every(isRule));
  // An exception also goes when its whole tool comes to be enforced.
  const mayBeObserved = (name: string) => after.file || after.tools.some((tool) => mayCover(tool, name));
  const noLongerExcepted = except.filter((name) => !after.except.includes(name) && mayBeObserved(name));
  const named = [...after.tools, ...after.rules].filter((name) => !wasObserved(name));
  const names = [...new Set([...named, ...noLongerExcepted])];
  const off = {
    file: after.file && !file,
    tools: names.filter((name) => !isRule(name)),
    rules: names.filter(isRule),
  };
  return off.file || names.length > 0 ? off : undefined;
}
