import { Context, type JsonObject } from '@secondkey/protocol';
import { z } from 'zod';
import { type ArgsCheck, compileArgs } from './args-schema.ts';
import type { Variables } from './cel/environment.ts';
import { compileCondition, compileKey } from './cel/expression.ts';
import type { RuleEntry, ToolEntry } from './format.ts';
import { compileEndpoint, compileHttp, type HttpRun } from './http.ts';
import type { Place } from './place.ts';
import type { FactSource, Review, Rule, Settings } from './policy.ts';
import { objectWith, type Shape, typeOf } from './shape.ts';
import { compileSummary } from './summary.ts';

/** One item of `tools`, compiled on its own. */
export interface Entry {
  /** A tool's name, or a pattern. */
  key: string;
  written: ToolEntry;
  place: Place;
  settings: Settings;
  checkArgs: ArgsCheck | undefined;
  facts: FactSource[];
  rules: Rule[];
  http: HttpRun | null;
}

/** `pinnedArgs` is the schema that an MCP server gave for this very tool. */
export function compileEntry(
  key: string,
  written: ToolEntry,
  pinnedArgs: JsonObject | undefined,
  defaults: Review,
  place: Place,
): Entry {
  const { description, args, irreversible, sample, summary, resource, editorMayApprove, run } = written;
  const checkArgs = args && compileArgs(args, place.at('args'));
  const shapes = shapesOf(args ?? pinnedArgs, written.facts);
  if ((typeOf(shapes.args) ?? 'object') !== 'object') {
    throw place.at('args', 'type').error('must be object, as arguments always are');
  }
  const http = typeof run === 'object' ? compileHttp(run.http, shapes.args, place.at('run', 'http')) : null;
  if (http && written.reportWithin) throw place.at('reportWithin').error('applies only with run: agent');

  const settings: Settings = { description, args, irreversible, sample };
  if (summary) settings.summary = compileSummary(summary, shapes.args, place.at('summary'));
  if (resource) settings.resource = compileKey(resource, shapes, place.at('resource'));
  if (editorMayApprove)
    settings.editorMayApprove = compileCondition(editorMayApprove, shapes, place.at('editorMayApprove'));
  const facts = Object.entries(written.facts).map(([name, source]) => ({
    ...compileEndpoint(source, shapes.args, place.at('facts', name)),
    name,
    pick: source.pick ?? null,
  }));
  const rules = compileRules(written.rules, shapes, defaults, place.at('rules'));

  // Even where every rule names its reviewers, an edit can take a call out of their reach.
  const canAsk = written.risk === 'write' || rules.some(({ verdict }) => verdict === 'ask');
  if (canAsk && defaults.seats.length === 0) {
    throw place.error('this tool can need review, so the file must set defaults.reviewers');
  }
  return { key, written, place, settings, checkArgs, facts, rules, http };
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

function shapesOf(args: Shape = {}, facts: ToolEntry['facts'] = {}): Variables<Shape> {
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
