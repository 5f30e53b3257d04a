// The log's side of C2SP tlog-witness.
import type { Fetch } from '@secondkey/outbound';
import {
  type Cosignature,
  findCosignature,
  proveConsistency,
  type Tree,
  type Witness,
  witnessSkewMsMax,
} from '@secondkey/verifier';
import type { Log } from '../log.ts';

/** Room for a few post-quantum cosignatures beside the one that we read. */
const answerBytesMax = 64 * 1024;
/** One to learn the witness's size, and the others for when another copy has moved it since. */
const triesMax = 4;

export interface Submission {
  tree: Tree;
  note: string;
  /** The note's verifier key, which a witness must have been given. */
  key: string;
  signal: AbortSignal;
}

export type Outcome =
  | { kind: 'cosigned'; cosignature: Cosignature }
  /** `overtaken`: another copy has shown the witness a later tree of this log. */
  | { kind: 'fork' | 'overtaken' | 'failed'; cause: string };

const failed = (cause: string): Outcome => ({ kind: 'failed', cause });

/** Gives the way to ask one witness. It never rejects, and repeats nothing that the witness wrote but a number. */
export function submitter(witness: Witness, log: Pick<Log, 'size' | 'nodes'>, fetch: Fetch) {
  const url = `${witness.url?.replace(/\/$/, '')}/add-checkpoint`;
  /** Only a guess, which the witness corrects. */
  let known = 0;

  async function post(old: number, { tree, note, signal }: Submission) {
    const proof = await proveConsistency(old, tree.size, (nodes) => log.nodes(nodes));
    const lines = proof.map((hash) => `${Buffer.from(hash, 'hex').toString('base64')}\n`);
    const body = `old ${old}\n${lines.join('')}\n${note}`;
    const response = await fetch(url, { method: 'POST', body, signal, redirect: 'manual' });
    let answer = Buffer.alloc(0);
    for await (const chunk of response.body ?? []) {
      answer = Buffer.concat([answer, chunk as Uint8Array]);
      if (answer.length > answerBytesMax) return undefined;
    }
    return { status: response.status, text: answer.toString() };
  }

  async function submit(submission: Submission): Promise<Outcome> {
    const { tree, key } = submission;
    for (let tries = 0; tries < triesMax; tries++) {
      const old = known <= tree.size ? known : 0;
      const answer = await post(old, submission);
      if (!answer) return failed('answers with more than 64 KiB');
      const { status, text } = answer;
      if (status === 200) {
        known = tree.size;
        return accept(findCosignature(witness, tree, text));
      }
      if (status === 403 || status === 404)
        return failed(`answers ${status}: have it add the log's key, ${key}`);
      const isSize = status === 409 && /^\d{1,15}\n?$/.test(text);
      if (isSize) known = Number(text);
      // Some witnesses answer 409 to another root at the size that they have.
      if (status === 422 || (isSize && known === old && old === tree.size))
        return { kind: 'fork', cause: `has seen other entries than the log's first ${old}` };
      if (!isSize) return failed(`answers ${status}`);
      if (known > tree.size) {
        const size = await log.size();
        return known > size
          ? { kind: 'fork', cause: `has seen ${known} entries, and the log has only ${size}` }
          : { kind: 'overtaken', cause: 'has seen a later checkpoint' };
      }
    }
    return failed('keeps answering 409');
  }

  return (submission: Submission) =>
    submit(submission).catch((error: Error & { cause?: { code?: string } }) =>
      failed(
        submission.signal.aborted
          ? 'does not answer in time'
          : `cannot be asked (${error.cause?.code ?? error.name})`,
      ),
    );
}

function accept(cosignature: Cosignature | undefined): Outcome {
  if (!cosignature) return failed('answers with no valid cosignature by its key');
  if (Math.abs(cosignature.at - Date.now()) > witnessSkewMsMax)
    return failed('dates its cosignature over 5 minutes from our clock');
  return { kind: 'cosigned', cosignature };
}
