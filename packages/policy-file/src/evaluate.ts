import type { Env } from '@secondkey/config';
import { isOwnersAlone, scopeOf, standsInFor } from '@secondkey/authority';
import {
  type BlockCode,
  defaultRuleId,
  type Edit,
  type Evaluation,
  hashFacts,
  hashPayload,
  toTime,
  type HistoryRule,
  type JsonObject,
  type Mark,
  type Payload,
  sha256,
  shorten,
  Verdict,
} from '@secondkey/protocol';
import { unknownPart } from '@secondkey/shell';
import { analysisOf } from './analysis.ts';
import { barredFrom } from './barred.ts';
import { toCel, type Variables } from './cel/environment.ts';
import { faultOf, isTrue } from './cel/expression.ts';
import { type FactRequest, linksOf, type Planned, requestProblem, requestsFor } from './facts.ts';
import { keyOf, testFor } from './history.ts';
import { marksOf, marksTest } from './marks.ts';
import { enforced, observesAll, observesAny } from './observe.ts';
import type { Policy, Review, Rule, Tool } from './policy.ts';
import { refusalIn } from './preview.ts';
import { askOf } from './remember.ts';
import { summarise } from './summary.ts';
import { variablesOf } from './variables.ts';
import { withhold } from './withhold.ts';

const reasonLengthMax = 1000;

/** Stands in for facts that could not be read. Its reason is recorded, so it holds no URL or secret. */
export class FactsUnavailable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** How to fetch one fact, once those that it needs have been. */
export interface FactPlan {
  name: string;
  needs: readonly string[];
  /** Undefined if a link to it is missing. The fact is then left out, and `evaluate` says why. */
  requests: (facts: JsonObject) => Planned<FactRequest> | undefined;
}

/** What to fetch before `evaluate`, each after those that it needs. Nothing, for a call that is blocked anyway. */
export function planFacts(policy: Policy, payload: Payload, env: Env): FactPlan[] {
  const tool = policy.tool(payload.tool);
  if (!tool?.facts.length || argsProblem(tool, payload)) return [];
  const call = tool.facts.some((source) => source.with.size > 0) ? variablesOf(policy, payload) : {};
  return tool.facts.map((source) => ({
    name: source.name,
    needs: source.needs,
    requests(facts) {
      const links = linksOf(source, call, facts);
      return 'value' in links ? requestsFor(source, links.value, payload, env) : undefined;
    },
  }));
}

/** The placeholders that a fact would be fetched with after these others, or undefined if a link is missing. */
export function linksTo(
  policy: Policy,
  payload: Payload,
  name: string,
  facts: JsonObject,
): Planned<JsonObject> | undefined {
  const source = policy.tool(payload.tool)?.facts.find((each) => each.name === name);
  const links = source && linksOf(source, variablesOf(policy, payload), facts);
  return links && 'value' in links ? links.value : undefined;
}

type Ruling = Omit<
  Evaluation,
  'payloadHash' | 'policyVersion' | 'toolHash' | 'facts' | 'factsHash' | 'barred' | 'summary' | 'eraseAfterMs'
>;

/** What is learned on the way to a ruling. */
interface Notes {
  /** The rules that are found not to apply. */
  cleared: Set<Rule>;
  /** A line for each expression that gave an error. They quote no value. */
  faults: string[];
  /** The marks that the call leaves if it runs. */
  leaves: Mark[];
}

/** What a policy makes of a call, given its facts and the time. Pure. */
export function evaluate(
  policy: Policy,
  payload: Payload,
  edit: Edit | null,
  given: JsonObject | FactsUnavailable,
  now: number,
): Evaluation {
  const tool = policy.tool(payload.tool);
  function judgeAs(judged: Tool | undefined) {
    const notes: Notes = { cleared: new Set(), faults: [], leaves: [] };
    try {
      return { notes, ruling: judge(policy, judged, payload, edit, given, now, notes) };
    } catch (error) {
      // Judging is pure, so what fails once would fail for ever.
      const cause = `the call could not be judged: ${(error as Error).message}`;
      return { notes, ruling: block('condition_error', cause) };
    }
  }
  const { ruling, notes } = judgeAs(tool);
  // The call is judged a second time, as if everything were enforced. That gives and takes no authority.
  const trial = tool && ruling.verdict !== 'block' && observesAny(tool) && judgeAs(enforced(tool));
  const { cleared } = notes;
  const faults = trial ? [...new Set([...notes.faults, ...trial.notes.faults])] : notes.faults;
  // A rule that could not be tried might have matched.
  const withholding = tool?.rules.filter((rule) => rule.withholds && !cleared.has(rule)) ?? [];
  const isWithheld = withholding.length > 0;
  const facts = given instanceof FactsUnavailable || isWithheld ? {} : given;
  // An expression's error may quote a value.
  const reason =
    isWithheld && ruling.code === 'condition_error'
      ? ['the call could not be judged', ...faults].join(': ')
      : ruling.reason;
  const barred = [
    ...(tool?.bars?.(payload.args) ?? []),
    ...(edit && !ruling.editorMayApprove ? edit.editors : []),
  ];
  return {
    ...ruling,
    ...(trial && observation(tool, ruling, trial.ruling)),
    reason: brief(reason),
    payloadHash: hashPayload(payload),
    policyVersion: policy.version,
    evaluatedAt: toTime(now),
    toolHash: tool?.hash ?? null,
    facts,
    factsHash: hashFacts(payload, facts),
    ...(payload.owner && { owner: payload.owner }),
    barred: barredFrom(payload, barred),
    eraseAfterMs: (tool ?? policy.defaults).eraseAfter ?? null,
    summary: tool?.describe?.(payload.args) ?? summarise(tool?.summary, payload, facts),
    ...(policy.marks.size > 0 && { marking: { scope: scopeOf(payload), leaves: notes.leaves } }),
    ...(faults.length > 0 && { faults }),
    ...(isWithheld && withhold(payload.tool, ruling.analysis, withholding)),
  };
}

