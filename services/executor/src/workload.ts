import type { Run } from './rules.ts';

const countMax = 2048;
/** So that one slow tool leaves room for the others. */
const countPerToolMax = 256;
const bytesMax = 32 * 1024 * 1024;

/** The runs that this copy is working on. Those that do not fit wait in the database. */
export class Workload {
  readonly #tasks = new Map<string, Promise<void>>();
  readonly #countByTool = new Map<string, number>();
  #bytes = 0;

  get ids(): string[] {
    return [...this.#tasks.keys()];
  }

  get fullTools(): string[] {
    return [...this.#countByTool].filter(([, count]) => count >= countPerToolMax).map(([tool]) => tool);
  }

  get room(): { count: number; bytes: number } {
    return { count: Math.min(countMax - this.#tasks.size, countPerToolMax), bytes: bytesMax - this.#bytes };
  }

  hasRoomFor(tool: string): boolean {
    const { count, bytes } = this.room;
    return count > 0 && bytes > 0 && (this.#countByTool.get(tool) ?? 0) < countPerToolMax;
  }

  start({ payload: { id, tool } }: Run, bytes: number, work: () => Promise<void>): void {
    if (this.#tasks.has(id)) return;
    const count = (sign: number) => {
      this.#countByTool.set(tool, (this.#countByTool.get(tool) ?? 0) + sign);
      this.#bytes += sign * bytes;
    };
    count(1);
    const task = work().finally(() => {
      count(-1);
      this.#tasks.delete(id);
    });
    this.#tasks.set(id, task);
  }

  async finished(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks.values());
  }
}
