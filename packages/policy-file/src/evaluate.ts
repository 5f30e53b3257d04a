import {
  type BlockCode,
  canonicalJson,
  type Edit,
  type Evaluation,
  hashPayload,
  type JsonObject,
  type Payload,
  personTag,
  sha256,
  shorten,
  Verdict,
} from '@secondkey/protocol';
import type { Env } from '@secondkey/runtime';
import { toCel, type Variables } from './cel/environment.ts';
import { defaultRuleId } from './format.ts';
import { type Address, addressOf } from './http.ts';
import type { Policy, Rule, Tool } from './policy.ts';
import { summarise } from './summary.ts';
import { urlProblem } from './url.ts';

const reasonLengthMax = 1000;

/** Stands in for facts that could not be read. Its reason is recorded, so it holds no URL or secret. */
export class FactsUnavailable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export interface FactRequest extends Address {
  name: string;
  pick: readonly string[] | null;
}

/** What to fetch before `evaluate`. Nothing, for a call that is blocked whatever the facts are. */
export function factRequests(policy: Policy, { tool: name, args }: Payload, env: Env): FactRequest[] {
  const tool = policy.tool(name);
  if (!tool?.facts.length || argsProblem(tool, args)) return [];
  return tool.facts.map((source) => ({
    name: source.name,
    pick: source.pick,
    ...addressOf(source, args, env),
  }));
}

type Ruling = Omit<
  Evaluation,
  'payloadHash' | 'policyVersion' | 'toolHash' | 'facts' | 'factsHash' | 'barred' | 'summary'
>;

/** What a policy makes of a call, given its facts. Pure. */
export function evaluate(
  policy: Policy,
  payload: Payload,
  edit: Edit | null,
  given: JsonObject | FactsUnavailable,
): Evaluation {
  const tool = policy.tool(payload.tool);
  const ruling = judge(tool, payload, edit, given);
  const facts = given instanceof FactsUnavailable ? {} : given;
  const { onBehalfOf } = payload.context;
  const barred = [
    ...(onBehalfOf ? [onBehalfOf] : []),
    ...(edit && !ruling.editorMayApprove ? edit.editors : []),
  ];
  return {
    ...ruling,
    reason: shorten(ruling.reason, reasonLengthMax).toWellFormed(),
    payloadHash: hashPayload(payload),
    policyVersion: policy.version,
    toolHash: tool?.hash ?? null,
    facts,
    factsHash: sha256(payload.salt + canonicalJson(facts)),
    barred: [...new Set(barred.map((person) => personTag(payload.id, person)))],
    summary: summarise(tool?.summary ?? null, payload.tool, payload.args),
  };
}

function argsProblem({ checkArgs, facts, http }: Tool, args: JsonObject): string | undefined {
  const endpoints = http ? [...facts, http] : facts;
  return checkArgs(args) ?? endpoints.map(({ url }) => urlProblem(url, args)).find(Boolean);
}

function judge(
  tool: Tool | undefined,
  payload: Payload,
  edit: Edit | null,
  facts: JsonObject | FactsUnavailable,
): Ruling {
  if (!tool) return block('unknown_tool', `the policy has no tool named ${payload.tool}`);
  const problem = argsProblem(tool, payload.args);
  if (problem) return block('invalid_args', problem);
  if (facts instanceof FactsUnavailable) return block('facts_unavailable', facts.reason);

  const variables = variablesOf(payload, edit, facts);
  const { matched, error } = match(tool.rules, variables);
  const blocking = matched.find(({ verdict }) => verdict === 'block');
  if (blocking) return block('policy_rule', blocking.reason, matched);
  if (error) return block('condition_error', error, matched);

  const resource = tool.resource?.(variables);
  if (resource && 'error' in resource) {
    return block('condition_error', `the resource could not be named: ${resource.error}`, matched);
  }

  const deciding = decide(tool, matched, edit !== null);
  const [{ verdict, reason }] = deciding;
  const asking = verdict === 'ask' ? deciding : [];
  const mayApprove = edit && tool.editorMayApprove?.(variables);
  return {
    verdict,
    code: null,
    reason,
    rules: listed(matched),
    asks: asking.map(({ id, review }) => ({
      rule: id,
      seats: review.seats,
      ...(review.stepUp && { stepUp: review.stepUp }),
    })),
    expiresInMs: asking.length > 0 ? Math.min(...asking.map(({ review }) => review.expiresInMs)) : null,
    resource: resource ? sha256(`${payload.tenant}\n${resource.value}`) : null,
    editorMayApprove: Boolean(mayApprove && 'value' in mayApprove && mayApprove.value),
    spotCheck: verdict === 'warn' || (verdict === 'allow' && lotOf(payload) < (tool.sample ?? 0)),
    irreversible: tool.irreversible ?? null,
    run: tool.terms,
  };
}

/** From 0 up to 1. It comes from the salt, so it is the same on redelivery and the agent cannot choose it. */
const lotOf = ({ salt }: Payload) => Number.parseInt(sha256(salt).slice(0, 8), 16) / 2 ** 32;

function variablesOf(
  { args, context, agent }: Payload,
  edit: Edit | null,
  facts: JsonObject,
): Variables<unknown> {
  const current = toCel(args);
  return {
    args: current,
    original: edit ? toCel(edit.original) : current,
    facts: toCel(facts),
    context: toCel(context),
    agent: toCel({ id: agent }),
  };
}

/** Tries every rule, so that the order of the file decides nothing but the reason. */
function match(rules: readonly Rule[], variables: Variables<unknown>): { matched: Rule[]; error?: string } {
  const matched: Rule[] = [];
  let error: string | undefined;
  for (const rule of rules) {
    const result = rule.when?.(variables) ?? { value: true };
    if ('error' in result) error ??= `rule ${rule.id} could not be checked: ${result.error}`;
    else if (result.value) matched.push(rule);
  }
  return { matched, error };
}

const riskDefaults = {
  read: { verdict: 'allow', reason: 'a read needs no review' },
  draft: { verdict: 'warn', reason: 'a draft runs, and is listed for later review' },
  write: { verdict: 'ask', reason: 'a write needs review unless a rule allows it' },
} as const;

const strictness = ({ verdict }: Rule) => Verdict.options.indexOf(verdict);

/** The strictest rules, in the file's order. A default counts as a rule only where it is stricter still. */
function decide({ risk, defaultReview }: Tool, matched: Rule[], edited: boolean): [Rule, ...Rule[]] {
  const byDefault = (ruling: Pick<Rule, 'verdict' | 'reason'>): Rule => ({
    ...ruling,
    id: defaultRuleId,
    when: null,
    review: defaultReview,
  });
  const candidates = [...matched];
  if (!matched.some(({ verdict }) => verdict === 'allow')) candidates.push(byDefault(riskDefaults[risk]));
  if (edited) candidates.push(byDefault({ verdict: 'ask', reason: 'an edited call needs review' }));

  const first = candidates.reduce((one, other) => (strictness(other) > strictness(one) ? other : one));
  return [first, ...matched.filter((rule) => rule !== first && rule.verdict === first.verdict)];
}

function block(code: BlockCode, reason: string, matched: Rule[] = []): Ruling {
  return {
    verdict: 'block',
    code,
    reason,
    rules: listed(matched),
    asks: [],
    expiresInMs: null,
    resource: null,
    editorMayApprove: false,
    spotCheck: false,
    irreversible: null,
    run: null,
  };
}

function listed(rules: Rule[]): Evaluation['rules'] {
  return rules.map(({ id, verdict, reason }) => ({ id, verdict, reason }));
}
