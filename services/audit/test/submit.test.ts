import { formatTree, leafHash } from '@secondkey/verifier';
import { expect, it } from 'vitest';
import { parseWitnessPolicy } from '../../../packages/verifier/src/witnesses/policy.ts';
import { makeWitness } from '../../../packages/verifier/test/witnesses.ts';
import { submitter } from '../src/witnesses/submit.ts';

const signer = makeWitness('w');
const [witness] = parseWitnessPolicy(`${signer.line} http://witness.test/\nquorum w`, 'FILE').witnesses;
const tree = { origin: 'secondkey/test', size: 10, root: leafHash('root') };
/** It has grown since the checkpoint was signed. */
const log = { size: async () => 12, nodes: async (nodes) => nodes.map(() => leafHash('node')) };
const cosignature = (at = Date.now(), by = signer) => by.cosign(formatTree(tree), at);
const conflict = (size) => [409, `${size}\n`];

async function submit(answers, signal = new AbortController().signal) {
  const olds = [];
  async function fetch(_, { body }) {
    signal.throwIfAborted();
    olds.push(body.split('\n')[0]);
    const [status, text] = answers[Math.min(olds.length, answers.length) - 1];
    return new Response(text, { status });
  }
  return { ...(await submitter(witness, log, fetch)({ tree, note: 'NOTE', key: 'KEY', signal })), olds };
}

it("learns the witness's size, also when another copy moves it, and keeps only its own line", async () => {
  const line = cosignature();
  const answer = cosignature(Date.now(), makeWitness('other')) + line;
  expect(await submit([conflict(3), conflict(7), [200, answer]])).toMatchObject({
    kind: 'cosigned',
    cosignature: { line },
    olds: ['old 0', 'old 3', 'old 7'],
  });
});

it.each([
  ['fork', 'first 3', [conflict(3), [422, '']]],
  ['fork', 'first 10', [conflict(10)]],
  ['fork', 'has only 12', [conflict(13)]],
  ['overtaken', 'a later checkpoint', [conflict(12)]],
  ['failed', 'keeps answering 409', [conflict(3)]],
  ['failed', 'answers 409', [[409, 'busy']]],
  ['failed', 'answers 307', [[307, '']]],
  ['failed', "the log's key, KEY", [[403, '']]],
  ['failed', 'no valid cosignature', [[200, signer.cosign('other\n', Date.now())]]],
  ['failed', 'from our clock', [[200, cosignature(0)]]],
  [
    'failed',
    '64 KiB',
    [[200, new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(4096)) })]],
  ],
])('takes it as %s: %s', async (kind, cause, answers) => {
  expect(await submit(answers)).toMatchObject({ kind, cause: expect.stringContaining(cause) });
});

it('says when its time is up', async () => {
  expect(await submit([], AbortSignal.abort())).toMatchObject({ cause: 'does not answer in time' });
});
