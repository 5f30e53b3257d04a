import type { Gap } from '@secondkey/protocol';
import type { Kafka } from 'kafkajs';
import { type Offsets, readOffsets } from './offsets.ts';

export interface Place {
  topic: string;
  partition: number;
  offset: number;
}

/** What a reader does about gaps. */
export interface GapKeeper {
  /** Resolves once the gap cannot be forgotten. */
  report(gap: Gap): Promise<void>;
  /** Committed offsets are also kept outside Kafka, which drops them with their topic or an idle group. */
  recall(): Promise<Place[]>;
  remember(places: Place[]): Promise<void>;
}

/** `remembered` is the last commit that we know of, and `fetched` how far this copy has read. */
function gapAt({ low, high, committed }: Offsets, remembered = 0, fetched = 0) {
  const from = Math.max(committed < 0 ? remembered : committed, fetched);
  if (from < low) return { cause: 'retention', from, to: low } as const;
  const isReset = from > high || (committed < 0 && remembered > low);
  return isReset ? ({ cause: 'reset', from, to: low } as const) : undefined;
}

export const placeKey = ({ topic, partition }: Omit<Place, 'offset'>) => `${topic}/${partition}`;

/** kafkajs moves on from an offset that is out of range without a word, so we keep count ourselves. */
export class GapWatch {
  readonly #kafka: Kafka;
  readonly #groupId: string;
  readonly #topics: string[];
  readonly #keeper: GapKeeper;
  readonly #fetched = new Map<string, number>();
  #checking: Promise<unknown> = Promise.resolve();

  constructor(kafka: Kafka, groupId: string, topics: string[], keeper: GapKeeper) {
    this.#kafka = kafka;
    this.#groupId = groupId;
    this.#topics = topics;
    this.#keeper = keeper;
  }

  /** Whether reading at this place goes on from where it stood. */
  expects(place: Place): boolean {
    return this.#fetched.get(placeKey(place)) === place.offset;
  }

  reached(place: Place): void {
    this.#fetched.set(placeKey(place), place.offset);
  }

  /** Reports every gap, and gives the places that follow them. */
  check(): Promise<Place[]> {
    const checked = this.#checking.then(() => this.#check());
    this.#checking = checked.catch(() => {});
    return checked;
  }

  async #check(): Promise<Place[]> {
    // Our own counts are read before Kafka's, so that reading meanwhile cannot put them ahead.
    const fetched = new Map(this.#fetched);
    const remembered = new Map((await this.#keeper.recall()).map((place) => [placeKey(place), place.offset]));
    const beyond: Place[] = [];
    for (const offsets of await readOffsets(this.#kafka, this.#groupId, this.#topics, 1)) {
      const { topic, partition, committed, low } = offsets;
      const key = placeKey(offsets);
      const gap = gapAt(offsets, remembered.get(key), fetched.get(key));
      if (gap) {
        const place = { topic, partition, offset: gap.to };
        await this.#keeper.report({ topic, partition, ...gap });
        await this.#keeper.remember([place]);
        this.reached(place);
        beyond.push(place);
      } else if (!this.#fetched.has(key)) {
        this.reached({ topic, partition, offset: Math.max(committed, low) });
      }
    }
    return beyond;
  }
}
