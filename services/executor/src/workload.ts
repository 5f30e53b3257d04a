import { Lanes, type Load } from '@secondkey/async';
import type { Payload } from '@secondkey/protocol';
import type { Run } from './rules.ts';

type Caller = Pick<Payload, 'tenant' | 'agent' | 'tool'>;

const mebibyte = 1024 * 1024;
const copyMax: Load = { count: 2048, bytes: 32 * mebibyte };
/** So that one slow tool leaves room for the others. */
const toolMax: Load = { count: 512, bytes: 16 * mebibyte };
/** So that one agent's flood leaves room for others who call the same tool. */
const agentMax: Load = { count: 256, bytes: 8 * mebibyte };
/** Runs are taken from the database with no regard to lanes, so a lane can overshoot by this much. */
const takeMax: Load = { count: 128, bytes: 4 * mebibyte };

/** A run takes room in two lanes: its tool's, and its agent's share of that. */
export const lanesOf = ({ tenant, agent, tool }: Caller) => [tool, `${tool} ${tenant}/${agent}`] as const;

/** The runs that this copy is working on. Those that do not fit wait in the database. */
export class Workload {
  readonly #tasks = new Map<string, Promise<void>>();
  readonly #copy = new Lanes(copyMax);
  readonly #tools = new Lanes(toolMax);
  readonly #agents = new Lanes(agentMax);

  get ids(): string[] {
    return [...this.#tasks.keys()];
  }

  get fullLanes(): string[] {
    return [...this.#tools.full, ...this.#agents.full];
  }

  get room(): Load {
    const { count, bytes } = this.#copy.roomIn('all');
    return { count: Math.min(count, takeMax.count), bytes: Math.min(bytes, takeMax.bytes) };
  }

  hasRoomFor(caller: Caller): boolean {
    const [tool, agent] = lanesOf(caller);
    return this.#copy.fits('all') && this.#tools.fits(tool) && this.#agents.fits(agent);
  }

  start({ payload }: Run, bytes: number, work: () => Promise<void>): void {
    if (this.#tasks.has(payload.id)) return;
    const [tool, agent] = lanesOf(payload);
    const exits = [
      this.#copy.enter('all', bytes),
      this.#tools.enter(tool, bytes),
      this.#agents.enter(agent, bytes),
    ];
    const task = work().finally(() => {
      for (const leave of exits) leave();
      this.#tasks.delete(payload.id);
    });
    this.#tasks.set(payload.id, task);
  }

  async finished(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks.values());
  }
}
