import { EventEmitter } from 'node:events';
import { persist } from '@secondkey/async';
import { type Action, randomHex } from '@secondkey/protocol';
import { faultLogger, type ServiceContext } from '@secondkey/runtime';
import type { ActionState } from '../core/state.rules.ts';
import type { Reads } from '../reads.ts';

export const changesChannel = 'secondkey_approval';
/** Postgres takes 8,000 bytes. */
const idsMax = 150;
const tenantsMax = 12;

/** What a commit tells the other replicas, through NOTIFY. */
interface Announcement {
  copy: string;
  from: number;
  to: number;
  /** The actions that it changed, unless they are too many to list. */
  ids?: string[];
  /** The tenants that it concerns, unless that may be any. */
  tenants?: string[];
}

export const announce = ({ ids = [], tenants, ...commit }: Announcement) =>
  JSON.stringify({
    ...commit,
    ids: ids.length <= idsMax ? ids : undefined,
    tenants: tenants && tenants.length <= tenantsMax ? tenants : undefined,
  });

const everyAction = '*';
/** Past this, it is cheaper to read every change than to name the actions that are listened to. */
const watchedMax = 500;

/**
 * Tells this process of changes to actions, in the order of their commits. Its own commits come from
 * memory, and another copy's are read when Postgres announces them, if anyone here is listening, so that nobody polls.
 */
export class Feed {
  /** Tells this copy's announcements from those of others. */
  readonly copy = randomHex();
  readonly #listeners = new EventEmitter<Record<string, [ActionState]>>().setMaxListeners(0);
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #reads: Reads;
  readonly #stopping: AbortSignal;
  readonly #onFault: (error: unknown) => void;
  /** Every change up to here has been passed on. */
  #position: number;
  #behind = false;
  #reading = false;

  constructor({ db, log, stopping }: ServiceContext, reads: Reads, position: number) {
    this.#reads = reads;
    this.#stopping = stopping;
    this.#position = position;
    this.#onFault = faultLogger(log, "could not read other copies' changes");
    db.listen(changesChannel, (payload) => {
      if (!payload) {
        this.changed();
        return this.#catchUp();
      }
      const { copy, from, to, ids, tenants } = JSON.parse(payload) as Announcement;
      if (copy === this.copy) return;
      this.changed(tenants);
      const isHeard = (id: string) => this.#listeners.listenerCount(id) > 0;
      if (ids && ![everyAction, ...ids].some(isHeard)) this.committed(from, to, []);
      else this.#catchUp();
    });
  }

  /** No later than the database's own. */
  get position(): number {
    return this.#position;
  }

  committed(from: number, to: number, revisions: readonly ActionState[]): void {
    if (to <= this.#position) return;
    if (from !== this.#position || this.#reading) return this.#catchUp();
    this.#passOn(revisions, to);
  }

  /** Listens to one action, or to all, and returns the way to stop. */
  listen(listener: (state: ActionState) => void, id = everyAction): () => void {
    this.#listeners.on(id, listener);
    return () => this.#listeners.off(id, listener);
  }

  /** Hears of every commit that concerns a tenant, whatever it changed, and returns the way to stop. */
  onChange(tenant: string, listener: () => void): () => void {
    const listeners = this.#watchers.get(tenant) ?? new Set();
    this.#watchers.set(tenant, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.#watchers.delete(tenant);
    };
  }

  /** Tells of a change in these tenants, or in any. */
  changed(tenants: Iterable<string> = this.#watchers.keys()): void {
    for (const tenant of tenants) for (const listener of this.#watchers.get(tenant) ?? []) listener();
  }

  /**
   * Keeps the latest revision of an action that is as `wanted`, until `stop`. Start it before reading the
   * action, so that no change can fall between the two.
   */
  watch(id: string, wanted: (action: Action) => boolean) {
    let heard: Action | undefined;
    let wake = () => {};
    const stop = this.listen(({ action }) => {
      heard = wanted(action) ? action : undefined;
      if (heard) wake();
    }, id);

    /** Gives nothing if the signal aborts first. */
    async function after(revision: number, signal: AbortSignal): Promise<Action | undefined> {
      signal.addEventListener('abort', () => wake());
      for (;;) {
        if (heard && heard.revision > revision) return heard;
        if (signal.aborted) return undefined;
        await new Promise<void>((resolve) => (wake = resolve));
      }
    }
    return { after, stop };
  }

  #passOn(revisions: readonly ActionState[], position: number): void {
    this.#position = position;
    for (const state of revisions) {
      this.#listeners.emit(state.action.id, state);
      this.#listeners.emit(everyAction, state);
    }
  }

  #catchUp(): void {
    this.#behind = true;
    if (this.#reading) return;
    this.#reading = true;
    void this.#readWhileBehind().catch(() => {});
  }

  async #readWhileBehind(): Promise<void> {
    while (this.#behind) {
      this.#behind = false;
      await persist(() => this.#readPage(), this.#stopping, this.#onFault);
    }
    this.#reading = false;
  }

  async #readPage(): Promise<void> {
    const head = await this.#reads.position();
    const heard = this.#listeners.eventNames() as string[];
    if (heard.length === 0) return this.#passOn([], head);
    // Whoever starts to listen from here on reads the action afterwards, and so sees all up to `head`.
    if (heard.length <= watchedMax && !heard.includes(everyAction)) {
      const { items, more } = await this.#reads.changedAmong(heard, this.#position, head);
      if (!more) return this.#passOn(items, head);
    }
    const { items, more } = await this.#reads.changedSince(this.#position);
    const last = items.at(-1)?.changed ?? 0;
    this.#passOn(items, more ? last : Math.max(last, head));
    this.#behind ||= more;
  }
}
