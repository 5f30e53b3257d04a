import { once } from 'node:events';
import { createServer } from 'node:http';
import { FactsUnavailable } from '@secondkey/policy-file';
import { limits } from '@secondkey/protocol';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFactsReader, FactsDelayed } from '../src/facts.ts';

const padded = (bytes) => JSON.stringify({ paid: 1, notes: 'x'.repeat(bytes) });
let count = 0;

const routes = {
  order: (response) => response.end('{"paid":19.99,"refunded":9.99,"id":12345678901234567890}'),
  echo: (response, { headers }) => response.end(JSON.stringify(headers.authorization)),
  count: (response) => response.end(`${++count}`),
  missing: (response) => response.writeHead(404).end('<h1>Not found</h1>'),
  broken: (response) => response.writeHead(500).end('{"paid":1}'),
  forbidden: (response) => response.writeHead(403).end(),
  moved: (response) => response.writeHead(302, { location: '/order' }).end(),
  html: (response) => response.end('<h1>Sign in</h1>'),
  empty: (response) => response.writeHead(204).end(),
  list: (response) => response.end('[]'),
  infinite: (response) => response.end('{"paid":1e999}'),
  deep: (response) => response.end(`{"paid":${'['.repeat(100_000)}${']'.repeat(100_000)}}`),
  large: (response) => response.end(padded(limits.factsBytesMax)),
  oversized: (response) => response.end(padded(limits.responseBytesMax)),
  cut: (response) => response.write('{"paid":1}', () => response.destroy()),
  silent: () => {},
  stalled: (response) => response.write('{"paid":'),
};

const server = createServer((request, response) => routes[request.url.slice(1)](response, request));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

const asker = { tool: 'refund', bytes: 100 };
const planOf = (request) => ({ name: request.name, needs: [], requests: () => request });
const reader = createFactsReader({});
const readFacts = (requests) => reader(requests.map(planOf), asker);
const source = (name, pick = null, headers = {}) => ({
  name,
  url: `http://127.0.0.1:${server.address().port}/${name}`,
  headers,
  pick,
});
const unavailable = (name, cause, Kind = FactsUnavailable) =>
  new Kind(`the fact ${name} could not be read: ${cause}`);

it('keeps the picked fields, takes a 404 for null and sends the headers', async () => {
  const facts = await readFacts([
    source('order', ['paid', 'refunded', 'absent']),
    source('missing', ['paid']),
    source('echo', null, { authorization: 'Bearer token' }),
  ]);
  expect(facts).toEqual({ order: { paid: 19.99, refunded: 9.99 }, missing: null, echo: 'Bearer token' });
});

it('reads afresh each time', async () => {
  expect(await readFacts([source('count')])).toEqual({ count: 1 });
  expect(await readFacts([source('count')])).toEqual({ count: 2 });
});

const unfit = 'it holds a number past 2^53, malformed text or too deep a nesting';

it.each([
  ['broken', 'its source answered 500', FactsDelayed],
  ['forbidden', 'its source answered 403'],
  ['moved', 'its source answered 302'],
  ['html', 'its source did not answer with JSON'],
  ['empty', 'its source did not answer with JSON'],
  ['list', 'its source did not answer with a JSON object'],
  ['oversized', 'its source sent over 1048576 bytes'],
  ['cut', 'its source could not be reached (UND_ERR_SOCKET)', FactsDelayed],
  ['order', unfit],
  ['infinite', unfit],
  ['deep', unfit],
])('gives no facts at all if one source is %s', async (name, cause, Kind = FactsUnavailable) => {
  expect(await readFacts([source('missing'), source(name, ['id', 'paid'])])).toStrictEqual(
    unavailable(name, cause, Kind),
  );
});

it.each(['silent', 'stalled'])('gives up on a source that is %s', async (name) => {
  expect(await createFactsReader({}, 200)([planOf(source(name))], asker)).toStrictEqual(
    unavailable(name, 'its source took too long', FactsDelayed),
  );
});

it('does not wait for one source when another has failed for good', async () => {
  expect(await readFacts([source('broken'), source('forbidden')])).toStrictEqual(
    unavailable('forbidden', 'its source answered 403'),
  );
});

it('bounds what is kept', async () => {
  expect((await readFacts([source('large')])).reason).toContain('narrow them with pick');
  expect(await readFacts([source('large', ['paid'])])).toEqual({ large: { paid: 1 } });
});
