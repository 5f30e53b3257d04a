import { groupCommit, pause } from '@secondkey/async';
import { ConfigError, readConfig } from '@secondkey/config';
import { createFetch } from '@secondkey/outbound';
import { type Cosigned, Duration, type SigningKey } from '@secondkey/protocol';
import { readOnScrape, type ServiceContext } from '@secondkey/runtime';
import {
  extendRoot,
  findCosignature,
  foldRoot,
  formatTree,
  isQuorum,
  logOrigin,
  proveConsistency,
  readWitnessPolicy,
  signNote,
  verifierKey,
  type WitnessPolicy,
} from '@secondkey/verifier';
import { z } from 'zod';
import type { Log } from '../log.ts';
import { submitter } from './submit.ts';
import { witnessStore } from './tables.ts';

const Config = z.object({
  SECONDKEY_WITNESSES: z.string().optional(),
  SECONDKEY_WITNESS_EVERY: Duration.prefault('1m'),
});
const WitnessUrl = z.url({ protocol: /^https?$/ });

/** A proof or an export waits for two rounds at most: the one under way, and its own. */
const roundMsMax = 4000;
/** Witnesses are other people's servers, so they are asked no more often than this. */
const roundGapMs = 1000;

type Shortfall = Cosigned['shortfall'];
export type Cosigning = ReturnType<typeof createCosigning>;

/** Undefined for a deployment that has no witnesses. */
export function startCosigning(context: ServiceContext, log: Log): Cosigning | undefined {
  const { SECONDKEY_WITNESSES: path, SECONDKEY_WITNESS_EVERY: everyMs } = readConfig(Config, context.env);
  if (!path) return undefined;
  const policy = readWitnessPolicy(path);
  const unreachable = policy.witnesses.find(({ url }) => !WitnessUrl.safeParse(url).success);
  if (unreachable)
    throw new ConfigError(`${path}: give ${unreachable.name} an http or https URL, after its key.`);

  const cosigning = createCosigning(context, log, policy);
  readOnScrape(context.metrics, {
    name: 'secondkey_witness_interval_seconds',
    help: 'How often the log should be cosigned',
    read: () => [{ value: everyMs / 1000 }],
  });
  context.every('have the log cosigned', everyMs, async () => {
    await cosigning.cosignNow();
  });
  return cosigning;
}

