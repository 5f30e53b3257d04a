import { asOutage, inOrderByKey } from '@secondkey/async';
import { type Env, readConfig } from '@secondkey/config';
import {
  openRecord,
  peekKind,
  type Question,
  questions,
  type ServiceName,
  type SignedRecord,
  type Topic,
  topicWriters,
} from '@secondkey/protocol';
import type { FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { z } from 'zod';
import type { Bus } from './bus/bus.ts';
import { Clocks, compareClocksEveryMs } from './clocks.ts';
import type { Database } from './database/database.ts';
import { gapKeeper } from './gaps.ts';
import { type Handle, handleOrGiveUp } from './handling.ts';
import { answerOverHttp, askOverHttp, compareClocks, type Peer } from './http/questions.ts';
import { keysReloadMs, loadIdentity } from './identity.ts';
import type { Lifecycle } from './lifecycle.ts';
import { faultLogger } from './log.ts';
import { Outbox } from './outbox.ts';
import { readOnScrape } from './readings.ts';
import type { Service, ServiceContext } from './service.ts';

type Answerer = (query: unknown) => Promise<unknown>;

/** What the services in one process share. */
export interface Shared {
  env: Env;
  log: Logger;
  metrics: Registry;
  http: FastifyInstance;
  bus: Bus;
  lifecycle: Lifecycle;
  /** Whether other services are other processes. */
  distributed: boolean;
  answerers: Map<Question, Answerer>;
  clocks: Map<ServiceName, Clocks>;
}

export function createContext(
  { name, unhurried = false }: Service,
  shared: Shared,
  database: Database | undefined,
): ServiceContext {
  const { env, metrics, http, bus, lifecycle, answerers } = shared;
  const log = shared.log.child({ service: name });
  const identity = loadIdentity(env, name);
  const { author, trust, keys } = identity;
  lifecycle.every(log, 'reload the keys', keysReloadMs, () => identity.reload());
  const ownTopic = (Object.keys(topicWriters) as Topic[]).find((topic) => topicWriters[topic] === name);

  function need<T>(part: T | undefined, what: string): T {
    if (part === undefined) throw new Error(`the ${name} service has no ${what}`);
    return part;
  }

  const publish = (record: SignedRecord) => bus.publish(need(ownTopic, 'topic'), record);

  function startOutbox(db: Database): Outbox {
    const started = new Outbox(db, name, publish);
    lifecycle.warmUp(log, 'send what the outbox holds', () => started.recover(0));
    lifecycle.every(log, 'recover the outbox', 2000, () => started.recover());
    lifecycle.every(log, 'empty the outbox', 250, () => started.deleteSent());
    lifecycle.onStop(() => started.deleteSent());
    readOnScrape(metrics, {
      name: 'secondkey_outbox_depth_records',
      help: 'Committed records that have not yet been passed on',
      labelNames: ['service'],
      read: async () => [{ labels: { service: name }, value: await started.depth() }],
    });
    return started;
  }
  const outbox = database && ownTopic && startOutbox(database);

  const gapHandlers = ownTopic ? [publish] : [];
  bus.watchGaps(
    name,
    gapKeeper({ author, log, metrics, db: database }, async (record) => {
      await Promise.all(gapHandlers.map((handle) => handle(record)));
    }),
  );

  function subscribe(topic: Topic, handle: Handle, onGivenUp?: Handle): void {
    const inOrder = inOrderByKey();
    const take = async (record: SignedRecord) => {
      // Agents' keys are on their principals.
      if (topic !== 'proposals') await identity.catchUpWith(record);
      await handle(record);
    };
    const deliver = handleOrGiveUp({ service: name, topic, log, metrics, lifecycle }, take, onGivenUp);
    bus.subscribe(
      name,
      topic,
      unhurried ? deliver : (record) => inOrder(record.key, () => deliver(record)),
      unhurried,
    );
  }

  const clocks = new Clocks(name, log, metrics);
  shared.clocks.set(name, clocks);

  const addressOf = ({ to }: Question) => `SECONDKEY_${to.toUpperCase()}_URL`;

  function peerFor(question: Question): Peer {
    const variable = addressOf(question);
    const url = readConfig(z.object({ [variable]: z.url() }), env)[variable] ?? '';
    return { url, onClock: question.optional ? () => {} : (skewMs) => clocks.compared(question.to, skewMs) };
  }

  // A missing address is refused now, and not when the first action needs it.
  if (shared.distributed) {
    const asked = Object.values<Question>(questions).filter(({ from }) => from === name);
    for (const question of asked) {
      if (question.optional && !env[addressOf(question)]) continue;
      answererOf(question);
      if (question.optional || question !== asked.find(({ to }) => to === question.to)) continue;
      const peer = peerFor(question);
      lifecycle.every(log, 'compare clocks', compareClocksEveryMs, () =>
        compareClocks(question, peer, author, lifecycle.stopping),
      );
    }
  }

  function answererOf(question: Question): Answerer {
    const answerer =
      answerers.get(question) ?? askOverHttp(question, peerFor(question), author, lifecycle.closed);
    answerers.set(question, answerer);
    return answerer;
  }

  const context: ServiceContext = {
    author,
    trust,
    keys,
    env,
    log,
    metrics,
    http,
    stopping: lifecycle.stopping,
    closed: lifecycle.closed,
    recordBytesMax: bus.recordBytesMax,
    get db() {
      return need(database, 'database');
    },
    get outbox() {
      return need(outbox, 'outbox');
    },
    publish,
    subscribe,
    isReceiving: () => bus.isReceiving(),
    onGap: (handle) => gapHandlers.push(handle),

    receive(topic, kind, handle, wants = () => true) {
      const onDisbelief = faultLogger(
        log,
        `skipped a record on ${topic}; if it is honest, check trusted.json`,
      );
      subscribe(topic, async (record) => {
        const unverified = peekKind(record.statement, kind);
        if (!unverified || !wants(unverified)) return;
        const opened = openRecord(record, kind, trust);
        if (opened.ok) await handle(opened);
        else onDisbelief(new Error(`${opened.reason}: ${unverified.subject}`));
      });
    },

    async ask<Query, Answer>(question: Question<Query, Answer>, query: Query) {
      return (await answererOf(question)(query).catch((error: unknown) =>
        Promise.reject(asOutage(error)),
      )) as Answer;
    },
    canAsk: (question) => answerers.has(question),
    answer(question, handle) {
      answerers.set(question, handle as Answerer);
      if (!shared.distributed) return;
      answerOverHttp(
        http,
        question,
        trust,
        handle as Answerer,
        faultLogger(log, `could not answer ${question.name}`),
      );
    },

    warmUp: (task, run) => lifecycle.warmUp(log, task, run),
    every: (task, intervalMs, run) => lifecycle.every(log, task, intervalMs, run),
    onStop: (run) => lifecycle.onStop(run),
  };
  return context;
}
