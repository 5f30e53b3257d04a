import {
  canonicalJson,
  Context,
  type JsonObject,
  type MatchedRule,
  type RunTerms,
  sha256,
} from '@secondkey/protocol';
import { z } from 'zod';
import { type ArgsCheck, compileArgs } from './args-schema.ts';
import type { Variables } from './cel/environment.ts';
import { compileCondition, compileKey, type Expression } from './cel/expression.ts';
import type { PolicyEntry, RuleEntry, ToolEntry } from './format.ts';
import { compileEndpoint, compileHttp, type Endpoint, type HttpRun } from './http.ts';
import type { Place } from './place.ts';
import { objectWith, type Shape, typeOf } from './shape.ts';
import { compileSummary } from './summary.ts';
import type { Template } from './template.ts';

const defaultRunWithinMs = 3_600_000;
const defaultReportWithinMs = 15 * 60_000;
const defaultExpiresInMs = 24 * 3_600_000;

export interface Policy {
  /** SHA-256 of the file. */
  version: string;
  text: string;
  tools: ReadonlyMap<string, Tool>;
}

/** Who is asked, and how long they have. */
export interface Review {
  seats: string[][];
  expiresInMs: number;
  stepUp?: 'passkey';
}

export interface Rule extends MatchedRule {
  /** Null if the rule always matches. */
  when: Expression<boolean> | null;
  review: Review;
}

export interface FactSource extends Endpoint {
  name: string;
  pick: readonly string[] | null;
}

export interface Tool {
  /** Of what a call does. Rules are left out: a changed rule is for the recheck to judge. */
  hash: string;
  risk: ToolEntry['risk'];
  description: string | null;
  args: JsonObject | null;
  irreversible: string | null;
  /** The share of allowed calls that get a spot check. */
  sample: number;
  checkArgs: ArgsCheck | null;
  summary: Template | null;
  resource: Expression<string> | null;
  editorMayApprove: Expression<boolean> | null;
  facts: readonly FactSource[];
  rules: readonly Rule[];
  defaultReview: Review;
  /** Null for `run: agent`. */
  http: HttpRun | null;
  terms: RunTerms;
}

export function toolOf(policy: Policy, name: string): Tool | undefined {
  return policy.tools.get(name);
}

export function compileTools({ tools, defaults }: PolicyEntry, place: Place): Map<string, Tool> {
  const review = { seats: defaults.reviewers ?? [], expiresInMs: defaults.expiresIn ?? defaultExpiresInMs };
  return new Map(
    Object.entries(tools).map(([name, entry]) => [name, compileTool(entry, review, place.at('tools', name))]),
  );
}

function compileTool(entry: ToolEntry, defaultReview: Review, place: Place): Tool {
  const { risk, args, summary, resource, editorMayApprove, run } = entry;
  const checkArgs = args ? compileArgs(args, place.at('args')) : null;
  const shapes = shapesOf(entry);
  if ((typeOf(shapes.args) ?? 'object') !== 'object') {
    throw place.at('args', 'type').error('must be object, as arguments always are');
  }
  const http = run === 'agent' ? null : compileHttp(run.http, shapes.args, place.at('run', 'http'));
  if (http && entry.reportWithin) throw place.at('reportWithin').error('applies only with run: agent');

  const tool: Tool = {
    hash: sha256(canonicalJson({ args, run })),
    risk,
    description: entry.description ?? null,
    args: args ?? null,
    irreversible: entry.irreversible ?? null,
    sample: entry.sample ?? 0,
    checkArgs,
    summary: summary ? compileSummary(summary, shapes.args, place.at('summary')) : null,
    resource: resource ? compileKey(resource, shapes, place.at('resource')) : null,
    editorMayApprove: editorMayApprove
      ? compileCondition(editorMayApprove, shapes, place.at('editorMayApprove'))
      : null,
    facts: Object.entries(entry.facts).map(([name, source]) => ({
      ...compileEndpoint(source, shapes.args, place.at('facts', name)),
      name,
      pick: source.pick ?? null,
    })),
    rules: compileRules(entry.rules, shapes, defaultReview, place.at('rules')),
    defaultReview,
    http,
    terms: {
      by: http ? 'executor' : 'agent',
      withinMs: entry.runWithin ?? defaultRunWithinMs,
      timeoutMs: http?.timeoutMs ?? entry.reportWithin ?? defaultReportWithinMs,
      idempotentMs: http?.idempotentMs ?? null,
    },
  };
  // Even where every rule names its reviewers, an edit can take a call out of their reach.
  const canAsk = risk === 'write' || tool.rules.some(({ verdict }) => verdict === 'ask');
  if (canAsk && defaultReview.seats.length === 0) {
    throw place.error('this tool can need review, so the file must set defaults.reviewers');
  }
  return tool;
}

function compileRules(
  entries: RuleEntry[],
  shapes: Variables<Shape>,
  defaults: Review,
  place: Place,
): Rule[] {
  const ids = new Set<string>();
  return entries.map((entry, index) => {
    const { id, when, verdict, reason, reviewers, expiresIn, stepUp } = entry;
    const at = place.at(index);
    if (ids.has(id)) throw at.at('id').error(`duplicate rule id "${id}"`);
    ids.add(id);
    for (const key of ['reviewers', 'expiresIn', 'stepUp'] as const) {
      if (verdict !== 'ask' && entry[key]) throw at.at(key).error('applies only with verdict: ask');
    }
    return {
      id,
      verdict,
      reason,
      when: when ? compileCondition(when, shapes, at.at('when')) : null,
      review: { seats: reviewers ?? defaults.seats, expiresInMs: expiresIn ?? defaults.expiresInMs, stepUp },
    };
  });
}

const contextShape: Shape = z.toJSONSchema(Context);

function shapesOf({ args = {}, facts }: ToolEntry): Variables<Shape> {
  const picked = (pick?: string[]) =>
    pick ? objectWith(Object.fromEntries(pick.map((name) => [name, {}]))) : {};
  return {
    args,
    original: args,
    facts: objectWith(
      Object.fromEntries(Object.entries(facts).map(([name, { pick }]) => [name, picked(pick)])),
    ),
    context: contextShape,
    agent: objectWith({ id: { type: 'string' } }),
  };
}
