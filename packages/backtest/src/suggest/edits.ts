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
  change: { under: string | null; id: string; when: string; isInBraces: boolean }[];
}

export interface Exception {
  tool: string;
  /** The ids of the rules that ask. */
  rules: string[];
  when: string;
}

/** Where a rule's text is, however many tools have it. */
type Home = Omit<Edits['change'][number], 'when'>;

export class Editor {
  readonly #policy: Policy;
  readonly #written: Written;
  readonly #spellingOf: ReturnType<typeof parsePolicyYaml>['spellingOf'];
  /** Only of the rules whose `when` can be changed without changing another's. */
  readonly #homes = new Map<WrittenRule, Home>();
  readonly #entriesFor: (tool: string) => { key: string }[];

  constructor(policy: Policy) {
    this.#policy = policy;
    const { value, spellingOf } = parsePolicyYaml(policy.text, 'policy');
    this.#written = value as Written;
    this.#spellingOf = spellingOf;
    this.#findHomes();
    this.#entriesFor = matcherOf(Object.keys(this.#written.tools).map((key) => ({ key })));
  }

  /** Also makes one object of a rule that is written once, so that a change reaches all that it would in the file. */
  #findHomes(): void {
    const byOffset = new Map<number | undefined, WrittenRule>();
    for (const under of [null, ...Object.keys(this.#written.tools)]) {
      const { rules = [] } = ownerIn(this.#written, under);
      for (const [index, copy] of rules.entries()) {
        const path = [...pathTo(under), 'rules', index];
        const spelling = this.#spellingOf(...path);
        const rule = byOffset.get(spelling?.offset) ?? copy;
        byOffset.set(spelling?.offset, rule);
        rules[index] = rule;
        const lendsWhen = spelling?.isMerged || this.#spellingOf(...path, 'when')?.hasAnchor;
        if (spelling && !spelling.isBorrowed && !lendsWhen)
          this.#homes.set(rule, { under, id: rule.id, isInBraces: spelling.isFlow });
      }
    }
  }

  /** Where a new rule for a tool can be written and reach no other entry. Its `when` names the tool, so the file's own rules will do. */
  #placeFor(tool: string): string | null | undefined {
    // An agent may have chosen the name, and a new key with a star in it would be a pattern.
    const places = (Object.hasOwn(this.#written.tools, tool) ? [tool, null] : [null]).flatMap((under) => {
      const spellings = [pathTo(under), [...pathTo(under), 'rules']].map((path) => this.#spellingOf(...path));
      if (spellings.some((each) => each?.isBorrowed || each?.hasAnchor)) return [];
      return { under, isFlow: spellings.some((each) => each?.isFlow) };
    });
    return (places.find(({ isFlow }) => !isFlow) ?? places[0])?.under;
  }

  /** Whether the file's anchors let an exception be written without changing other rules. */
  canWrite(exception: Pick<Exception, 'tool' | 'rules'>): boolean {
    return this.#placeFor(exception.tool) !== undefined && this.asking(exception).every(({ home }) => home);
  }

  /** The written rules that an exception would change. */
  asking({ tool, rules: ids }: Pick<Exception, 'tool' | 'rules'>) {
    return [null, ...this.#entriesFor(tool).map(({ key }) => key)].flatMap((under) =>
      (ownerIn(this.#written, under).rules ?? [])
        .filter(({ id, verdict }) => id !== defaultRuleId && ids.includes(id) && verdict === 'ask')
        .map((rule) => ({ home: this.#homes.get(rule), rule })),
    );
  }

  editsFor(exceptions: readonly Exception[]): Edits {
    const changed = new Map<WrittenRule, Edits['change'][number]>();
    for (const exception of exceptions)
      for (const { home, rule } of this.asking(exception)) {
        if (!home) continue;
        const rest = changed.get(rule)?.when ?? (rule.when && `(\n${rule.when.trim()}\n)`);
        const when = `!(${exception.when})${rest ? ` &&\n${rest}` : ''}`;
        changed.set(rule, { ...home, when });
      }
    const add = exceptions.map(({ tool, when }) => ({
      under: this.#placeFor(tool) ?? null,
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

const pathTo = (under: string | null) => (under === null ? [] : ['tools', under]);

const ownerIn = (written: Written, under: string | null): { rules?: WrittenRule[] } =>
  under === null ? written : (written.tools[under] ?? {});
