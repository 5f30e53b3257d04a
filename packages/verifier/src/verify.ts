import { type Emergency, type Gap, isKind, kinds } from '@secondkey/protocol';
import { isLocked, type StoredAnchor } from './anchors/store.ts';
import { type AuditKey, logOrigin, type Note, parseNote } from './checkpoint.ts';
import { noEntry } from './entry.ts';
import { type Erasure, Erasures } from './erasures.ts';
import { Histories } from './histories.ts';
import type { Inspected } from './inspect.ts';
import { Keyring } from './keyring.ts';
import { Frontier } from './merkle.ts';
import type { Evidence, WitnessFault } from './witnesses/vouching.ts';

/** How long a step may be on its way to the log, behind one that follows from it. */
const inFlightMsMax = 60_000;
/** A scheduled anchor is looked for once a minute, and tried once more if that fails. */
const anchorGraceMs = 120_000;

/** From when the first of some entries was appended, to when an anchor covered them, or null if none has. */
interface Period {
  from: string;
  to: string | null;
  entries: number;
}

export type Fault = { cause: string } & ({ entry: number } | { anchor: string } | WitnessFault);

export interface Report {
  valid: boolean;
  /** The first bad entry, if there is one, and the anchors that do not hold. */
  faults: Fault[];
  entries: number;
  actions: number;
  anchors: number;
  lastAnchor: { name: string; size: number; time: string } | null;
  /** Anchors that hold, but whose lock is missing, can be lifted or has run out. None counts as the last. */
  weakAnchors: string[];
  /** Entries that are newer than the last anchor, and so could still be changed unseen. */
  unanchored: number;
  /** Actions of which a recent, unanchored step has overtaken an earlier one. */
  inFlight: number;
  /** Records that Kafka dropped before a service had read them. */
  gaps: (Gap & { entry: number; reader: string })[];
  /** Times when entries waited too long for an anchor with a good lock. */
  unanchoredPeriods: Period[];
  /** Each emergency approval, as it stands at the end of the log. */
  emergencies: Emergency[];
  /** Each time that SECONDKEY_TWO_ADMINS was switched. */
  twoAdmins: { entry: number; time: string; isOn: boolean }[];
  erasedCount: number;
  /** The latest 10,000. */
  erased: Erasure[];
}

type Anchor = StoredAnchor & { checkpoint: Note };

/** Checks a log, one entry at a time, against its anchors. The caller reads and inspects the lines. */
export class LogCheck {
  readonly #origin: string;
  readonly #keyring: Keyring;
  readonly #tree = new Frontier();
  readonly #histories = new Histories({ isWhole: true });
  readonly #erasures = new Erasures();
  /** The time of the first entry, and of the first after each anchor. */
  readonly #startedAt = new Map<number, string>();
  #lastTime = '';
  readonly #faults: Fault[] = [];
  readonly #gaps: Report['gaps'] = [];
  /** Those that the log has not reached yet, the smallest last. */
  readonly #ahead: Anchor[] = [];
  readonly #held: Anchor[] = [];
  /** One entry for each second of the last `inFlightMsMax` of the log. */
  readonly #recent: { seq: number; at: number }[] = [];
  #head = noEntry;
  #stopped = false;

  constructor(trusted: readonly [AuditKey, ...AuditKey[]], anchors: readonly StoredAnchor[]) {
    this.#origin = logOrigin(trusted[0].deployment);
    this.#keyring = new Keyring(trusted);
    for (const anchor of anchors) {
      const checkpoint = parseNote(anchor.note);
      if (anchor.hidden)
        this.#faults.push({ anchor: anchor.name, cause: 'a newer version or a delete marker hides it' });
      if (checkpoint) this.#ahead.push({ ...anchor, checkpoint });
      else this.#faults.push({ anchor: anchor.name, cause: 'it is not a checkpoint' });
    }
    this.#ahead.sort((a, b) => b.checkpoint.size - a.checkpoint.size || (a.name < b.name ? 1 : -1));
  }

