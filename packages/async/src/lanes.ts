export interface Load {
  count: number;
  bytes: number;
}

/** Counts the work that each lane has in hand, against one limit for each. Nothing queues here. */
export class Lanes {
  readonly #max: Load;
  readonly #rooms = new Map<string, Load>();

  constructor(max: Load) {
    this.#max = max;
  }

  get full(): string[] {
    return [...this.#rooms.keys()].filter((lane) => !this.fits(lane));
  }

  roomIn(lane: string): Load {
    return this.#rooms.get(lane) ?? this.#max;
  }

  fits(lane: string, bytes = 1): boolean {
    const room = this.roomIn(lane);
    return room.count > 0 && room.bytes >= bytes;
  }

  /** Takes room whether or not there is any, and gives the way to leave. */
  enter(lane: string, bytes: number): () => void {
    const take = (sign: number) => {
      const before = this.roomIn(lane);
      const room = { count: before.count - sign, bytes: before.bytes - sign * bytes };
      if (room.count === this.#max.count) this.#rooms.delete(lane);
      else this.#rooms.set(lane, room);
    };
    take(1);
    return () => take(-1);
  }
}
