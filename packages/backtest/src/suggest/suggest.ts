import { ConfigError } from '@secondkey/config';
import { enforcing, evaluate, type Policy } from '@secondkey/policy-file';
import { type Ask, dataOf, kinds, LogLine, payloadOf } from '@secondkey/protocol';
import { Backtest, statementOf } from '../backtest.ts';
import { RecordedPolicies } from '../policies.ts';
import type { Report } from '../report.ts';
import { type Bounds, boundsOf, kindsOf, listOf, literal } from './bounds.ts';
import { Editor, type Edits, type Exception } from './edits.ts';
import { isObjectedTo, type Reviewed, Reviews } from './reviews.ts';

/** Each is compiled and backtested by itself. Those with the most approvals go first. */
const exceptionsMax = 20;

/** Why approved calls led to no suggestion. */
export type PassedOver = 'guarded' | 'refused' | 'unbounded' | 'shared' | 'few' | 'later';

export interface Evidence {
  tool: string;
  approvals: number;
  reviewers: string[];
  from: string;
  to: string;
  examples: string[];
  /** The ids for which any value passes, since people approved many. */
  open: string[];
}

export interface Suggestion extends Edits {
  evidence: Evidence[];
  /** The reviews that the whole log would take, with everything enforced. */
  backtest: { replayed: number; before: number; after: number };
}

export interface Suggestions {
  version: string;
  suggestions: Suggestion[];
  /** Counts of approvals. */
  passedOver: Partial<Record<PassedOver, number>>;
}

type Log = () => AsyncIterable<unknown[]> | Iterable<unknown[]>;
type Group = Omit<Exception, 'when'> & { bounds: Bounds; calls: Reviewed[] };
type Proven = Exception & { evidence: Evidence };
type PassOver = (why: PassedOver, approvals: number) => void;

/** Reads the log twice: for what people decided, and then to backtest what follows from that. */
export async function suggest(log: Log, min: number, file?: Policy): Promise<Suggestions> {
  const { reviews, inForce } = await read(log);
  const policy = file ?? inForce;
  if (!policy) throw new ConfigError('The log has no policy that can be read. Name one with --policy.');
  const passedOver: Suggestions['passedOver'] = {};
  const passOver: PassOver = (why, approvals) => (passedOver[why] = (passedOver[why] ?? 0) + approvals);

  const editor = new Editor(policy);
  const proven: Proven[] = [];
  for (const group of groupsOf(reviews, enforcing(policy), editor, passOver)) {
    const { length } = group.calls;
    const found = length < min ? 'few' : proven.length >= exceptionsMax ? 'later' : prove(group, editor, min);
    if (typeof found === 'string') passOver(found, length);
    else proven.push(found);
  }

  const trials = joined(proven, editor).flatMap((exceptions) => {
    const edits = editor.editsFor(exceptions);
    const evidence = exceptions.map((each) => each.evidence);
    const candidate = editor.edited(edits);
    if (!candidate) passOver('unbounded', approvalsIn(evidence));
    return candidate ? [{ edits, evidence, backtest: new Backtest(candidate) }] : [];
  });
  if (trials.length === 0) return { version: policy.version, suggestions: [], passedOver };

  const baseline = new Backtest(enforcing(policy));
  const backtests = [baseline, ...trials.map(({ backtest }) => backtest)];
  for await (const lines of log()) for (const line of lines) for (const each of backtests) each.add(line);
  const before = baseline.finish();
  const suggestions = trials.flatMap(({ edits, evidence, backtest }) => {
    const after = backtest.finish();
    if (overruledIn(after) > overruledIn(before)) {
      passOver('refused', approvalsIn(evidence));
      return [];
    }
    const figures = { replayed: after.replayed, before: before.load.after, after: after.load.after };
    return [{ ...edits, evidence, backtest: figures }];
  });
  return { version: policy.version, suggestions, passedOver };
}

const approvalsIn = (evidence: Evidence[]) => evidence.reduce((sum, { approvals }) => sum + approvals, 0);
const overruledIn = ({ overruled: { rejected, edited, repeated } }: Report) => rejected + edited + repeated;

async function read(log: Log) {
  const [reviews, policies] = [new Reviews(), new RecordedPolicies()];
  for await (const lines of log())
    for (const input of lines) {
      const line = LogLine.safeParse(input).data;
      const statement = line && statementOf(line.entry);
      if (!statement)
        throw new ConfigError('An entry is not well-formed. Check the log with `audit verify`.');
      if (statement.type === kinds.policy.type && line.body !== null)
        policies.add(statement.subject, dataOf(line.body));
      policies.noteUse(statement);
      reviews.add(statement, line.body);
    }
  return { reviews, inForce: policies.latest() };
}

