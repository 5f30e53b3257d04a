import { confirmResult } from '@secondkey/backtest';
import { conform, didYouMean, type Place } from '@secondkey/config/files';
import {
  bindFacts,
  enforcing,
  evaluate,
  FactsUnavailable,
  linksTo,
  type Policy,
  Preview,
} from '@secondkey/policy-file';
import {
  type Allowance,
  applyHistory,
  giveBack,
  leaveMarks,
  type Marks,
  renewMarks,
  settleHistory,
} from '@secondkey/authority';
import { type Evaluation, type JsonObject, JsonObjectSchema, type Payload } from '@secondkey/protocol';
import type { Call, Case, Expectation } from './test-file.ts';

const unavailable = new FactsUnavailable('the facts could not be read');

/** How the policy's answer differs from what the case expects. Throws if the case itself is at fault. */
export function runCase(policy: Policy, testCase: Case): string[] {
  const { expect } = testCase;
  const failures = differences(expect, outcomeUnder(enforcing(policy), testCase));
  const held = expect.enforced && outcomeUnder(policy, testCase);
  if (!held || held.verdict === expect.enforced) return failures;
  return [...failures, `expected enforced ${expect.enforced}, got ${outcomeOf(held)}`];
}

function outcomeUnder(policy: Policy, testCase: Case): Evaluation {
  const { earlier, expect, place } = testCase;
  if (!policy.tool(testCase.tool) && expect.code !== 'unknown_tool') {
    throw place.at('tool').error(`the policy has no such tool${didYouMean(testCase.tool, policy.names)}`);
  }
  const now = testCase.now ? Date.parse(testCase.now) : Date.now();
  if (expect.moved && !testCase.seen)
    throw place.at('expect', 'moved').error('needs seen, to compare facts with');
  const seen =
    testCase.seen && judge(policy, { ...testCase, facts: testCase.seen }, now, place.at('seen')).facts;
  const own = bindFacts(policy, payloadFor(testCase, 0), judge(policy, testCase, now, place), seen);
  const store = {
    allowances: new Map<string, Allowance>(),
    seen: new Map<string, true>(),
    marks: new Map<string, Marks>(),
  };

  let played = 0;

  function settle(evaluation: Evaluation, time: number) {
    if (evaluation.marking) renewMarks(store, evaluation.marking.scope, time);
    const { tripped, shares } = settleHistory(store, evaluation.history, time);
    return { settled: applyHistory(evaluation, tripped), shares };
  }

  function play({ call, evaluation, outcome, result, ago }: (typeof calls)[number]): void {
    const time = now - ago;
    const { settled, shares } = settle(evaluation, time);
    const { verdict, marks: firstSeen, marking } = settled;
    if (verdict === 'block' || outcome === 'failed') giveBack(store, shares);
    if (verdict === 'block') return;
    const payload = payloadFor(call, ++played);
    if (marking) leaveMarks(store, marking, payload, time);
    if (outcome !== 'executed') return;
    for (const key of firstSeen) store.seen.set(key, true);
    if (marking) confirmResult(store, policy, { payload, marking }, { result }, time);
  }

  const calls = earlier.map(({ times, ago = 0, outcome, result, ...changes }, index) => {
    const at = place.at('earlier', index);
    const isSameTool = (changes.tool ?? testCase.tool) === testCase.tool;
    const call = { ...testCase, ...(!isSameTool && { args: {}, facts: {} }), ...changes };
    const evaluation = judge(policy, call, now - ago, at);
    if (isMishap(evaluation)) throw at.error(`could never have run: ${outcomeOf(evaluation)}`);
    return { call, evaluation, outcome, result, times, ago };
  });
  for (const call of calls.toSorted((a, b) => b.ago - a.ago))
    for (let time = 0; time < call.times; time++) play(call);
  return settle(own, now).settled;
}

function payloadFor({ tool, args, context, agent, owner }: Call, number: number): Payload {
  return {
    id: `act_${`${number}`.padStart(32, '0')}`,
    salt: '',
    tenant: 'default',
    agent,
    owner,
    tool,
    args,
    context,
  };
}

