import { setTimeout } from 'node:timers/promises';
import { seeded } from './random.ts';
import type { Rig } from './rig.ts';

/** What each kind of fault does to its target. */
export const faultKinds = {
  kill: 'kill -9',
  pause: 'SIGSTOP',
  ahead: 'clock ahead',
  behind: 'clock behind',
  lag: 'gets a changed policy late',
};

export interface Fault {
  target: string;
  kind: keyof typeof faultKinds;
  /** How long it lasts, unless it is a kill. */
  forMs?: number;
}

/** Longer than a lease (4 s), a consumer's session (6 s), a grant (10 s) and a recheck (15 s). */
export const faultMsMin = 16_000;
const faultMsMax = 25_000;
const skewMs = 20_000;

type Counts = Partial<Record<Fault['kind'], number>>;

const programs: { name: string; copies: number; faults: Counts }[] = [
  { name: 'approval', copies: 2, faults: { kill: 3, pause: 1 } },
  { name: 'policy', copies: 2, faults: { kill: 2, pause: 1, ahead: 1, behind: 1 } },
  { name: 'executor', copies: 2, faults: { kill: 4, pause: 2, ahead: 1, behind: 1 } },
  { name: 'audit', copies: 2, faults: { kill: 2, pause: 1 } },
  { name: 'kafka', copies: 3, faults: { kill: 2, pause: 1 } },
  { name: 'postgres', copies: 1, faults: { kill: 1, pause: 1 } },
  { name: 'minio', copies: 1, faults: { kill: 1, pause: 1 } },
  { name: 'shop', copies: 1, faults: { kill: 1, pause: 1 } },
  // Both copies of the executor read one file.
  { name: 'executors', copies: 1, faults: { lag: 1 } },
];

/** Each round of 30 faults has these, in a seeded order. */
const round = programs.flatMap(({ faults, ...program }) =>
  Object.entries(faults).flatMap(([kind, length]) =>
    Array.from({ length }, () => ({ ...program, kind: kind as Fault['kind'] })),
  ),
);

export function drawFaults(seed: number, count: number): Fault[] {
  const draw = seeded(seed, 'faults');
  const left: typeof round = [];
  return Array.from({ length: count }, () => {
    if (left.length === 0) left.push(...round);
    const [{ name, copies, kind }] = left.splice(draw(left.length), 1);
    const target = copies > 1 ? `${name}-${1 + draw(copies)}` : name;
    return kind === 'kill'
      ? { target, kind }
      : { target, kind, forMs: faultMsMin + draw(faultMsMax - faultMsMin) };
  });
}

/** Strikes a target once it is serving, and resolves when the fault is over. */
export async function inflict(rig: Rig, fault: Fault, onStrike: () => void): Promise<void> {
  const mend = await strike(rig, fault);
  onStrike();
  // A killed process keeps its port for a moment, and would pass for its successor.
  await setTimeout(fault.forMs ?? 1000);
  await mend();
}

async function strike(rig: Rig, { target, kind }: Fault): Promise<() => unknown> {
  if (kind === 'lag') return rig.changePolicy();
  await rig.ready(target);
  if (kind === 'ahead' || kind === 'behind') return rig.setClock(target, kind === 'ahead' ? skewMs : -skewMs);
  while (!rig.signal(target, kind === 'pause' ? 'SIGSTOP' : 'SIGKILL')) await rig.ready(target);
  return () => kind === 'pause' && rig.signal(target, 'SIGCONT');
}
