import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { FactsUnavailable } from '@secondkey/policy-file';
import { limits } from '@secondkey/protocol';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { createFactsReader, FactsDelayed } from '../src/facts.ts';

const padded = (bytes) => JSON.stringify({ paid: 1, notes: 'x'.repeat(bytes) });
let count = 0;
const latin = Buffer.from('{"note":"für"}', 'latin1');
/** What `/set/NAME` answers, and the names that were asked for. */
const scripted = new Map();
const asked = [];

const routes = {
  order: (response) => response.end('{"paid":19.99,"refunded":9.99,"id":12345678901234567890}'),
  echo: (response, { headers }) => response.end(JSON.stringify(headers.authorization)),
  dry: async (response, request) =>
    response.end(JSON.stringify({ method: request.method, body: await text(request) })),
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
  latin: (response) =>
    response.writeHead(200, { 'content-type': 'application/json; charset=iso-8859-1' }).end(latin),
  undeclared: (response) => response.end(latin),
  accepted: (response) => response.writeHead(202).end('{}'),
  set(response, { url }) {
    const name = url.slice('/set/'.length);
    const [status, headers, body = []] = scripted.get(name) ?? [200];
    asked.push(name);
    response.writeHead(status, headers).end(JSON.stringify(body));
  },
  silent: () => {},
  stalled: (response) => response.write('{"paid":'),
};

const server = createServer((request, response) => routes[request.url.split('/')[1]](response, request));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

const asker = { tool: 'refund', bytes: 100 };
const planOf = (request) => ({ name: request.name, needs: [], requests: () => request });
const reader = createFactsReader({});
const readFacts = (requests) => reader(requests.map(planOf), { ...asker, call: randomUUID() });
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

it('sends a POST with its body', async () => {
  const request = { method: 'POST', body: '{"dryRun":true}' };
  expect(await readFacts([{ ...source('dry'), ...request }])).toEqual({ dry: request });
});

it('reads afresh each time', async () => {
  expect(await readFacts([source('count')])).toEqual({ count: 1 });
  expect(await readFacts([source('count')])).toEqual({ count: 2 });
});

const unfit = 'it holds a number past 2^53, malformed text or too deep a nesting';

