import type { Evidence } from './evidence.ts';
import { groupBy } from './judges.ts';

function tally<T>(items: T[], keyOf: (item: T) => string): string {
  const groups = [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length);
  return `${items.length} (${groups.map(([key, { length }]) => `${key} ${length}`).join(', ')})`;
}

const seconds = (ms = 0) => `${(ms / 1000).toFixed(1)} s`;

export function figures({ traces, strikes, calls, actions, logged, verification }: Evidence): string[] {
  const effects = calls.filter(({ effect }) => effect);
  const keys = new Set(effects.map(({ key }) => key));
  const unknown = actions.filter(({ status }) => status === 'unknown');
  const waits = traces
    .flatMap(({ told, startedAt }) => (told ? told.at - startedAt : []))
    .sort((a, b) => a - b);
  const wait = (share: number) => seconds(waits[Math.floor((waits.length - 1) * share)]);
  const from = strikes[0]?.at ?? 0;
  const to = Math.max(from, ...strikes.map(({ at, forMs = 0 }) => at + forMs));
  const amid = effects.filter(({ at }) => at >= from && at <= to);
  const program = ({ target }: { target: string }) => target.replace(/-\d$/, '');
  const struck = (...kinds: string[]) =>
    tally(
      strikes.filter(({ kind }) => kinds.includes(kind)),
      program,
    );
  const blocked = actions.filter(({ status }) => status === 'blocked');
  const { entries, anchors } = verification;
  return [
    `Proposals  ${tally(traces, ({ via }) => via)}`,
    `Kinds      ${tally(traces, ({ kind }) => kind)}`,
    `Kills      ${struck('kill')}`,
    `Pauses     ${struck('pause')}`,
    `Clocks     ${struck('ahead', 'behind')}`,
    `Lags       ${struck('lag')}`,
    `Actions    ${tally(actions, ({ status, code }) => (code && code !== status ? `${status}/${code}` : status))}`,
    `Unknown    ${tally(unknown, ({ id }) => (keys.has(id) ? 'with an effect' : 'with none'))}`,
    `Followed   ${tally(
      actions.filter(({ receipt }) => receipt?.source),
      ({ receipt }) => `by ${receipt?.source}`,
    )}`,
    `Blocked    ${tally(blocked, ({ code }) => `${code}`)}`,
    `Covered    ${actions.filter(({ coveredBy }) => coveredBy).length} calls, by remembered approvals`,
    `Marked     ${actions.filter(({ markedBy }) => markedBy).length} calls, by what their run had read`,
    `Again      ${tally(
      actions.filter(({ code }) => code === 'asked_again'),
      ({ moved }) => (moved ? 'a fact had moved' : 'the tool had changed'),
    )}`,
    `Effects    ${tally(effects, ({ path }) => path)}, and ${calls.length - effects.length} repeated keys`,
    `Overlap    ${amid.length} effects in the ${seconds(to - from)} from the first fault to the end of the last`,
    `To an end  median ${wait(0.5)}, 99th percentile ${wait(0.99)}, longest ${wait(1)}`,
    `Log        ${entries} entries, ${logged.length} of them revisions, under ${anchors} anchors`,
  ];
}
