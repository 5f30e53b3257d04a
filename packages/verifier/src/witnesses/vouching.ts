import { type Cosigned, toTime } from '@secondkey/protocol';
import type { Tree } from '../checkpoint.ts';
import { isConsistent } from '../merkle.ts';
import { findCosignature, parseCosigned, witnessSkewMsMax } from './cosignatures.ts';
import { isQuorum, type WitnessPolicy } from './policy.ts';

/** `lacking` may be an outage, and `contradicted` cannot be. */
export interface WitnessFault {
  witnesses: 'lacking' | 'contradicted';
  cause: string;
}

/** What a quorum vouches for. */
export interface Witnessed {
  /** How many entries of this history, from the first. */
  entries: number;
  /** The latest time at which a quorum had seen no more than these. */
  asOf: string;
  by: { name: string; time: string }[];
  notBy: string[];
}

export interface Evidence {
  /** A live log must be all that the witnesses know now, and an export all that they knew then. */
  kind: 'live' | 'export' | 'proof';
  /** The log as it was read, or a proof's anchor. */
  tree: Tree;
  /** How many of the tree's entries must be covered. */
  needed: number;
  auditKeys: readonly string[];
  cosigned: Cosigned | undefined;
}

export interface Vouching {
  witnessed: Witnessed | null;
  fault?: WitnessFault;
}

/**
 * No entry is excused for being recent. Whoever rewrites a log sets its times too, and could keep the cosignatures
 * from before the first entry that they changed.
 */
export function checkVouching(policy: WitnessPolicy, evidence: Evidence, now: number): Vouching {
  const { kind, tree, needed, auditKeys, cosigned } = evidence;
  const excuse = cosigned?.shortfall ? `. The audit service said: ${cosigned.shortfall.cause}` : '';
  const failing = (
    witnesses: WitnessFault['witnesses'],
    cause: string,
    witnessed: Witnessed | null = null,
  ) => ({
    witnessed,
    fault: { witnesses, cause: cause + excuse },
  });

  if (!cosigned && kind === 'export')
    return failing('lacking', 'it ends with no cosignatures, so it was cut short or made without witnesses');
  if (!cosigned?.checkpoint) return failing('lacking', 'there are no cosignatures');
  const note = parseCosigned(cosigned.checkpoint);
  if (note?.tree.origin !== tree.origin || !note.isSignedByOneOf(auditKeys))
    return failing('contradicted', 'their checkpoint is not one that the audit key signed for this log');

  const cosignatures = policy.witnesses
    .flatMap((witness) => findCosignature(witness, note.tree, note.lines) ?? [])
    .filter(({ at }) => at <= now + witnessSkewMsMax)
    .sort((a, b) => b.at - a.at);
  const signers = cosignatures.map(({ witness }) => witness);
  const completing = cosignatures.find((_, index) => isQuorum(policy, signers.slice(0, index + 1)));
  const absent = policy.witnesses.filter((witness) => !signers.includes(witness));
  const notBy = absent.map(({ name }) => name);
  if (!completing) {
    const doubts = absent
      .filter(({ keyName }) => note.lines.includes(`— ${keyName} `))
      .map(({ name }) => `. The cosignature in the name of ${name} does not fit its key, or is dated ahead`);
    return failing('lacking', `there is no quorum without ${notBy.join(' or ')}${doubts.join('')}`);
  }

  const { size } = note.tree;
  const asOf = toTime(completing.at);
  if (kind !== 'proof' && size > tree.size)
    return failing(
      'contradicted',
      `they had seen ${size} entries by ${asOf}, and only ${tree.size} are here`,
    );
  const [earlier, later] = size < tree.size ? [note.tree, tree] : [tree, note.tree];
  if (!isConsistent(earlier, later, cosigned.consistency))
    return failing('contradicted', `the ${size} entries that they had seen by ${asOf} are another history`);

  const by = cosignatures.map(({ witness, at }) => ({ name: witness.name, time: toTime(at) }));
  const witnessed = { entries: size, asOf, by, notBy };
  if (cosigned.shortfall?.isFork) return failing('contradicted', 'they refuse this log as it is', witnessed);
  if (size < needed)
    return failing(
      'lacking',
      `no quorum covers entries ${size} to ${needed - 1}, which may be rewritten`,
      witnessed,
    );
  if (kind === 'live' && completing.at < now - witnessSkewMsMax)
    return failing(
      'lacking',
      `no quorum has cosigned since ${asOf}, so the log may be rolled back`,
      witnessed,
    );
  return { witnessed };
}
