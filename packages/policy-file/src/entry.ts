import type { Place } from '@secondkey/config/files';
import { Context, type JsonObject } from '@secondkey/protocol';
import { z } from 'zod';
import { compileBinding } from './binding.ts';
import type { Variables } from './cel/environment.ts';
import { compileCondition, compileKey, compileParts } from './cel/expression.ts';
import { partsShapeOf } from './cel/inspect.ts';
import { compileFacts, type FactSource, shapeOfFact } from './facts.ts';
import type { ToolEntry } from './format.ts';
import { compileHttp, type HttpRun } from './http/run.ts';
import { compileMarks, type MarkSource } from './marks.ts';
import { compileCheck, compileOtherCall } from './other-calls.ts';
import type { Binding, Rule, Settings, Shared } from './policy.ts';
import { compilePostgres, type PostgresRun } from './postgres.ts';
import { compileResponseTest, responseShapes } from './response.ts';
import { compileRules } from './rules.ts';
import { type ArgsCheck, compileArgs } from './schema/args.ts';
import { toCurrentDialect } from './schema/dialects.ts';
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
  marks: MarkSource[];
  binding: Binding;
  rules: Rule[];
  /** Null unless the entry has the executor run it. */
  run: HttpRun | PostgresRun | null;
}

/** `pinnedArgs` is the schema that an MCP server gave for this very tool. */
export function compileEntry(
  key: string,
  written: ToolEntry,
  pinnedArgs: JsonObject | undefined,
  shared: Shared,
  place: Place,
): Entry {
  const { description, args, irreversible, sample, summary, resource, editorMayApprove, run } = written;
  const { requireOnBehalfOf, rememberRejection, eraseAfter, undo, check, failedWhen, repeats } = written;
  const checkArgs = args && compileArgs(args, place.at('args'));
  const shapes = shapesOf(toCurrentDialect(args ?? pinnedArgs ?? {}), written, shared.constants);
  const { original: _original, facts: _facts, now: _now, parts: _parts, ...ofCall } = shapes;
  if ((typeOf(shapes.args) ?? 'object') !== 'object') {
    throw place.at('args', 'type').error('must be object, as arguments always are');
  }
  const executed = typeof run === 'object' ? compileRun(run, shapes, shared, place.at('run')) : null;
  for (const name of ['reportWithin', 'keepResult'] as const)
    if (executed && written[name]) throw place.at(name).error('applies only with run: agent');
  if (run && failedWhen)
    throw place.at('failedWhen').error("is for an MCP server's tool. That of a request belongs in run.http");
  if (run === 'agent' && check)
    throw place.at('check').error('applies only to a tool that the executor runs');

  const settings: Settings = {
    description,
    args,
    irreversible,
    sample,
    requireOnBehalfOf,
    rememberRejection,
    eraseAfter,
    repeats,
  };
  if (undo) settings.undo = compileOtherCall(undo, { ...ofCall, result: {} }, place.at('undo'));
  if (check) settings.check = compileCheck(check, ofCall, place.at('check'));
  if (failedWhen)
    settings.failedWhen = compileResponseTest(failedWhen, responseShapes.mcp, place.at('failedWhen'));
  if (summary) settings.summary = compileSummary(summary, shapes, place.at('summary'));
  if (written.parts) settings.parts = compileParts(written.parts, ofCall, place.at('parts'));
  if (written.readsWhen)
    settings.readsWhen = compileCondition(written.readsWhen, shapes, place.at('readsWhen'));
  if (resource) settings.resource = compileKey(resource, shapes, place.at('resource'));
  if (editorMayApprove)
    settings.editorMayApprove = compileCondition(editorMayApprove, shapes, place.at('editorMayApprove'));
  const facts = compileFacts(
    written.facts,
    { ...shared, shapes: { ...ofCall, facts: shapes.facts } },
    place.at('facts'),
  );
  checkCountIsBound(written, place);
  const marks = compileMarks(written.marks, ofCall, place.at('marks'));
  const rules = compileRules(key, written.rules, shapes, shared, place.at('rules'));

  // Even where every rule names its reviewers, an edit can take a call out of their reach.
  const canAsk = written.risk === 'write' || rules.some(({ verdict }) => verdict === 'ask');
  if (canAsk && shared.review.seats.length === 0) {
    throw place.error('this tool can need review, so the file must set defaults.reviewers');
  }
  const binding = compileBinding(written, { ...ofCall, facts: shapes.facts }, place);
  return { key, written, place, settings, checkArgs, facts, binding, marks, rules, run: executed };
}

/** A reviewer takes a preview's count for a limit, so only the author's own word may leave it unenforced. */
function checkCountIsBound({ run, facts, risk }: ToolEntry, place: Place): void {
  if (risk === 'read' || typeof run !== 'object' || !('postgres' in run)) return;
  const [name] = Object.entries(facts).find(([, fact]) => 'preview' in fact) ?? [];
  if (name && run.postgres.rowsMax === undefined) {
    throw place
      .at('run', 'postgres')
      .error(
        `may change more rows than its preview shows. Set rowsMax: facts.${name}.rows, or any for no bound`,
      );
  }
}

function compileRun(
  run: Extract<ToolEntry['run'], object>,
  shapes: ReturnType<typeof shapesOf>,
  shared: Shared,
  place: Place,
) {
  return 'http' in run
    ? compileHttp(run.http, { shapes, credentials: shared.credentials }, place.at('http'))
    : compilePostgres(run.postgres, shapes, shared, place.at('postgres'));
}

const contextShape: Shape = z.toJSONSchema(Context);

function shapesOf(args: Shape, { facts, parts }: ToolEntry, constants: Shape) {
  return {
    args,
    original: args,
    facts: objectWith(
      Object.fromEntries(Object.entries(facts).map(([name, entry]) => [name, shapeOfFact(entry)])),
    ),
    constants,
    now: {},
    parts: partsShapeOf(parts),
    '#place': {},
    context: contextShape,
    agent: objectWith({ id: { type: 'string' }, owner: { type: 'string' } }),
    tool: objectWith({ name: { type: 'string' } }),
  } satisfies Variables<Shape>;
}