function judge(policy: Policy, call: Call, now: number, place: Place): Evaluation {
  const { tool, facts } = call;
  const payload = payloadFor(call, 0);
  const withoutFacts = evaluate(policy, payload, null, unavailable, now);
  // A call that is blocked whatever the facts are needs none.
  if ((withoutFacts.code ?? withoutFacts.observed?.code) !== 'facts_unavailable') return withoutFacts;
  const sources = policy.tool(tool)?.facts ?? [];
  if (facts === 'unavailable') {
    if (sources.length === 0) throw place.at('facts').error(`${tool} has no facts`);
    return withoutFacts;
  }
  checkKeys(
    facts,
    sources.map(({ name }) => name),
    `is no fact of ${tool}`,
    place.at('facts'),
  );
  const known: JsonObject = {};
  for (const source of sources) {
    const { name, pick, each } = source;
    const at = place.at('facts', name);
    if ('database' in source) {
      known[name] = conform(Preview, facts[name] ?? {}, at);
      continue;
    }
    const links = linksTo(policy, payload, name, known);
    if (links === undefined) {
      if (Object.hasOwn(facts, name))
        throw at.error('could not be looked up with these facts, so leave it out');
      continue;
    }
    const fact = (known[name] = links === null ? (facts[name] ?? null) : facts[name]);
    if (fact === undefined) throw at.error(`is missing, and ${tool} needs it. null stands for a 404`);
    if (links === null && fact !== null)
      throw at.error('has nothing to look up with these facts, so it is null');
    if (!each || !Array.isArray(links)) checkAnswer(fact, pick, at);
    else if (!Array.isArray(fact) || fact.length !== links.length)
      throw at.error(`expected a list of ${links.length}, one for each item`);
    else fact.forEach((item, index) => checkAnswer(item, pick, at.at(index)));
  }
  return evaluate(policy, payload, null, known, now);
}

function checkAnswer(answer: unknown, pick: readonly string[] | null, place: Place): void {
  if (!pick || answer === null) return;
  const fact = JsonObjectSchema.safeParse(answer);
  if (!fact.success) throw place.error(`expected null, or an object with ${pick.join(', ')}`);
  checkKeys(fact.data, pick, 'is not picked by the policy', place);
}

function checkKeys(given: JsonObject, known: readonly string[], problem: string, place: Place): void {
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) throw place.at(stray).error(problem + didYouMean(stray, known));
}

/** A block that no rule asked for, such as a slip in the case would cause. */
const isMishap = ({ code }: Evaluation) => code !== null && code !== 'policy_rule';

const outcomeOf = ({ verdict, code, reason }: Evaluation) =>
  `${verdict}${code ? ` (${code})` : ''}: ${reason}`;

const listOf = (items: readonly string[]) => `[${items.toSorted().join(', ')}]`;
const seatsOf = (seats: readonly string[][]) =>
  listOf(seats.map((roles) => (roles.length > 1 ? listOf(roles) : roles.join())));

/** A vote counts towards every rule, so a seat that several rules name is listed as often as any one names it. */
function seatsAsked({ asks }: Evaluation): string[][] {
  const numbered = asks.flatMap(({ seats }) => {
    const names = seats.map(listOf);
    const nth = (index: number) => names.slice(0, index).filter((name) => name === names[index]).length;
    return seats.map((seat, index) => [`${names[index]}${nth(index)}`, seat] as const);
  });
  return [...new Map(numbered).values()];
}

function differences(expected: Expectation, actual: Evaluation): string[] {
  const outcome = outcomeOf(actual);
  if (expected.verdict !== actual.verdict) return [`expected ${expected.verdict}, got ${outcome}`];
  if (!expected.code && isMishap(actual)) {
    return [`expected a rule to block (set code for any other cause), got ${outcome}`];
  }
  const { code, reason, rules, reviewers, moved, rememberable, remembers } = expected;
  const offered = (actual.rememberable ?? []).filter(({ rule }) =>
    actual.asks.some((ask) => ask.rule === rule),
  );
  const stringsOf = (strings: string[]) => listOf(strings.map((each) => JSON.stringify(each)));
  const pairs = {
    code: [code, actual.code ?? 'none'],
    reason: [reason === undefined ? undefined : `"${reason}"`, `"${actual.reason}"`],
    rules: [rules && listOf(rules), listOf(actual.rules.map(({ id }) => id))],
    reviewers: [reviewers && seatsOf(reviewers), seatsOf(seatsAsked(actual))],
    moved: [moved && listOf(moved), listOf(actual.moved?.map(({ fact }) => fact) ?? [])],
    rememberable: [rememberable, actual.asks.length > 0 && actual.asks.every(({ remember }) => remember)],
    remembers: [remembers && stringsOf(remembers), stringsOf(offered.flatMap(({ each }) => each ?? []))],
  };
  return Object.entries(pairs).flatMap(([key, [wanted, got]]) =>
    wanted === undefined || wanted === got ? [] : `expected ${key} ${wanted}, got ${got}`,
  );
}
