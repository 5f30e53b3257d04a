import { didYouMean, mapInSteps, type Place, type Steps } from '@secondkey/config/files';
import { canonicalJson, changeTool, type Repeats, Risk, sha256 } from '@secondkey/protocol';
import { programsWith } from '@secondkey/shell';
import { principalChanger } from './built-in.ts';
import { toCel } from './cel/environment.ts';
import { countersIn } from './counts.ts';
import { compileDatabases } from './databases.ts';
import { compileEntry, type Entry } from './entry.ts';
import type { PolicyEntry } from './format.ts';
import { keyOf } from './history.ts';
import { compileCredentials } from './http/credentials.ts';
import type { Lock } from './lock.ts';
import { isPattern, matcherOf } from './matcher.ts';
import { observingIn } from './observe.ts';
import type { OtherCall, Policy, PolicySource, Review, Rule, Run, Settings, Tool } from './policy.ts';
import { everyTool } from './rules.ts';
import { agentRun } from './run.ts';
import { compileServer, type McpRun, pinnedTools, serverNameIn } from './servers.ts';
import { shapeOf } from './shape.ts';

const defaultRunWithinMs = 3_600_000;
const defaultExpiresInMs = 24 * 3_600_000;

const defaultRememberRejectionMs = 10 * 60_000;

export function* compilePolicy(
  written: PolicyEntry & { rulesComeFirst: boolean },
  lock: Lock,
  place: Place,
): Steps<Omit<Policy, keyof PolicySource | 'version'>> {
  const { reviewers = [], expiresIn = defaultExpiresInMs } = written.defaults;
  const defaults = { seats: reviewers, expiresInMs: expiresIn };
  const { constants, programs, sqlFunctions } = written;
  const partsByKey = Object.entries(written.tools).flatMap(([key, { parts }]) =>
    parts ? [[key, parts]] : [],
  );
  const shared = {
    review: defaults,
    constants: shapeOf(constants),
    credentials: new Map(
      yield* mapInSteps(
        Object.entries(written.credentials),
        ([name, entry]) => [name, compileCredentials(entry, place.at('credentials', name))] as const,
      ),
    ),
    marks: new Set(Object.values(written.tools).flatMap(({ marks = {} }) => Object.keys(marks))),
    databases: compileDatabases(written.databases, place.at('databases')),
    sqlFunctions: new Set(sqlFunctions),
    hash: keyOf(constants, programs, Object.fromEntries(partsByKey), ...sqlFunctions),
  };
  const servers = new Map(
    yield* mapInSteps(
      Object.entries(written.servers),
      ([name, server]) =>
        [name, compileServer(name, server, shared.credentials, place.at('servers', name))] as const,
    ),
  );
  const pinned = yield* pinnedTools(servers, lock, Object.keys(written.tools));
  const entries = yield* mapInSteps(Object.entries(written.tools), ([key, entry]) =>
    compileEntry(key, entry, pinned.get(key)?.definition.inputSchema, shared, place.at('tools', key)),
  );
  const common = compileEntry(everyTool, { facts: {}, rules: written.rules }, undefined, shared, place);
  const entriesFor = matcherOf(written.rulesComeFirst ? [common, ...entries] : [...entries, common]);
  const { rememberRejection = defaultRememberRejectionMs, eraseAfter } = written.defaults;

  for (const name of [...Object.keys(written.tools), ...pinned.keys()]) {
    const clash = clashIn(entriesFor(name));
    if (clash) throw clash.error(`another entry for ${name} has a fact of this name: rename one`);
    checkRemembering(name, entriesFor(name));
    yield;
  }

  function assemble(name: string): Tool | undefined {
    if (name === changeTool) return principalChanger;
    const mcp = pinned.get(name) ?? null;
    // A resource or a prompt is closed until an entry for its server's own gives it a risk.
    const opens = ({ key, written }: Entry) => written.risk && key.startsWith(`${mcp?.server.name}:`);
    if (mcp?.definition.material && !entriesFor(name).some(opens)) return undefined;
    // Whatever a pattern says, nothing but a pinned tool goes by a server's name.
    return !mcp && servers.has(serverNameIn(name))
      ? undefined
      : merge(entriesFor(name), mcp, defaults, { rememberRejection, eraseAfter }, written.mode);
  }

  const named = entries.filter(({ key }) => !isPattern(key));
  const tools = new Map(
    yield* mapInSteps(
      [...named.map(({ key }) => key), ...pinned.keys()],
      (name) => [name, assemble(name)] as const,
    ),
  );
  for (const { key, written: entry, place: at } of named) {
    if (key === changeTool) throw at.error('is built in, and cannot be changed');
    const server = serverNameIn(key);
    if (servers.has(server)) {
      if (entry.run) throw at.at('run').error(`does not apply, as the server ${server} runs this tool`);
      if (!lock.has(server)) continue;
      if (!pinned.has(key)) {
        throw at.error(
          `the lock file has no such tool of the server ${server}${didYouMean(key, pinned.keys())}`,
        );
      }
    }
    if (tools.get(key)) continue;
    throw at.at(entriesFor(key).some((each) => each.written.risk) ? 'run' : 'risk').error('is missing');
  }

  function requireTool(call: OtherCall | undefined, fits: (tool: Tool) => boolean, otherwise: string): void {
    // An unpinned server's tools are not known yet.
    if (!call || (servers.has(serverNameIn(call.tool)) && !lock.has(serverNameIn(call.tool)))) return;
    const tool = tools.get(call.tool) ?? assemble(call.tool);
    if (tool?.terms.by === 'executor' && fits(tool)) return;
    throw call.place
      .at('tool')
      .error(tool ? otherwise : `there is no such tool${didYouMean(call.tool, tools.keys())}`);
  }
  for (const { undo, check } of entries.map(({ settings }) => settings)) {
    requireTool(undo, () => true, 'must be a tool that the executor runs, as no agent waits for a rollback');
    requireTool(
      check,
      ({ risk }) => risk === 'read',
      'must be a read that the executor runs, as nobody reviews a check',
    );
  }

  const sources = entries.flatMap(({ facts }) => facts);
  return {
    names: [...tools].flatMap(([name, tool]) => (tool ? [name] : [])),
    servers,
    databases: shared.databases,
    databasesUsed: {
      facts: sources.flatMap((source) => ('database' in source ? source.database : [])),
      run: entries.flatMap(({ run }) => (run?.kind === 'postgres' ? run.database : [])),
    },
    defaults: { eraseAfter },
    constants: toCel(constants),
    programs: programsWith(programs),
    marks: shared.marks,
    sqlFunctions: shared.sqlFunctions,
    rememberable: [common, ...entries].flatMap(({ rules }) =>
      rules.flatMap(({ remember }) => remember?.ruleHash ?? []),
    ),
    observing: observingIn(written),
    counters: countersIn(written, place),
    endpoints: {
      facts: sources.filter((source) => 'url' in source),
      run: entries.flatMap(({ run }) =>
        run?.kind === 'http' ? [run, ...(run.job?.url ? [{ url: run.job.url, headers: [] }] : [])] : [],
      ),
    },
    // Agents choose names, so a tool that only a pattern admits is not kept.
    tool: (name) => tools.get(name) ?? assemble(name),
  };
}

