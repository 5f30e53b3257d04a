import { setTimeout } from 'node:timers/promises';
import { seeded } from './random.ts';
import type { Rig } from './rig.ts';

/** `kill -9`, or with `pauseMs` SIGSTOP for that long. */
export interface Fault {
  target: string;
  pauseMs?: number;
}

/** Longer than a lease (4 s), a consumer's session (6 s), a grant (10 s) and a recheck (15 s). */
export const pauseMsMin = 16_000;
const pauseMsMax = 25_000;

/** Each round of 25 faults has these, in a seeded order. */
const round = [
  { name: 'approval', copies: 2, kills: 3, pauses: 1 },
  { name: 'policy', copies: 2, kills: 2, pauses: 1 },
  { name: 'executor', copies: 2, kills: 4, pauses: 2 },
  { name: 'audit', copies: 2, kills: 2, pauses: 1 },
  { name: 'kafka', copies: 3, kills: 2, pauses: 1 },
  { name: 'postgres', copies: 1, kills: 1, pauses: 1 },
  { name: 'minio', copies: 1, kills: 1, pauses: 1 },
  { name: 'shop', copies: 1, kills: 1, pauses: 1 },
].flatMap(({ kills, pauses, ...program }) =>
  Array.from({ length: kills + pauses }, (_, index) => ({ ...program, isPause: index >= kills })),
);

export function drawFaults(seed: number, count: number): Fault[] {
  const draw = seeded(seed, 'faults');
  const left: typeof round = [];
  return Array.from({ length: count }, () => {
    if (left.length === 0) left.push(...round);
    const [{ name, copies, isPause }] = left.splice(draw(left.length), 1);
    const target = copies > 1 ? `${name}-${1 + draw(copies)}` : name;
    return isPause ? { target, pauseMs: pauseMsMin + draw(pauseMsMax - pauseMsMin) } : { target };
  });
}

/** Strikes a target once it is serving, and resolves when the fault is over. */
export async function inflict(rig: Rig, { target, pauseMs }: Fault, onStrike: () => void): Promise<void> {
  do await rig.ready(target);
  while (!rig.signal(target, pauseMs ? 'SIGSTOP' : 'SIGKILL'));
  onStrike();
  // A killed process keeps its port for a moment, and would pass for its successor.
  await setTimeout(pauseMs ?? 1000);
  if (pauseMs) rig.signal(target, 'SIGCONT');
}