const brief = (reason: string) => shorten(reason, reasonLengthMax).toWellFormed();

/** What is said of the trial, unless the tool is enforced and no observed rule had a part in it. */
function observation(tool: Tool, ruling: Ruling, trial: Ruling): Partial<Ruling> | undefined {
  const { verdict, rules, reason, code } = trial;
  if (!tool.isObserved && !code && rules.length === ruling.rules.length) return undefined;
  const analysis = ruling.analysis ?? trial.analysis;
  return {
    observed: { verdict, rules, reason: brief(reason), ...(code && code !== 'policy_rule' && { code }) },
    ...(observesAll(tool) && { mode: 'observe' }),
    ...(analysis && { analysis }),
  };
}

function argsProblem({ checkArgs, facts, run }: Tool, payload: Payload): string | undefined {
  return (
    checkArgs(payload.args) ??
    facts.map((source) => requestProblem(source, payload)).find(Boolean) ??
    run.argsProblem?.(payload)
  );
}

function judge(
  policy: Policy,
  tool: Tool | undefined,
  payload: Payload,
  edit: Edit | null,
  given: JsonObject | FactsUnavailable,
  now: number,
  notes: Notes,
): Ruling {
  if (!tool) return block('unknown_tool', `the policy has no tool named ${payload.tool}`);
  const problem = argsProblem(tool, payload);
  if (problem) return block('invalid_args', problem);
  const { isObserved } = tool;
  const nameless =
    tool.requireOnBehalfOf &&
    !payload.context.onBehalfOf?.trim() &&
    block('on_behalf_of_required', 'the call must say in context.onBehalfOf whom it is for');
  if (nameless && !isObserved) return nameless;

  const call = variablesOf(policy, payload);
  const parts = partsOf(tool, payload, call);
  // The cause may quote the text.
  const invalidSql = (cause: string) =>
    block('invalid_args', tool.rules.some(({ withholds }) => withholds) ? 'the SQL is not valid' : cause);
  if ('error' in parts && parts.isInvalid) return invalidSql(parts.error);
  const unread = given instanceof FactsUnavailable && block('facts_unavailable', given.reason);
  if (unread && !isObserved) return unread;
  const facts = given instanceof FactsUnavailable ? {} : given;
  const refusal = refusalIn(tool.facts, facts);
  if (refusal) return invalidSql(refusal);
  if ('error' in parts) {
    notes.faults.push(faultOf('parts', parts));
    if (!isObserved) return block('condition_error', `what the call does could not be told: ${parts.error}`);
  }
  const link = unread ? undefined : missingLink(tool, call, facts);
  const original = edit ? toCel(edit.original) : call.args;
  // An observed tool goes on without what is not known, so that whatever is enforced and reads it is in error.
  const variables = {
    ...call,
    original,
    now: new Date(now),
    ...(!(isObserved && (unread || link)) && { facts: toCel(facts) }),
    ...('value' in parts && { parts: parts.value }),
  };
  const { matched, tests, firstSeen, error } = match(tool.rules, payload, variables, notes);
  const blocking = matched.find(({ verdict }) => verdict === 'block');
  const analysed = (verdict: Verdict) =>
    tool.parts &&
    'value' in parts &&
    verdict !== 'allow' && { analysis: analysisOf(parts.value, matched, verdict, variables) };
  if (blocking) return { ...block('policy_rule', blocking.reason, matched), ...analysed('block') };
  const failed = (cause: string) => unread || block('condition_error', link ?? cause, matched);
  const fault = isObserved ? error : (link ?? error);
  if (fault) return failed(fault);

  const resource = tool.resource?.(variables);
  if (resource && 'error' in resource) {
    notes.faults.push(faultOf('resource', resource));
    if (!observesAll(tool)) return failed(`the resource could not be named: ${resource.error}`);
  }

  const unmade = tool.run.fault?.(payload);
  if (unmade) return block('condition_error', unmade, matched);

  notes.leaves = marksOf(tool.marks ?? [], payload, variables, notes.faults);
  const reads = tool.readsWhen?.(variables) ?? { value: false };
  if ('error' in reads) {
    notes.faults.push(faultOf('readsWhen', reads));
    // It chooses the credential that SQL runs with.
    if (!isObserved || tool.run.kind === 'postgres')
      return failed(`readsWhen could not be checked: ${reads.error}`);
  }
  const isRead = isTrue(reads);

  const bound =
    tool.run.kind === 'postgres' && !isRead && tool.risk !== 'read' ? tool.run.rowsMax(variables) : undefined;
  if (bound && 'error' in bound) {
    notes.faults.push(faultOf('rowsMax', bound));
    return failed(`the rows that it may change could not be told: ${bound.error}`);
  }

  const usual = isObserved ? onlyObserved : riskDefaults[isRead ? 'read' : tool.risk];
  const deciding = decide(usual, tool.defaultReview, matched, edit !== null);
  const [first] = deciding;
  const { verdict, reason } = first;
  const { rememberRejection: withinMs } = tool;
  const asking = verdict === 'ask' ? deciding : [];
  const unowned = asking.find((rule) => lacksOwner(rule, payload));
  if (unowned) return block('owner_required', whyOwnerless(unowned, payload), matched);
  const demands = new Map(
    [...asking, ...tests.map(({ rule }) => rule)]
      .filter((rule) => rule.verdict === 'ask' && !rule.isObserved)
      .map((rule) => [rule, askOf(rule, tool, payload, facts, variables)]),
  );
  // Whoever is asked must not be the person whom the call is for.
  if (nameless && demands.size > 0) return nameless;
  const offers = [...demands.values()].flatMap((demand) => demand.offers ?? []);
  const mayApprove = edit && tool.editorMayApprove?.(variables);
  // These block nothing, and leave the call needing more of people. The reason tells them why.
  const lapses = [
    ...asking.flatMap((rule) => demands.get(rule)?.fault ?? []),
    ...(mayApprove && 'error' in mayApprove ? [faultOf('editorMayApprove', mayApprove)] : []),
  ];
  notes.faults.push(...new Set([...lapses, ...[...demands.values()].flatMap((each) => each.fault ?? [])]));
  return {
    verdict,
    code: null,
    reason: lapses.length > 0 ? `${reason} (not worked out: ${lapses.join('; ')})` : reason,
    rules: listed(matched),
    asks: asking.flatMap((rule) => demands.get(rule)?.ask ?? []),
    expiresInMs: asking.length > 0 ? Math.min(...asking.map(({ review }) => review.expiresInMs)) : null,
    resource: resource && 'value' in resource ? sha256(`${payload.tenant}\n${resource.value}`) : null,
    editorMayApprove: Boolean(mayApprove && 'value' in mayApprove && mayApprove.value),
    spotCheck: verdict === 'warn' || (verdict === 'allow' && lotOf(payload) < (tool.sample ?? 0)),
    ...(isRead && { isRead }),
    ...(bound && { rowsMax: bound.value }),
    irreversible: isRead ? null : (tool.irreversible ?? null),
    undoable: !isRead && tool.undo !== undefined,
    history: tests.map(({ rule, ref, test }) => ({
      ref,
      test,
      id: rule.id,
      verdict: rule.verdict,
      reason: rule.reason,
      ask: demands.get(rule)?.ask ?? null,
      expiresInMs: demands.has(rule) ? rule.review.expiresInMs : null,
      precedes: tool.rules.indexOf(rule) < tool.rules.indexOf(first),
      ...(lacksOwner(rule, payload) && { verdict: 'block', reason: whyOwnerless(rule, payload), ask: null }),
      ...(rule.isObserved && {
        verdict: 'allow',
        observed: lacksOwner(rule, payload) ? 'block' : rule.verdict,
      }),
    })),
    marks: firstSeen,
    repeats:
      typeof withinMs === 'number' && (!isObserved || demands.size > 0)
        ? { key: sameCallKey(payload), withinMs }
        : null,
    run: tool.terms,
    ...analysed(verdict),
    ...(offers.length > 0 && { rememberable: offers }),
  };
}

