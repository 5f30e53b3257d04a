import type { Gap } from '@secondkey/protocol';
import type { Kafka } from 'kafkajs';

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

export interface Standing {
  /** The partition's oldest offset, and its next. */
  low: number;
  high: number;
  /** Negative if Kafka has none. */
  committed: number;
  /** The last commit that we know of, and how far this copy has fetched. */
  remembered: number;
  fetched: number;
}

function gapAt(standing: Standing): Pick<Gap, 'cause' | 'from' | 'to'> | undefined {
  const { low, high, committed, remembered, fetched } = standing;
  const from = Math.max(committed < 0 ? remembered : committed, fetched);
  if (from < low) return { cause: 'retention', from, to: low };
  return from > high || (committed < 0 && remembered > low) ? { cause: 'reset', from, to: low } : undefined;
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
    const beyond: Place[] = [];
    for (const { topic, partition, ...standing } of await this.#standings()) {
      const gap = gapAt(standing);
      if (gap) {
        const place = { topic, partition, offset: gap.to };
        await this.#keeper.report({ topic, partition, ...gap });
        await this.#keeper.remember([place]);
        this.reached(place);
        beyond.push(place);
      } else if (!this.#fetched.has(placeKey({ topic, partition }))) {
        this.reached({ topic, partition, offset: Math.max(standing.committed, standing.low) });
      }
    }
    return beyond;
  }

  /** Our own counts are read before Kafka's, so that reading meanwhile cannot put them ahead. */
  async #standings() {
    const fetched = new Map(this.#fetched);
    const remembered = new Map((await this.#keeper.recall()).map((place) => [placeKey(place), place.offset]));
    const admin = this.#kafka.admin({ retry: { retries: 1 } });
    try {
      await admin.connect();
      const group = await admin.fetchOffsets({ groupId: this.#groupId, topics: this.#topics });
      const standings = [];
      for (const { topic, partitions } of group) {
        for (const { partition, low, high } of await admin.fetchTopicOffsets(topic)) {
          const key = placeKey({ topic, partition });
          standings.push({
            topic,
            partition,
            low: Number(low),
            high: Number(high),
            committed: Number(partitions.find((each) => each.partition === partition)?.offset ?? -1),
            remembered: remembered.get(key) ?? 0,
            fetched: fetched.get(key) ?? 0,
          });
        }
      }
      return standings;
    } finally {
      await admin.disconnect();
    }
  }
}
