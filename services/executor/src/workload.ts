import type { Payload } from '@secondkey/protocol';
import type { Run } from './rules.ts';

interface Load {
  count: number;
  bytes: number;
}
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
  readonly #roomByLane = new Map<string, Load>();
  #bytes = 0;

  get ids(): string[] {
    return [...this.#tasks.keys()];
  }

  get fullLanes(): string[] {
    return [...this.#roomByLane].filter(([, room]) => !isRoom(room)).map(([lane]) => lane);
  }

  get room(): Load {
    return {
      count: Math.min(copyMax.count - this.#tasks.size, takeMax.count),
      bytes: Math.min(copyMax.bytes - this.#bytes, takeMax.bytes),
    };
  }

  hasRoomFor(caller: Caller): boolean {
    return (
      isRoom(this.room) && lanesOf(caller).every((lane) => isRoom(this.#roomByLane.get(lane) ?? agentMax))
    );
  }

  start({ payload }: Run, bytes: number, work: () => Promise<void>): void {
    if (this.#tasks.has(payload.id)) return;
    const [tool, agent] = lanesOf(payload);
    const count = (sign: number) => {
      this.#occupy(tool, toolMax, sign, bytes);
      this.#occupy(agent, agentMax, sign, bytes);
      this.#bytes += sign * bytes;
    };
    count(1);
    const task = work().finally(() => {
      count(-1);
      this.#tasks.delete(payload.id);
    });
    this.#tasks.set(payload.id, task);
  }

  async finished(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks.values());
  }

  #occupy(lane: string, max: Load, sign: number, bytes: number): void {
    const before = this.#roomByLane.get(lane) ?? max;
    const room = { count: before.count - sign, bytes: before.bytes - sign * bytes };
    if (room.count === max.count) this.#roomByLane.delete(lane);
    else this.#roomByLane.set(lane, room);
  }
}

const isRoom = ({ count, bytes }: Load) => count > 0 && bytes > 0;