const lacksOwner = ({ verdict, review }: Rule, { owner }: Payload) =>
  verdict === 'ask' && !owner && review.seats.some(isOwnersAlone);

const whyOwnerless = ({ id }: Rule, { agent }: Payload) =>
  `the rule ${id} asks the agent's owner, and ${agent} has none. An admin can give it one`;

export function partsOf({ parts }: Tool, { tool }: Payload, call: Variables<unknown>) {
  return parts?.(call) ?? { value: [unknownPart(tool, 'the policy does not say what this tool does')] };
}

/** Why a fact was not fetched, if one was not. */
function missingLink(tool: Tool, call: Variables<unknown>, facts: JsonObject): string | undefined {
  const source = tool.facts.find(({ name }) => !Object.hasOwn(facts, name));
  const links = source && linksOf(source, call, facts);
  return links && 'error' in links ? links.error : undefined;
}

/** From 0 up to 1. It comes from the salt, so it is the same on redelivery and the agent cannot choose it. */
const lotOf = ({ salt }: Payload) => Number.parseInt(sha256(salt).slice(0, 8), 16) / 2 ** 32;

/** Tries every enforced rule, so that the order of the file decides nothing but the reason. An observed one only counts. */
function match(
  rules: readonly Rule[],
  payload: Payload,
  variables: Variables<unknown>,
  { cleared, faults }: Notes,
) {
  const matched: Rule[] = [];
  const tests: ({ rule: Rule } & Pick<HistoryRule, 'ref' | 'test'>)[] = [];
  const firstSeen: string[] = [];
  let error: string | undefined;
  for (const rule of rules) {
    const { id, when, history, isObserved } = rule;
    if (isObserved && !history) continue;
    const applies = when?.(variables) ?? { value: true };
    const test =
      history?.kind === 'marks'
        ? marksTest(history, payload, variables)
        : history && testFor(history, payload, variables);
    // A value is seen by any call that runs with it, whether or not the rule applies to that call.
    if (test && 'value' in test && test.value.kind === 'firstSeen') firstSeen.push(test.value.key);

    if ('value' in applies && !applies.value) {
      cleared.add(rule);
      continue;
    }
    const fault = [applies, test].find((result) => result && 'error' in result);
    if (fault && 'error' in fault) {
      faults.push(faultOf(`rule ${id}`, fault));
      if (!isObserved) error ??= `rule ${id} could not be checked: ${fault.error}`;
    } else if (history && test && 'value' in test) tests.push({ rule, ref: history.ref, test: test.value });
    else matched.push(rule);
  }
  return { matched, tests, firstSeen, error };
}