function createCosigning(context: ServiceContext, log: Log, policy: WitnessPolicy) {
  const { author, metrics, stopping } = context;
  const origin = logOrigin(author.deployment);
  const store = witnessStore(context.db);
  const fetch = createFetch(context.env);
  const peers = policy.witnesses.map((witness) => ({
    witness,
    submit: submitter(witness, log, fetch),
    /** Why it did not cosign when it was last asked. Null if it did. */
    trouble: undefined as string | null | undefined,
  }));
  const forks = () => store.forks(policy.witnesses.map(({ name }) => name));
  let askedAt = -Infinity;

  /** Only what the witnesses did sign counts, so the audit key signs no tree on the database's word. */
  async function latest() {
    const kept = await store.latest();
    if (!kept) return undefined;
    const tree = { origin, size: kept.size, root: kept.root };
    const cosignatures = policy.witnesses.flatMap(
      (witness) => findCosignature(witness, tree, kept.lines) ?? [],
    );
    const signers = cosignatures.map(({ witness }) => witness);
    return isQuorum(policy, signers) ? { tree, cosignatures } : undefined;
  }

  async function askAll(signal: AbortSignal) {
    // Taken before the size, so that the checkpoint covers the entry that introduces its key.
    const { key } = author;
    const size = await log.size();
    const root = await extendRoot({ size: 0, root: foldRoot([]) }, size, (nodes) => log.nodes(nodes));
    const tree = { origin, size, root: root ?? '' };
    const note = signNote(formatTree(tree), origin, key);
    const submission = { tree, note, key: verifierKey(origin, key.publicKey), signal };
    const answers = await Promise.all(
      peers.map(async (peer) => ({ peer, ...(await peer.submit(submission)) })),
    );
    return { tree, answers };
  }

  async function round(): Promise<Shortfall> {
    const restMs = askedAt + roundGapMs - performance.now();
    if (restMs > 0) await pause(restMs, stopping);
    askedAt = performance.now();
    const signal = AbortSignal.timeout(roundMsMax);
    let { tree, answers } = await askAll(signal);
    for (let again = 0; again < 2 && !signal.aborted; again++) {
      if (answers.every(({ kind }) => kind !== 'overtaken')) break;
      ({ tree, answers } = await askAll(signal));
    }

    for (const answer of answers) {
      const { peer, kind } = answer;
      const { name } = peer.witness;
      const trouble = kind === 'cosigned' ? null : `${name} ${answer.cause}`;
      if (trouble && trouble !== peer.trouble)
        context.log[kind === 'fork' ? 'error' : 'warn']({ witness: name }, `The witness ${trouble}`);
      peer.trouble = trouble;
      if (kind === 'fork') await store.openFork(name, answer.cause);
    }
    const cosignatures = answers.flatMap((answer) => (answer.kind === 'cosigned' ? answer.cosignature : []));
    const signers = cosignatures.map(({ witness }) => witness);
    await store.closeForks(signers.map(({ name }) => name));
    if (isQuorum(policy, signers)) {
      await store.keep({ ...tree, lines: cosignatures.map(({ line }) => line).join('') });
      return undefined;
    }
    const cause = peers.flatMap(({ trouble }) => trouble ?? []).join('; ');
    return { cause, isFork: (await forks()).length > 0 };
  }

  /** Requests that overlap share one round. */
  const cosignNow = groupCommit<void, Shortfall>(async (requests) => {
    const shortfall = await round();
    return requests.map(() => shortfall);
  });

  readOnScrape(metrics, {
    name: 'secondkey_witness_up',
    help: 'Whether the witness cosigned when this copy last asked',
    labelNames: ['witness'],
    read: () =>
      peers
        .filter(({ trouble }) => trouble !== undefined)
        .map(({ witness, trouble }) => ({ labels: { witness: witness.name }, value: trouble ? 0 : 1 })),
  });
  readOnScrape(metrics, {
    name: 'secondkey_witness_forks',
    help: "Witnesses that hold another history than the log's",
    read: async () => [{ value: (await forks()).length }],
  });
  readOnScrape(metrics, {
    name: 'secondkey_witness_quorum_age_seconds',
    help: 'Since a quorum of witnesses last cosigned, or +Inf',
    async read() {
      const times = (await latest())?.cosignatures.map(({ at }) => at) ?? [-Infinity];
      return [{ value: (Date.now() - Math.min(...times)) / 1000 }];
    },
  });

  return {
    cosignNow,
    forks,

    /** Asks the witnesses only if they have not cosigned this entry yet. */
    async cover(seq: number): Promise<Shortfall> {
      return seq < ((await latest())?.tree.size ?? 0) ? undefined : cosignNow();
    },

    /** The latest cosignatures, tied to the tree of `size` entries. It is signed afresh, as the key may have changed. */
    async evidence(size: number, shortfall: Shortfall, key: SigningKey = author.key): Promise<Cosigned> {
      const found = await latest();
      const told = shortfall && { shortfall };
      if (!found) return { checkpoint: null, consistency: [], ...told };
      const { tree, cosignatures } = found;
      const [earlier, later] = [Math.min(size, tree.size), Math.max(size, tree.size)];
      // A log that was cut short has no way up to the larger tree.
      const isThere = later <= (await log.size());
      return {
        checkpoint: signNote(formatTree(tree), origin, key) + cosignatures.map(({ line }) => line).join(''),
        consistency: isThere ? await proveConsistency(earlier, later, (nodes) => log.nodes(nodes)) : [],
        ...told,
      };
    },
  };
}