const judge = (policy: Policy, call: Reviewed) =>
  evaluate(policy, payloadOf(call), null, call.facts, Date.parse(call.evaluatedAt ?? call.createdAt));

const isGuarded = ({ asks, irreversible }: { asks: Ask[]; irreversible: string | null }) =>
  irreversible !== null ||
  asks.some(({ stepUp, seats }) => stepUp || seats.length > 1) ||
  new Set(asks.map(({ seats }) => JSON.stringify(seats))).size > 1;

const isApproved = ({ status, votes, edit, undoes }: Reviewed) =>
  status === 'executed' &&
  !edit &&
  !undoes &&
  votes.every((vote) => vote.decision === 'approve' && !vote.emergency);

/** A command is like those of its kinds, whichever tool ran them. Any other call is like all of its tool's. */
function likesOf(call: Reviewed): string[] {
  const found = kindsOf(call);
  return found.length > 0 ? found.map((kind) => `kind ${kind}`) : [`tool ${call.tool}`];
}

/** Approved calls that the policy still asks about, those with the most like them first. */
function groupsOf(reviews: Reviews, policy: Policy, editor: Editor, passOver: PassOver): Group[] {
  const calls = [...reviews.calls.values()];
  const refused = new Set(calls.filter(isObjectedTo).flatMap(likesOf));
  const refusedTools = reviews.refusedToolHashes();
  const groups = new Map<string, Group>();
  for (const call of calls.filter(isApproved)) {
    const { tool } = call;
    const now = judge(policy, call);
    if (now.verdict !== 'ask') continue;
    const rules = now.asks.map(({ rule }) => rule);
    // A rule on facts asks because of something that no bound on the call can see.
    const readsFacts = editor.asking({ tool, rules }).some(({ rule }) => /\bfacts\b/.test(rule.when ?? ''));
    const wasOnHistory = call.asks.some(({ rule }) => now.history.some(({ id }) => id === rule));
    const bounds = boundsOf(call);
    if (isGuarded(call) || isGuarded(now) || readsFacts || wasOnHistory) passOver('guarded', 1);
    else if (refusedTools.has(now.toolHash) || likesOf(call).some((like) => refused.has(like)))
      passOver('refused', 1);
    else if (!bounds) passOver('unbounded', 1);
    else if (!editor.canWrite({ tool, rules })) passOver('shared', 1);
    else {
      const key = JSON.stringify([tool, rules, bounds.likeness]);
      const group = groups.get(key) ?? { tool, rules, bounds, calls: [] };
      group.calls.push(call);
      groups.set(key, group);
    }
  }
  return [...groups.values()].sort((one, other) => other.calls.length - one.calls.length);
}

/** Only the approvals that the edited policy would really have spared are evidence. */
function prove({ tool, rules, bounds, calls }: Group, editor: Editor, min: number): Proven | 'unbounded' {
  const { tests, open } = bounds.of(calls, min);
  const who = `tool.name == ${literal(tool)} && agent.id in ${listOf(calls.map(({ agent }) => agent))}`;
  // The same command runs other code in another project.
  const workspaces = calls.flatMap(({ context }) => context.workspace ?? []);
  const where =
    workspaces.length > 0 ? [`has(context.workspace) && context.workspace in ${listOf(workspaces)}`] : [];
  const exception = { tool, rules, when: [who, ...where, ...tests].join(' &&\n') };
  const candidate = editor.edited(editor.editsFor([exception]));
  const spared = calls.filter(
    (call) => candidate && ['allow', 'warn'].includes(judge(candidate, call).verdict),
  );
  if (spared.length < min) return 'unbounded';
  const times = spared.map(({ createdAt }) => createdAt).sort();
  const evidence = {
    tool,
    approvals: spared.length,
    reviewers: [...new Set(spared.flatMap(({ votes }) => votes.map(({ by }) => by)))].sort(),
    from: times[0] ?? '',
    to: times.at(-1) ?? '',
    examples: spared.slice(-3).map(({ id }) => id),
    open,
  };
  return { ...exception, evidence };
}

/** Exceptions to one rule make one suggestion, as pasting the second would otherwise undo the first. */
function joined(exceptions: Proven[], editor: Editor): Proven[][] {
  let sets: Proven[][] = [];
  for (const exception of exceptions) {
    const changed = new Set(editor.asking(exception).map(({ rule }) => rule));
    const meets = (set: Proven[]) =>
      set.some((each) => editor.asking(each).some(({ rule }) => changed.has(rule)));
    sets = [...sets.filter((set) => !meets(set)), [...sets.filter(meets).flat(), exception]];
  }
  return sets;
}
