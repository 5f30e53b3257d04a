import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import {
  AnchorInfo,
  asciiJson,
  Cosigned,
  type LogLine,
  LogPage,
  Proof,
  showHidden,
} from '@secondkey/protocol';
import { parseCosigned } from '@secondkey/verifier';
import { abridger } from '@secondkey/verifier/evidence';
import { type Api, ApiError, apiFromEnv, route } from '../api.ts';
import { type Format, print } from '../terminal/text.ts';

export async function anchor(format: Format): Promise<void> {
  print(format, await apiFromEnv().post('/v1/audit/anchors', AnchorInfo), ({ name, size, lockedUntil }) => [
    `Anchored ${size} entries as ${name}.`,
    lockedUntil ? `It is locked until ${lockedUntil}.` : 'It is in a folder, which is not write-once.',
  ]);
}

export async function printProof(id: string): Promise<void> {
  const proof = await apiFromEnv().get(route`/v1/actions/${id}/proof`, Proof);
  console.log(asciiJson(proof, 2));
  warnOfShortfall(proof.cosigned);
}

function warnOfShortfall(cosigned: Cosigned | undefined): void {
  if (!cosigned?.shortfall) return;
  const { cause } = cosigned.shortfall;
  console.error(
    showHidden(`No quorum of witnesses cosigned this, so audit verify --witnesses may refuse it: ${cause}.`),
  );
}

/** Fresh cosignatures for a log of at least this size, and the size at which it must end to match them. */
async function cosign(api: Api, size: number): Promise<{ size: number; cosigned?: Cosigned }> {
  const cosigned = await api
    .post('/v1/audit/cosignatures', Cosigned, { body: { size } })
    .catch((error: Error) => {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    });
  if (!cosigned) return { size };
  const seen = parseCosigned(cosigned.checkpoint ?? '')?.tree.size ?? 0;
  return seen > size ? { size: seen, cosigned: { ...cosigned, consistency: [] } } : { size, cosigned };
}

/** Long enough for a step to reach the log behind an anchored one that follows from it. */
const settleMs = 1000;
/** A body can be erased while the log is being read, and the entry that says so then lies past the end. */
const passesMax = 10;
const pageLines = 1000;

/** The log in pages, up to where it ends a moment after the reading began. With `onCosigned`, witnesses are asked to cosign that end. */
export async function* readLog(
  api: Api,
  onSize?: (size: number) => void,
  onCosigned?: (cosigned: Cosigned | undefined) => void,
): AsyncGenerator<LogLine[]> {
  const read = (from: number, limit?: number) =>
    api.get('/v1/audit/entries', LogPage, { query: { from, limit } });
  const settled = setTimeout(settleMs);
  let from = 0;
  let sawErased = false;
  for (let pass = 0; pass < 2 || (sawErased && pass < passesMax); pass++) {
    if (pass === 1) await settled;
    const now = await read(from, 0);
    const { size, cosigned } = onCosigned && pass > 0 ? await cosign(api, now.size) : { size: now.size };
    onCosigned?.(cosigned);
    onSize?.(size);
    sawErased = false;
    while (from < size) {
      const { lines } = await read(from, Math.min(size - from, pageLines));
      if (lines.length === 0) return;
      from += lines.length;
      sawErased ||= lines.some(({ body }) => body === null);
      yield lines;
    }
  }
}

export interface Source<Batch> {
  batches: AsyncIterable<Batch>;
  /** How much has been read, from 0 to 1, if the end is known. */
  share: (entries: number) => number | undefined;
  /** Known once the last batch has been read. */
  cosigned?: () => Cosigned | undefined;
}

export function liveSource({ isWitnessed = false } = {}): Source<LogLine[]> {
  let size = Infinity;
  let cosigned: Cosigned | undefined;
  const onCosigned = isWitnessed ? (given: Cosigned | undefined) => (cosigned = given) : undefined;
  const batches = readLog(apiFromEnv(), (known) => (size = known), onCosigned);
  return { batches, share: (entries) => entries / size, cosigned: () => cosigned };
}

export async function exportLog({ whole }: { whole?: boolean }): Promise<void> {
  const shape = whole ? (line: LogLine) => line : abridger();
  async function* text() {
    const source = liveSource({ isWitnessed: true });
    for await (const lines of source.batches)
      yield lines.map((line) => `${asciiJson(shape(line))}\n`).join('');
    const cosigned = source.cosigned?.();
    if (cosigned) yield `${asciiJson({ cosigned })}\n`;
    warnOfShortfall(cosigned);
  }
  await pipeline(text, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
