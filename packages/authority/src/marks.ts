// What a run has done. The approval service, `policy test` and the backtest all keep marks here.
import {
  canonicalJson,
  limits,
  type Mark,
  type MarkedBy,
  type Marking,
  type MarkScope,
  type MarksTest,
  type Payload,
  type Receipt,
  type RunTerms,
  sha256,
} from '@secondkey/protocol';

/** The end of a row is rounded up to this, so that most calls of a run need not write it. */
const renewalMs = 3_600_000;

/** The marks of one run, or of one agent. */
export interface Marks {
  /** The oldest first. One that awaits its result may yet be taken back. */
  left: (MarkedBy & Pick<Mark, 'awaitsResult'>)[];
  /** What `without` can find, under the last call that gave it, the oldest first. */
  values: { action: string; hashes: string[] }[];
  until: number;
}

export interface MarkStore {
  marks: { get(key: string): Marks | undefined; set(key: string, marks: Marks): unknown };
}

/** A blank `runId` names no run. */
export function scopeOf({
  tenant,
  agent,
  context: { runId },
}: Pick<Payload, 'tenant' | 'agent' | 'context'>): MarkScope {
  const keyOf = (...run: string[]) => sha256(canonicalJson(['marks', tenant, agent, ...run]));
  return { agent: keyOf(), run: runId?.trim() ? keyOf(runId) : null };
}

/** An agent's calls without a `runId` are kept together, as one more run. */
const runKey = ({ agent, run }: MarkScope) => run ?? `${agent}/unnamed`;

/** The rows that a call adds to: its run's, and the one with its agent's every mark. */
export const leftKeys = (scope: MarkScope) => [runKey(scope), scope.agent];

/** The rows that count for `after`. A call without a `runId` may be of any run, whether it reads marks or left them. */
export const afterKeys = (scope: MarkScope) =>
  scope.run ? [scope.run, runKey({ ...scope, run: null })] : [scope.agent];

export const markKeys = (scope: MarkScope) => [...new Set([...leftKeys(scope), ...afterKeys(scope)])];

function liveAt({ marks }: MarkStore, key: string, now: number): Marks | undefined {
  const row = marks.get(key);
  return row && row.until > now ? row : undefined;
}

/** The earlier calls that left the marks which `after` names. */
export function leftFor(store: MarkStore, { scope, action: own, after }: MarksTest, now: number): MarkedBy[] {
  return afterKeys(scope)
    .flatMap((key) => liveAt(store, key, now)?.left ?? [])
    .flatMap(({ mark, action, tool }) =>
      after.includes(mark) && action !== own ? { mark, action, tool } : [],
    );
}

export function tripsOnMarks(store: MarkStore, test: MarksTest, now: number): boolean {
  const { scope, after, without } = test;
  const left = leftFor(store, test, now);
  if (!after.every((name) => left.some(({ mark }) => mark === name))) return false;
  if (!without) return true;
  const values = scope.run ? liveAt(store, scope.run, now)?.values : undefined;
  const held = new Set(values?.flatMap(({ hashes }) => hashes));
  return !without.every((hash) => held.has(hash));
}

const untilFrom = (now: number) => Math.ceil((now + limits.marksKeptMs) / renewalMs) * renewalMs;

/** Every call of a run puts off the end of its marks, so that none lapses while the run goes on. */
export function renewMarks(store: MarkStore, scope: MarkScope, now: number): void {
  const until = untilFrom(now);
  for (const key of leftKeys(scope)) {
    const row = liveAt(store, key, now);
    if (row && row.until < until) store.marks.set(key, { ...row, until });
  }
}

function change(store: MarkStore, key: string, now: number, changes: (row: Marks) => Partial<Marks>): void {
  const row = liveAt(store, key, now) ?? { left: [], values: [], until: 0 };
  store.marks.set(key, { ...row, ...changes(row), until: Math.max(row.until, untilFrom(now)) });
}

/** From its grant, a call's marks count for `after`, whatever comes of it. */
export function leaveMarks(
  store: MarkStore,
  { scope, leaves }: Marking,
  { id: action, tool }: { id: string; tool: string },
  now: number,
): void {
  const added = leaves.map(({ name: mark, awaitsResult }) => ({ mark, action, tool, awaitsResult }));
  if (added.length === 0) return;
  for (const key of leftKeys(scope))
    change(store, key, now, ({ left }) => ({ left: added.reduce(withLeft, left) }));
}

/** Past the limit, the first call that left a mark stands for those that are dropped, and so for good. */
function withLeft(left: Marks['left'], added: Marks['left'][number]): Marks['left'] {
  const same = left.filter(({ mark }) => mark === added.mark);
  if (same.some(({ action }) => action === added.action)) return left;
  const [first, dropped] = same.length < limits.markedByMax ? [] : same;
  const kept = left.filter((each) => each !== dropped);
  return [...kept.map((each) => (each === first ? { ...each, awaitsResult: undefined } : each)), added];
}

/** What the SDKs and hooks report in place of a result that the gate would not take. */
const standIn = /^(null$|"The result could not be stored|\{"omitted":"\w+"\}$)/;

/** Only all of the call's own answer can bear a mark out, or take it back. */
export function isWholeResult(
  { result, truncated, source }: Partial<Pick<Receipt, 'result' | 'truncated' | 'source'>>,
  run: RunTerms | null,
): boolean {
  return (
    !truncated && source !== 'check' && !run?.keepResult && !standIn.test(JSON.stringify(result ?? null))
  );
}

/** The marks of a call, once policy has worked out those that awaited its result. */
export function withResult({ scope, leaves }: Marking, found: readonly Mark[] | undefined): Marking {
  if (!found) return { scope, leaves };
  const settled = (mark: Mark) => (mark.awaitsResult ? found.filter(({ name }) => name === mark.name) : mark);
  return { scope, leaves: leaves.flatMap(settled) };
}

/** What a call's marks give `without`. */
export const hashesOf = (leaves: readonly Mark[]) =>
  [...new Set(leaves.flatMap(({ hashes }) => hashes))].slice(0, limits.markValuesMax);

/**
 * Once a call has executed, its values count for `without`, and a mark that its result did not bear out is taken back.
 * Past the limit, the run's oldest values go.
 */
export function confirmMarks(
  store: MarkStore,
  { scope, leaves }: Marking,
  action: string,
  now: number,
): void {
  const stands = (each: Marks['left'][number]) =>
    each.action !== action || !each.awaitsResult || leaves.some(({ name }) => name === each.mark);
  for (const key of leftKeys(scope)) {
    const row = liveAt(store, key, now);
    if (row && !row.left.every(stands)) store.marks.set(key, { ...row, left: row.left.filter(stands) });
  }

  const own = new Set(hashesOf(leaves));
  if (!scope.run || own.size === 0) return;
  change(store, scope.run, now, ({ values }) => {
    const kept = [{ action, hashes: [...own] }];
    let room = limits.markValuesMax - own.size;
    for (const earlier of values.toReversed()) {
      const hashes = earlier.hashes.filter((hash) => !own.has(hash)).slice(0, room);
      room -= hashes.length;
      if (hashes.length > 0) kept.push({ ...earlier, hashes });
    }
    return { values: kept.toReversed() };
  });
}

/** An erased call's values go, as a hash can be guessed. Its marks still count for `after`. */
export function forgetValues({ marks }: MarkStore, { run }: MarkScope, action: string): void {
  const row = run && marks.get(run);
  if (row) marks.set(run, { ...row, values: row.values.filter((each) => each.action !== action) });
}
