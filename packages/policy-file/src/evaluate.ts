// Every error is a block, unless it is in a part of the policy that is only observed.
import type { Edit, Evaluation, JsonObject, Payload } from '@secondkey/protocol';
import { toCel } from './cel/environment.ts';
import { faultOf, isTrue } from './cel/expression.ts';
import { match } from './decide.ts';
import { evaluationOf } from './evaluation.ts';
import { argsProblem, FactsUnavailable, missingLink } from './fact-plan.ts';
import { marksOf } from './marks.ts';
import { enforced, observesAll, observesAny } from './observe.ts';
import type { Policy, Tool } from './policy.ts';
import { refusalIn } from './preview.ts';
import { analysed, block, blockIfNameless, type Notes, ruleOn, type Ruling } from './ruling.ts';
import { partsOf, variablesOf } from './variables.ts';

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
  const held = judgeAs(tool);
  // The call is judged a second time, as if everything were enforced. That gives and takes no authority.
  const trial =
    tool && held.ruling.verdict !== 'block' && observesAny(tool) ? judgeAs(enforced(tool)) : undefined;
  const facts = given instanceof FactsUnavailable ? {} : given;
  return evaluationOf({ policy, tool, payload, edit, facts, now }, held, trial);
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
  const nameless = blockIfNameless(tool, payload);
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
    original,
    now: new Date(now),
    ...call,
    ...(!(isObserved && (unread || link)) && { facts: toCel(facts) }),
    ...('value' in parts && { parts: parts.value }),
  };
  const tried = match(tool.rules, payload, variables, notes);
  const { matched, error } = tried;
  const blocking = matched.find(({ verdict }) => verdict === 'block');
  const known = { matched, variables, parts: 'value' in parts ? parts.value : undefined };
  if (blocking)
    return { ...block('policy_rule', blocking.reason, matched), ...analysed(tool, 'block', known) };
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

  const found = {
    facts,
    isRead,
    ...tried,
    ...known,
    resource: resource && 'value' in resource ? resource.value : undefined,
    rowsMax: bound?.value,
  };
  return ruleOn(tool, payload, edit, found, notes);
}
