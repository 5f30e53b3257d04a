// A ruling as it is recorded: tied to its payload, policy and facts, and without what is withheld.
import { scopeOf } from '@secondkey/authority';
import {
  type Edit,
  type Evaluation,
  hashFacts,
  hashPayload,
  type JsonObject,
  type Payload,
  shorten,
  toTime,
} from '@secondkey/protocol';
import { barredFrom } from './barred.ts';
import { observesAll } from './observe.ts';
import type { Policy, Tool } from './policy.ts';
import type { Notes, Ruling } from './ruling.ts';
import { summarise } from './summary.ts';
import { withhold } from './withhold.ts';

const reasonLengthMax = 1000;

interface Case {
  policy: Policy;
  tool: Tool | undefined;
  payload: Payload;
  edit: Edit | null;
  facts: JsonObject;
  now: number;
}

interface Judged {
  ruling: Ruling;
  notes: Notes;
}

/** `trial` is the call as judged with everything enforced, which changes no verdict. */
export function evaluationOf(
  { policy, tool, payload, edit, facts: given, now }: Case,
  { ruling, notes }: Judged,
  trial: Judged | undefined,
): Evaluation {
  const { cleared } = notes;
  const faults = trial ? [...new Set([...notes.faults, ...trial.notes.faults])] : notes.faults;
  // A rule that could not be tried might have matched.
  const withholding = tool?.rules.filter((rule) => rule.withholds && !cleared.has(rule)) ?? [];
  const isWithheld = withholding.length > 0;
  const facts = isWithheld ? {} : given;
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
    // Not after the spread: Node 20 takes microseconds for each property that is added to a leading one.
    payloadHash: hashPayload(payload),
    ...ruling,
    ...(tool && trial && observation(tool, ruling, trial.ruling)),
    reason: brief(reason),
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