const riskDefaults = {
  read: { verdict: 'allow', reason: 'a read needs no review' },
  draft: { verdict: 'warn', reason: 'a draft runs, and is listed for later review' },
  write: { verdict: 'ask', reason: 'a write needs review unless a rule allows it' },
} as const;

const onlyObserved = { verdict: 'allow', reason: 'the call is only observed' } as const;

type Usual = Pick<Rule, 'verdict' | 'reason'>;

const strictness = ({ verdict }: Rule) => Verdict.options.indexOf(verdict);

/** The strictest rules, in the file's order. A default counts as a rule only where it is stricter still. */
function decide(usual: Usual, defaultReview: Review, matched: Rule[], edited: boolean): [Rule, ...Rule[]] {
  const byDefault = (ruling: Usual): Rule => ({
    ...ruling,
    id: defaultRuleId,
    when: null,
    review: defaultReview,
  });
  const candidates = [...matched];
  if (!matched.some(({ verdict }) => verdict === 'allow')) candidates.push(byDefault(usual));
  if (edited) candidates.push(byDefault({ verdict: 'ask', reason: 'an edited call needs review' }));

  const first = candidates.reduce((one, other) => (strictness(other) > strictness(one) ? other : one));
  const deciding = [
    first,
    ...matched.filter((rule) => rule !== first && rule.verdict === first.verdict),
  ] as const;
  // An agent that sets off a rule for every tool must not get milder reviewers than the tool's own by it.
  const fallback = candidates.find(({ id, verdict }) => id === defaultRuleId && verdict === 'ask');
  const isReplaced = deciding.some(
    ({ isCommon, review, remember }) => !isCommon || standsInFor({ ...review, remember }, defaultReview),
  );
  return fallback && !isReplaced ? [...deciding, fallback] : [...deciding];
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
    undoable: false,
    history: [],
    marks: [],
    repeats: null,
    run: null,
  };
}

/** `npm test` in another project is another call. */
function sameCallKey({ tenant, agent, tool, args, context: { workspace } }: Payload): string {
  return keyOf(tenant, agent, tool, args, ...(workspace ? [workspace] : []));
}

function listed(rules: Rule[]): Evaluation['rules'] {
  return rules.map(({ id, verdict, reason }) => ({ id, verdict, reason }));
}
