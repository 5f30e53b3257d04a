// The changes to a policy file that stop the asking. An `allow` rule lifts only a tool's risk, so each rule that asks needs an exception.
import { FileError } from '@secondkey/config/files';
import { enforcing, matcherOf, parsePolicy, parsePolicyYaml, type Policy } from '@secondkey/policy-file';
import { defaultRuleId, sha256 } from '@secondkey/protocol';

interface WrittenRule {
  id: string;
  when?: string;
  verdict: string;
  reason: string;
}

/** A policy that has compiled, as far as its rules go. */
interface Written {
  tools: Record<string, { rules?: WrittenRule[] }>;
  rules?: WrittenRule[];
}

/** `under` is a key of `tools`, or null for the file's own `rules`. */
export interface Edits {
  add: { under: string | null; rule: Required<WrittenRule> }[];
  change: { under: string | null; id: string; when: string }[];
}

export interface Exception {
  tool: string;
  /** The ids of the rules that ask. */
  rules: string[];
  when: string;
}

export class Editor {
  readonly #policy: Policy;
  readonly #written: Written;
  readonly #entriesFor: (tool: string) => { key: string }[];

  constructor(policy: Policy) {
    this.#policy = policy;
    // Through JSON, so that an alias no longer shares its anchor's rules.
    this.#written = JSON.parse(JSON.stringify(parsePolicyYaml(policy.text, 'policy').value)) as Written;
    this.#entriesFor = matcherOf(Object.keys(this.#written.tools).map((key) => ({ key })));
  }

  /** The written rules that an exception would change. */
  asking({ tool, rules: ids }: Pick<Exception, 'tool' | 'rules'>) {
    return [null, ...this.#entriesFor(tool).map(({ key }) => key)].flatMap((under) =>
      (ownerIn(this.#written, under).rules ?? [])
        .filter(({ id, verdict }) => id !== defaultRuleId && ids.includes(id) && verdict === 'ask')
        .map((rule) => ({ under, rule })),
    );
  }

  editsFor(exceptions: readonly Exception[]): Edits {
    const changed = new Map<WrittenRule, Edits['change'][number]>();
    for (const exception of exceptions)
      for (const { under, rule } of this.asking(exception)) {
        const rest = changed.get(rule)?.when ?? (rule.when && `(\n${rule.when.trim()}\n)`);
        const when = `!(${exception.when})${rest ? ` &&\n${rest}` : ''}`;
        changed.set(rule, { under, id: rule.id, when });
      }
    const add = exceptions.map(({ tool, when }) => ({
      // An agent may have chosen the name, and a new key with a star in it would be a pattern.
      under: Object.hasOwn(this.#written.tools, tool) ? tool : null,
      rule: {
        id: `approved-${sha256(when).slice(0, 8)}`,
        when,
        verdict: 'allow',
        reason: 'people always approved such calls',
      },
    }));
    return { add, change: [...changed.values()] };
  }

  /** The policy after these edits, with all of it enforced. Nothing if it would be refused. */
  edited({ add, change }: Edits): Policy | undefined {
    const written = structuredClone(this.#written);
    for (const { under, rule } of add) (ownerIn(written, under).rules ??= []).push(rule);
    for (const { under, id, when } of change)
      for (const rule of ownerIn(written, under).rules ?? []) if (rule.id === id) rule.when = when;
    try {
      return enforcing(parsePolicy(JSON.stringify(written), 'suggestion', this.#policy.lock));
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }
}

const ownerIn = (written: Written, under: string | null): { rules?: WrittenRule[] } =>
  under === null ? written : (written.tools[under] ?? {});
