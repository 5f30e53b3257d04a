// The shop of a fault run, as a process of its own: `node shop.js PORT LEDGER`. Every order has 1000 paid.
// A call is one appended line, written before the answer, so the ledger survives `kill -9`.
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

/** The time between an effect and its answer, so that faults fall into it. */
const answerAfterMs = 150;
const jobMs = 1500;

/** What a job that has failed answers, by its export's `fails`. */
const failures = [
  [200, { job: { status: 'failed' } }],
  [200, { Status: 'Failed' }],
  [200, { done: true, status: 'failed' }],
  [200, { done: true, error: { code: 9 } }],
  [200, { status: 'completed', conclusion: 'failure' }],
  [200, { error: 'insufficient funds' }],
  [400, { message: 'The export failed.' }],
  [200, undefined],
];

const [port, ledger] = process.argv.slice(2);
const knownKeys = new Set();
const refunded = new Map();
const begun = new Map();
const failing = new Map();

function book({ at, path, key, args, effect }) {
  begun.set(key, at);
  if (args.fails) failing.set(key, failures[args.fails % failures.length]);
  if (path !== '/emails' && path !== '/exports') knownKeys.add(key);
  if (!effect || path !== '/refunds') return;
  refunded.set(args.orderId, (refunded.get(args.orderId) ?? 0) + args.amount);
}

// A line that a kill cut short was never answered.
const written = readFileSync(ledger);
truncateSync(ledger, written.lastIndexOf('\n') + 1);
for (const line of written.toString().split('\n').slice(0, -1)) book(JSON.parse(line));

function read(path, response) {
  const [, kind, id] = path.split('/');
  if (kind === 'orders') return { paid: 1000, refunded: refunded.get(id) ?? 0 };
  if (!begun.has(id)) return { status: 'absent' };
  if (kind === 'jobs' && Date.now() < begun.get(id) + jobMs) return { status: 'running' };
  const [status, body] = failing.get(id) ?? [200, { status: 'succeeded' }];
  response.statusCode = status;
  return body;
}

async function answer(request, response) {
  const { method, url: path, headers } = request;
  if (method === 'GET') return read(path, response);

  const args = await json(request);
  const key = headers['idempotency-key'];
  // Emails and exports ignore the key: a second call sends a second email.
  const call = { at: Date.now(), path, key, args, effect: !knownKeys.has(key) && !args.fails };
  appendFileSync(ledger, `${JSON.stringify(call)}\n`);
  book(call);
  await setTimeout(answerAfterMs);
  if (path === '/exports') response.setHeader('location', `/jobs/${key}`).statusCode = 202;
  return path === '/customers' ? { email: `${args.orderId}@example.com` } : { done: key };
}

createServer((request, response) => {
  answer(request, response).then(
    (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
    () => response.destroy(),
  );
}).listen(Number(port), '127.0.0.1');