const specificity = ({ key }: Entry) =>
  isPattern(key) ? key.replaceAll('*', '').length : Number.MAX_SAFE_INTEGER;

/** Where two entries name one fact, the rules of one would read the other's source. */
function clashIn(entries: readonly Entry[]): Place | undefined {
  const facts = entries.flatMap(({ facts, place }) =>
    facts.map(({ name }) => ({ name, place: place.at('facts', name) })),
  );
  const seen = new Set<string>();
  return facts.find(({ name }) => seen.has(name) || !seen.add(name))?.place;
}

function checkRemembering(name: string, entries: readonly Entry[]): void {
  if (!entries.some(({ settings }) => settings.irreversible)) return;
  for (const { rules, place } of entries) {
    const index = rules.findIndex(({ remember }) => remember);
    if (index >= 0)
      throw place.at('rules', index, 'remember').error(`cannot apply to ${name}, which is irreversible`);
  }
}

/** Every entry's rules, marks and schema hold, and the highest risk. For the rest, the most specific entry decides. */
function merge(
  entries: readonly Entry[],
  mcp: McpRun | null,
  defaultReview: Review,
  defaults: Settings,
  fileMode: PolicyEntry['mode'],
): Tool | undefined {
  const ranked = entries.toSorted((a, b) => specificity(a) - specificity(b));
  const written = <Key extends keyof Entry['written']>(key: Key) =>
    ranked.findLast((entry) => entry.written[key] !== undefined)?.written[key];
  const risk = Risk.options.findLast((each) => entries.some((entry) => entry.written.risk === each));
  const runner = ranked.findLast((entry) => entry.written.run);
  const run = mcp ?? (runner && (runner.run ?? agentRun(written('reportWithin'))));
  if (!risk || !run || clashIn(entries)) return undefined;

  const pinned: Settings = { description: mcp?.definition.description, args: mcp?.definition.inputSchema };
  const settings: Settings = Object.fromEntries(
    [defaults, pinned, ...ranked.map((entry) => entry.settings)]
      .flatMap(Object.entries)
      .filter(([, value]) => value !== undefined),
  );
  const checks = [mcp, ...ranked].flatMap((layer) => layer?.checkArgs ?? []);
  const isObserved = (written('mode') ?? fileMode) === 'observe';
  const inMode = (rule: Rule) => (isObserved ? { ...rule, isObserved: rule.isObserved ?? true } : rule);
  // A pattern's schema and rules may be large and its tools many, so these wait until a tool is used.
  let hash: string | undefined;
  let rules: Tool['rules'] | undefined;
  return {
    ...settings,
    get hash() {
      return (hash ??= sha256(canonicalJson({ args: settings.args, run: run.hashed })));
    },
    risk,
    isObserved,
    checkArgs: (args) => checks.map((check) => check(args)).find(Boolean),
    facts: entries.flatMap(({ facts }) => facts),
    marks: entries.flatMap(({ marks }) => marks),
    bindings: entries.map(({ binding }) => binding),
    get rules() {
      return (rules ??= entries.flatMap((entry) => entry.rules).map(inMode));
    },
    defaultReview,
    run,
    repeats: settings.repeats ?? usualRepeats(risk, run),
    terms: {
      by: run.kind === 'agent' ? 'agent' : 'executor',
      withinMs: written('runWithin') ?? defaultRunWithinMs,
      timeoutMs: run.timeoutMs,
      idempotentMs: run.idempotentMs,
      ...(run.kind === 'agent' && written('keepResult') === 'hash' && { keepResult: 'hash' }),
    },
  };
}

/** A write is made afresh only where its pinned definition says that doing it twice is doing it once. */
function usualRepeats(risk: Risk, run: Run): Repeats {
  // A resource or a prompt changes nothing, whatever risk it is given so that it is reviewed.
  if (run.kind === 'mcp' && run.definition.material) return 'fresh';
  const hints = (run.kind === 'mcp' && run.definition.annotations) || {};
  return risk !== 'write' || hints.idempotentHint === true || hints.readOnlyHint === true
    ? 'fresh'
    : 'stored';
}
