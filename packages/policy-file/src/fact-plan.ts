// Which facts a call needs, and in what order they are fetched.
import type { Env } from '@secondkey/config';
import type { JsonObject, Payload } from '@secondkey/protocol';
import type { Variables } from './cel/environment.ts';
import { type FactRequest, linksOf, type Planned, requestProblem, requestsFor } from './facts.ts';
import type { Policy, Tool } from './policy.ts';
import { variablesOf } from './variables.ts';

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

export function argsProblem({ checkArgs, facts, run }: Tool, payload: Payload): string | undefined {
  return (
    checkArgs(payload.args) ??
    facts.map((source) => requestProblem(source, payload)).find(Boolean) ??
    run.argsProblem?.(payload)
  );
}

/** Why a fact was not fetched, if one was not. */
export function missingLink(tool: Tool, call: Variables<unknown>, facts: JsonObject): string | undefined {
  const source = tool.facts.find(({ name }) => !Object.hasOwn(facts, name));
  const links = source && linksOf(source, call, facts);
  return links && 'error' in links ? links.error : undefined;
}
