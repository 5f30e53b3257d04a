import type { Env } from '@secondkey/config';
import type {
  Author,
  Kind,
  Opened,
  Question,
  ServiceName,
  SignedRecord,
  Statement,
  Topic,
  Trust,
} from '@secondkey/protocol';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Database, Queryable } from './database/database.ts';
import type { Migration } from './database/migrate.ts';
import type { Handle } from './handling.ts';
import type { Keys } from './identity.ts';
import type { Outbox } from './outbox.ts';

/** A service is written against `ServiceContext` alone, and cannot tell which way it is being run. */
export interface Service {
  name: ServiceName;
  /**
   * Forward-only SQL scripts for the schema that bears the service's name. Released ones never change.
   * A service without them has no database.
   */
  migrations?: readonly Migration[];
  /** Set if no action waits for the service. Its records then come in larger batches, and in no order. */
  unhurried?: boolean;
  /** For the service that keeps the log: whether it tells of erased content from this place on, and where it ends. */
  erasuresAfter?: (db: Queryable, place: number) => Promise<{ isAny: boolean; end: number }>;
  /** Registers handlers, routes and tasks. None of them runs until every service in the process has started. */
  start(context: ServiceContext): Promise<void> | void;
}

export interface ServiceContext {
  author: Author;
  trust: Trust;
  keys: Keys;
  env: Env;
  log: Logger;
  metrics: Registry;
  http: FastifyInstance;
  /** Aborted when the process starts to shut down. */
  stopping: AbortSignal;
  /** Aborted when the time for finishing work is over. */
  closed: AbortSignal;
  /** The largest record that can be published. */
  recordBytesMax: number;

  readonly db: Database;
  /** Carries records that were committed with the service's state to its topic. */
  readonly outbox: Outbox;
  /** For a service without state. Resolves once the record cannot be lost, and waits out any outage. */
  publish(record: SignedRecord): Promise<void>;

  /**
   * Hands over every record of a topic, unchecked, at least once. Records with one key come one at a time
   * and in order; others overlap. A handler that meets an outage is called again until it resolves, and only
   * then is the record acknowledged. One that keeps failing otherwise has its record given up, so mark what
   * waiting may mend with `asOutage`. A missing key, body or statement is the empty string.
   */
  subscribe(topic: Topic, handle: Handle, onGivenUp?: Handle): void;
  /**
   * `subscribe` for the valid records of one kind. `wants` sees a statement before it is verified, so it
   * can only skip. Invalid records are skipped too: the audit service sees them as well, and logs them.
   */
  receive<Data, Claims>(
    topic: Topic,
    kind: Kind<Data, Claims>,
    handle: (opened: Opened<Data, Claims>) => Promise<void>,
    wants?: (unverified: Statement<Claims>) => boolean,
  ): void;
  /** Whether every subscription in the process is receiving. */
  isReceiving(): boolean;
  /** Hands over the record of each gap in what the service reads. It also goes on the service's topic, if it has one. */
  onGap(handle: (record: SignedRecord) => Promise<void>): void;

  /** Rejects when no answer comes, which means wait. Concurrent questions share a request. */
  ask<Query, Answer>(question: Question<Query, Answer>, query: Query): Promise<Answer>;
  /** Whether there is anyone to ask an optional question. */
  canAsk(question: Question): boolean;
  /** A handler that throws a `Problem` has its text passed on to whoever asked, as a 503. */
  answer<Query, Answer>(question: Question<Query, Answer>, handle: (query: Query) => Promise<Answer>): void;

  /** Runs once the process is up, and again after a fault until it succeeds. The process is ready after it. */
  warmUp(name: string, task: () => Promise<void>): void;
  /** Runs once the process is up, then `intervalMs` after each run ends. A fault is logged. */
  every(name: string, intervalMs: number, task: () => Promise<void>): void;
  /** Runs at shutdown, while the database and the bus still work. */
  onStop(task: () => Promise<void> | void): void;
}
