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
export function watchGaps(kafka: Kafka, groupId: string, topics: string[], keeper: GapKeeper) {
  const fetched = new Map<string, number>();
  const reached = (place: Place) => void fetched.set(placeKey(place), place.offset);
  let checking: Promise<unknown> = Promise.resolve();

  async function findGaps(): Promise<Place[]> {
    // Our own counts are read before Kafka's, so that reading meanwhile cannot put them ahead.
    const before = new Map(fetched);
    const remembered = new Map((await keeper.recall()).map((place) => [placeKey(place), place.offset]));
    const beyond: Place[] = [];
    for (const offsets of await readOffsets(kafka, groupId, topics, 1)) {
      const { topic, partition, committed, low } = offsets;
      const key = placeKey(offsets);
      const gap = gapAt(offsets, remembered.get(key), before.get(key));
      if (gap) {
        const place = { topic, partition, offset: gap.to };
        await keeper.report({ topic, partition, ...gap });
        await keeper.remember([place]);
        reached(place);
        beyond.push(place);
      } else if (!fetched.has(key)) {
        reached({ topic, partition, offset: Math.max(committed, low) });
      }
    }
    return beyond;
  }

  return {
    reached,
    /** Whether reading at this place goes on from where it stood. */
    expects: (place: Place) => fetched.get(placeKey(place)) === place.offset,
    /** Reports every gap, and gives the places that follow them. */
    check(): Promise<Place[]> {
      const checked = checking.then(findGaps);
      checking = checked.catch(() => {});
      return checked;
    },
  };
}