  /** Takes what `inspectLine` gave. False at the first bad entry, after which nothing more can be said. */
  add(entry: Inspected | string): boolean {
    const seq = this.#tree.size;
    if (typeof entry === 'string') return this.#stop(seq, entry);
    if (entry.seq !== seq) return this.#stop(seq, `entry ${entry.seq} stands in its place`);
    if (entry.prev !== this.#head)
      return this.#stop(Math.max(seq - 1, 0), `it is not the one that entry ${seq} follows`);
    const distrust = this.#keyring.admit(entry);
    if (distrust) return this.#stop(seq, distrust);
    const objection = this.#histories.add(entry);
    if (objection) return this.#stop(objection.seq, objection.cause);

    this.#erasures.add(entry);
    const { statement } = entry;
    if (isKind(statement, kinds.gap))
      this.#gaps.push({ ...statement.claims, entry: seq, reader: statement.writer });
    if (seq === (this.#held.at(-1)?.checkpoint.size ?? 0)) this.#startedAt.set(seq, entry.time);
    this.#lastTime = entry.time;
    this.#head = entry.hash;
    this.#tree.append(entry.hash);
    this.#noteTime(seq, Date.parse(entry.time));
    while (this.#ahead.at(-1)?.checkpoint.size === this.#tree.size)
      this.#checkAnchor(this.#ahead.pop() as Anchor);
    return true;
  }

  /** The log as far as it has come, to be held against what witnesses signed. */
  get reached(): Pick<Evidence, 'tree' | 'needed' | 'auditKeys'> {
    const { size, root } = this.#tree;
    return { tree: { origin: this.#origin, size, root }, needed: size, auditKeys: this.#keyring.auditKeys };
  }

  /** An anchor protects only if it is locked at `lockedAt`. That is null for a folder, which has no locks. */
  finish(lockedAt: number | null, anchorEveryMs = 86_400_000): Report {
    const { size } = this.#tree;
    const weak = new Set(this.#held.filter((anchor) => lockedAt !== null && !isLocked(anchor, lockedAt)));
    const protecting = this.#held.filter((anchor) => !weak.has(anchor));
    const last = protecting.at(-1);
    const anchored = last?.checkpoint.size ?? 0;

    const settledBefore = Math.max(this.#held.at(-1)?.checkpoint.size ?? 0, this.#recent[0]?.seq ?? 0);
    const objections = this.#stopped ? [] : [...this.#histories.objections(), ...this.#erasures.objections()];
    const [first] = objections
      .filter(({ seq, incomplete }) => !incomplete || seq < settledBefore)
      .sort((a, b) => a.seq - b.seq);
    if (first) this.#stop(first.seq, first.cause);

    for (const unreached of this.#ahead.toReversed()) {
      const cause = `it covers ${unreached.checkpoint.size} entries, and only ${size} ${this.#stopped ? 'hold' : 'are there'}`;
      this.#faults.push({ anchor: unreached.name, cause });
    }
    return {
      valid: this.#faults.length === 0,
      faults: this.#faults,
      entries: size,
      actions: this.#histories.actionCount,
      anchors: this.#held.length,
      lastAnchor: last ? { name: last.name, size: anchored, time: last.checkpoint.time } : null,
      weakAnchors: [...weak].map(({ name }) => name),
      unanchored: size - anchored,
      inFlight: objections.length,
      gaps: this.#gaps,
      unanchoredPeriods: this.#waitsOver(anchorEveryMs + anchorGraceMs, protecting),
      emergencies: this.#histories.emergencies.latest,
      twoAdmins: this.#histories.appointments.switches,
      erasedCount: this.#erasures.count,
      erased: this.#erasures.latest,
    };
  }

  /** Cuts the log at each anchor. Its tail has waited until its own last entry. */
  #waitsOver(waitMsMax: number, anchors: Anchor[]): Period[] {
    const ends = anchors.map(({ checkpoint: { size, time }, storedAt }) => ({ size, to: storedAt ?? time }));
    return [...ends, { size: this.#tree.size, to: null }].flatMap(({ size, to }, index) => {
      const start = ends[index - 1]?.size ?? 0;
      const from = this.#startedAt.get(start);
      const isLate = from && size > start && Date.parse(to ?? this.#lastTime) - Date.parse(from) > waitMsMax;
      return isLate ? { from, to, entries: size - start } : [];
    });
  }

  #stop(entry: number, cause: string): false {
    this.#faults.unshift({ entry, cause });
    this.#stopped = true;
    return false;
  }

  #noteTime(seq: number, at: number): void {
    if (at >= (this.#recent.at(-1)?.at ?? 0) + 1000) this.#recent.push({ seq, at });
    while ((this.#recent[0]?.at ?? at) < at - inFlightMsMax) this.#recent.shift();
  }

  #checkAnchor(anchor: Anchor): void {
    const { checkpoint, name } = anchor;
    if (checkpoint.origin !== this.#origin || !checkpoint.isSignedByOneOf(this.#keyring.auditKeys)) {
      this.#faults.push({ anchor: name, cause: 'it is not signed by the audit key' });
    } else if (checkpoint.root !== this.#tree.root || checkpoint.head !== this.#head) {
      this.#faults.push({
        anchor: name,
        cause: `the first ${checkpoint.size} entries are not the ones that it covers`,
      });
    } else {
      this.#held.push(anchor);
    }
  }
}
