/** A stretch for which entries waited for an anchor for longer than they should have. */
export interface Period {
  /** When the first of them was appended. */
  from: string;
  /** When an anchor covered them, or null if none has. */
  to: string | null;
  entries: number;
}

/** A scheduled anchor is looked for once a minute, and tried once more if that fails. */
const graceMs = 120_000;

interface Stretch {
  entries: number;
  from: string | undefined;
  /** When the anchor that ends it was stored, or for the log's tail, when its last entry was. */
  until: string;
  isAnchored: boolean;
}

export function overduePeriods(stretches: readonly Stretch[], anchorEveryMs: number): Period[] {
  return stretches.flatMap(({ entries, from, until, isAnchored }) =>
    from && entries > 0 && Date.parse(until) - Date.parse(from) > anchorEveryMs + graceMs
      ? [{ from, to: isAnchored ? until : null, entries }]
      : [],
  );
}
