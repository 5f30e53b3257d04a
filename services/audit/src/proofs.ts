import { groupCommit, pause } from '@secondkey/async';
import type { Proof, ProofAnswer, SigningKey } from '@secondkey/protocol';
import type { ServiceContext } from '@secondkey/runtime';
import { checkProof, proveInclusion, signProof } from '@secondkey/verifier';
import type { createAnchoring } from './anchoring.ts';
import { keysEverOf } from './keys.ts';
import type { Log } from './log.ts';
import { actionsMax, type Selection, selectEntries, type Wanted } from './proof-entries.ts';
import type { Cosigning } from './witnesses/cosigning.ts';

/** An anchor is locked for years, so proofs cause one no sooner than this after the last. */
const anchorGapMs = 5000;
/** How long a step that is on its way to the log is waited for. */
const waitMsMax = 8000;
const pollMs = 250;

export function createProver(
  { db, author, keys, stopping }: ServiceContext,
  log: Log,
  anchoring: ReturnType<typeof createAnchoring>,
  cosigning: Cosigning | undefined,
) {
  const auditKey = (publicKey: string) => ({ deployment: author.deployment, publicKey });

  /** Proofs that overlap share one anchor. Undefined if the log cannot be anchored. */
  const anchorCovering = groupCommit<number, Awaited<ReturnType<typeof anchoring.lastAnchor>>>(
    async (seqs) => {
      let last = await anchoring.lastAnchor();
      if (seqs.some((seq) => seq >= (last?.checkpoint.size ?? 0))) {
        const ageMs = last ? Math.max(Date.now() - Date.parse(last.checkpoint.time), 0) : anchorGapMs;
        if (ageMs < anchorGapMs) await pause(anchorGapMs - ageMs, stopping);
        await anchoring.anchorNow();
        last = await anchoring.lastAnchor();
      }
      return seqs.map((seq) => (last && seq < last.checkpoint.size ? last : undefined));
    },
  );

  async function assemble(
    action: string,
    { entries, shown }: Selection,
    key: SigningKey,
  ): Promise<Proof | undefined> {
    const last = entries.at(-1)?.seq ?? 0;
    const [anchor, shortfall] = await Promise.all([anchorCovering(last), cosigning?.cover(last)]);
    if (!anchor) return undefined;
    const bodies = await log.bodies(shown);
    const proven: Proof['entries'] = [];
    for (const { seq, entry } of entries) {
      const inclusion = await proveInclusion(seq, anchor.checkpoint.size, (nodes) => log.nodes(nodes));
      proven.push({ entry, body: bodies.get(seq) ?? null, inclusion });
    }
    const cosigned = cosigning && {
      cosigned: await cosigning.evidence(anchor.checkpoint.size, shortfall, key),
    };
    return signProof(
      { format: 'secondkey.proof.v1', action, anchor: anchor.note, entries: proven, ...cosigned },
      key,
    );
  }

  /** A proof is checked before it is handed out, so that a step still on its way never reads as tampering. */
  return async function prove(wanted: Wanted): Promise<ProofAnswer> {
    const deadline = Date.now() + waitMsMax;
    for (;;) {
      // Taken before the entries, so that they hold the one that introduces it.
      const { key } = author;
      const selection = await selectEntries(db, wanted);
      if (selection === 'too_long')
        return {
          code: 'unprovable',
          message: `A proof holds at most ${actionsMax - 1} edits. Use audit export.`,
        };

      let cause = 'its latest step has not reached the log';
      if (selection !== 'behind') {
        const proof = await assemble(wanted.id, selection, key);
        if (!proof) return { code: 'unprovable', message: 'The log cannot be anchored. Run audit verify.' };
        const others = keysEverOf(keys.current, 'audit').map(auditKey);
        const report = checkProof(proof, [auditKey(key.publicKey), ...others]);
        if (report.valid) return { proof };
        [{ cause }] = report.faults;
      }
      if (Date.now() >= deadline || stopping.aborted) {
        const message = `The log does not prove this action: ${cause}. Try again, and run audit verify if this lasts.`;
        return { code: 'not_proven', message };
      }
      await pause(pollMs, stopping);
    }
  };
}
