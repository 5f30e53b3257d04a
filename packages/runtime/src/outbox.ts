import { randomHex, type SignedRecord } from '@secondkey/protocol';
import { columns, type Database, type Queryable, uncompressed } from './database/database.ts';

/** A row that has been committed for this long without being sent has lost its process. */
const orphanAfterMs = 3000;
/** Past this, records wait in the table instead of in memory. */
const inFlightBytesMax = 48 * 1024 * 1024;
/** A bus that has left a record untaken for this long may be down. */
const stalledAfterMs = 1000;
const recoverCountMax = 1000;

interface OutboxRow extends SignedRecord {
  id: string;
}

/** Records on their way into a commit. */
interface Staged {
  /** The four parameters of `outboxInsert`. */
  params: unknown[][];
  /** Call once the commit has succeeded. Without the call they still go out, a few seconds later. */
  send(): void;
}

export const outboxTable = (schema: string) => `
  CREATE TABLE ${schema}.outbox (
    position bigint GENERATED ALWAYS AS IDENTITY,
    id text PRIMARY KEY,
    key text NOT NULL,
    body text NOT NULL,
    statement text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  ) ${uncompressed};`;

/** An INSERT for a caller's own statement, taking `$first` and the three parameters after it. */
export const outboxInsert = (schema: string, first: number) => `
  INSERT INTO ${schema}.outbox (id, key, body, statement)
  SELECT * FROM unnest($${first}::text[], $${first + 1}::text[], $${first + 2}::text[], $${first + 3}::text[])`;

/**
 * Records are committed with the state that they describe, sent straight from memory, and deleted once
 * the bus has them. Whatever a crash leaves in the table is sent again, by any copy of the service.
 */
export class Outbox {
  readonly #db: Database;
  readonly #schema: string;
  readonly #publish: (record: SignedRecord) => Promise<void>;
  /** Rows that this process is sending, or has sent and not yet deleted. */
  readonly #held = new Set<string>();
  /** Since when each has been on its way to the bus, oldest first. */
  readonly #inFlight = new Map<string, number>();
  #sent: string[] = [];
  #inFlightBytes = 0;

  constructor(db: Database, schema: string, publish: (record: SignedRecord) => Promise<void>) {
    this.#db = db;
    this.#schema = schema;
    this.#publish = publish;
  }

  /** Whether a record that is committed now is likely to go out at once. */
  get isFlowing(): boolean {
    const [since = Infinity] = this.#inFlight.values();
    return Date.now() - since < stalledAfterMs && this.#inFlightBytes <= inFlightBytesMax;
  }

  stage(records: readonly SignedRecord[]): Staged {
    const rows = records.map((record) => ({ id: randomHex(), ...record }));
    return { params: columns(rows, 'id', 'key', 'body', 'statement'), send: () => this.#send(rows) };
  }

  /** Stages records and inserts them in the caller's transaction. */
  async add(transaction: Queryable, records: readonly SignedRecord[]): Promise<Staged> {
    const staged = this.stage(records);
    await transaction.query(outboxInsert(this.#schema, 1), staged.params);
    return staged;
  }

  async deleteSent(): Promise<void> {
    const ids = this.#sent.slice();
    if (ids.length === 0) return;
    await this.#db.query(`DELETE FROM ${this.#schema}.outbox WHERE id = ANY($1::text[])`, [ids]);
    this.#sent = this.#sent.slice(ids.length);
    for (const id of ids) this.#held.delete(id);
  }

  async depth(): Promise<number> {
    const [found] = await this.#db.query<{ count: number }>(`SELECT count(*) FROM ${this.#schema}.outbox`);
    return found?.count ?? 0;
  }

  /** Sends the oldest rows that nobody is sending. */
  async recover(ageMs = orphanAfterMs): Promise<void> {
    const rows = await this.#db.query<OutboxRow>(
      `SELECT id, key, body, statement FROM (
         SELECT *, sum(octet_length(body)) OVER (ORDER BY position) AS bytes
         FROM ${this.#schema}.outbox
         WHERE created_at <= now() - $1::int * interval '1 millisecond' AND id <> ALL($2::text[])
         ORDER BY position LIMIT ${recoverCountMax}
       ) oldest WHERE bytes <= $3::int ORDER BY position`,
      [ageMs, [...this.#held], inFlightBytesMax - this.#inFlightBytes],
    );
    this.#send(rows);
  }

  #send(rows: readonly OutboxRow[]): void {
    for (const { id, ...record } of rows) {
      if (this.#inFlightBytes > inFlightBytesMax) return;
      if (this.#held.has(id)) continue;
      this.#held.add(id);
      this.#inFlight.set(id, Date.now());
      this.#inFlightBytes += record.body.length;
      this.#publish(record)
        .then(
          () => this.#sent.push(id),
          () => this.#held.delete(id),
        )
        .finally(() => {
          this.#inFlight.delete(id);
          this.#inFlightBytes -= record.body.length;
        });
    }
  }
}