it.each([
  ['broken', 'its source answered 500', FactsDelayed],
  ['accepted', 'its source answered 202', FactsDelayed],
  ['undeclared', "its source's answer cannot be read as utf-8; check the charset in its Content-Type"],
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

it('reads the charset that is declared', async () => {
  expect(await readFacts([source('latin')])).toEqual({ latin: { note: 'für' } });
});

it.each([
  ['status 206', 206, {}, []],
  ['Content-Range', 200, { 'content-range': '0-24/319' }, []],
  [
    'Link: rel=next',
    200,
    { link: '<https://a.test/?p=9>; rel="last", <https://a.test/?p=2>; rel="next"' },
    [],
  ],
  ['Link: rel=next', 200, { link: ['</1>; rel=first', '</2>;title="a, b";REL = Next'] }, []],
  ['has_more', 200, {}, { data: [], has_more: true }],
  ['@odata.nextLink', 200, {}, { value: [], '@odata.nextLink': '/2' }],
  ['next', 200, {}, { results: [], next: '/2' }],
  ['X-Next-Page', 200, { 'x-next-page': '2' }, []],
  ['X-Total-Count', 200, { 'x-total-count': '3' }, [1, 2]],
  ['response_metadata.next_cursor', 200, {}, { members: [], response_metadata: { next_cursor: 'a' } }],
  ['_links.next', 200, {}, { _embedded: { orders: [] }, _links: { next: { href: '/2' } } }],
  ['paging.next', 200, {}, { results: [], paging: { next: { after: '9' } } }],
  ['totalElements', 200, {}, { content: [1], totalElements: 3 }],
  ['last', 200, {}, { content: [1], last: false }],
  ['total', 200, {}, { issues: [1], startAt: 0, total: 3 }],
  ['meta.pagination.total_pages', 200, {}, { data: [], meta: { pagination: { page: 1, total_pages: 2 } } }],
  ['pageInfo.hasNextPage', 200, {}, { data: { orders: { nodes: [], pageInfo: { hasNextPage: true } } } }],
  [null, 200, { 'x-next-page': '', 'x-total-count': '2' }, [1, 2]],
  [null, 200, {}, { members: [], response_metadata: { next_cursor: '' } }],
  [null, 200, {}, { issues: [1], startAt: 0, total: 1, totalPages: 1 }],
  [null, 200, {}, { items: [1], total: 250, totalPages: 90, _links: { next: '/orders/2' } }],
  [null, 206, { 'content-range': 'items 0-1/2' }, [1, 2]],
  [null, 200, { link: '</a;rel=next>; rel=prev; title="; rel=next", </b>; rel=next-door' }, []],
  [null, 200, {}, { data: [], has_more: false, next: 'Tuesday' }],
])('takes a part for the whole only if told to: %s', async (sign, ...answer) => {
  scripted.set('page', answer);
  const page = { ...source('set/page'), name: 'page' };
  expect(await readFacts([page])).toEqual(
    sign ? { reason: expect.stringContaining(`only a part of it (${sign})`) } : { page: answer[2] },
  );
  expect(await readFacts([{ ...page, firstPage: true }])).toEqual({ page: answer[2] });
});

it('minds a page inside a fact only if it is picked', async () => {
  scripted.set('page', [200, {}, { paid: 5, lines: { data: [], has_more: true } }]);
  const page = { ...source('set/page'), name: 'page' };
  expect(await readFacts([{ ...page, pick: ['paid'] }])).toEqual({ page: { paid: 5 } });
  expect(await readFacts([{ ...page, pick: ['lines'] }])).toEqual({
    reason: expect.stringContaining('only a part of it (has_more)'),
  });
});

/** Reads a list of 100 and one other fact. Gives what came of it, and how many requests it took. */
function listReader(onTestFinished) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  scripted.clear();
  const own = createFactsReader({});
  return async (call, afterSeconds = 0, length = 100) => {
    vi.setSystemTime(Date.now() + afterSeconds * 1000);
    asked.length = 0;
    const requests = () =>
      Array.from({ length }, (_, index) => ({ ...source(`set/${index}`), name: 'items' }));
    const facts = await own([{ name: 'items', needs: [], requests }, planOf(source('set/other'))], {
      ...asker,
      call,
    });
    return [facts instanceof FactsDelayed ? 'delayed' : facts.items.length, asked.length];
  };
}

it('asks for nothing during a Retry-After, and then for the failed item first', async ({
  onTestFinished,
}) => {
  const read = listReader(onTestFinished);
  scripted.set('50', [503, { 'retry-after': '30' }]);
  expect(await read('a')).toEqual(['delayed', 101]);
  expect(await read('a', 29)).toEqual(['delayed', 0]);
  expect(await read('another with that item')).toEqual(['delayed', 100]);
  expect(await read('another without it', 0, 3)).toEqual([3, 4]);
  expect(await read('a', 1)).toEqual(['delayed', 1]);
  scripted.clear();
  expect(await read('a', 29)).toEqual(['delayed', 0]);
  expect(await read('a', 1)).toEqual([100, 101]);
});

it('repeats only the failed item, but not for ever if it has left the list', async ({ onTestFinished }) => {
  const read = listReader(onTestFinished);
  scripted.set('50', [500]);
  expect(await read('a')).toEqual(['delayed', 101]);
  expect(await read('a', 14)).toEqual(['delayed', 1]);
  expect(await read('a', 1, 3)).toEqual([3, 4]);
});

it.for([429, 403])(
  'holds every call to a source that limits our rate with %i',
  async (status, { onTestFinished }) => {
    const read = listReader(onTestFinished);
    scripted.set('50', [status, { 'retry-after': '86400' }]);
    await read('a');
    expect(await read('b', 599, 3)).toEqual(['delayed', 1]);
    expect(await read('b', 1, 3)).toEqual([3, 4]);
  },
);

it('bounds what is kept', async () => {
  expect((await readFacts([source('large')])).reason).toContain('narrow them with pick');
  expect(await readFacts([source('large', ['paid'])])).toEqual({ large: { paid: 1 } });
});
