import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { TestGate, ok, unique, until } from '../../../../test/support/index.ts';
import { compile } from '../samples.ts';

export const gate = new TestGate('dev');

export const picture = Buffer.alloc(600, 0x89).toString('base64');

const report = {
  content: [
    { type: 'text', text: '{"id": 1234567890123456789}' },
    { type: 'image', mimeType: 'image/png', data: picture },
    { type: 'resource', resource: { uri: 'file:///a.pdf', mimeType: 'application/pdf', blob: picture } },
  ],
  structuredContent: { copy: picture },
};

/** Answers with a picture, or with a result as an MCP server's is stored. */
const studio = createServer(({ url }, response) => {
  response.setHeader('content-type', url === '/picture' ? 'image/png' : 'application/json');
  response.end(url === '/picture' ? Buffer.from(picture, 'base64') : JSON.stringify(report));
}).unref();

export async function openGate() {
  await once(studio.listen(0, '127.0.0.1'), 'listening');
  const fetching = (path) => ({
    risk: 'write',
    args: { type: 'object' },
    run: { http: { method: 'POST', url: `http://127.0.0.1:${studio.address().port}/${path}` } },
  });
  await gate.open();
  const asks = { risk: 'write', args: { type: 'object' }, run: 'agent', editorMayApprove: 'true' };
  const limit = {
    id: 'limit',
    when: 'args.orderId.startsWith("stolen")',
    verdict: 'block',
    reason: 'a stolen card',
  };
  const hurry = { id: 'hurry', verdict: 'ask', reason: 'urgent', expiresIn: '1s' };
  await gate.setPolicy(({ tools }) =>
    Object.assign(tools, {
      look: { risk: 'read', args: asks.args, run: 'agent' },
      pay: { ...asks, rules: [limit] },
      pay_back: { ...asks, facts: { order: { url: '${SHOP_URL}/orders/{orderId}', pick: ['paid'] } } },
      consult: { risk: 'read', args: asks.args, run: 'agent' },
      pay_cents: asks,
      pay_on: asks,
      pay_once: asks,
      pay_matching: asks,
      photograph: asks,
      fetch_picture: fetching('picture'),
      fetch_report: fetching('report'),
      pay_soon: { ...asks, rules: [hurry] },
      pay_and_crash: asks,
    }),
  );
}

/** A framework with its adapter, compiled so that this process and others run the same file. */
export async function loadDriver(name, alias = {}) {
  const code = `export * from './${name}.ts';
    import { play } from './${name}.ts';
    if (process.env.JOB) console.log(JSON.stringify(await play(JSON.parse(process.env.JOB))));`;
  const { file, remove } = await compile(code, { resolveDir: import.meta.dirname, alias });
  const playElsewhere = async (job) =>
    JSON.parse(
      (await promisify(execFile)(process.execPath, [file], { env: { JOB: JSON.stringify(job) } })).stdout,
    );
  return { ...(await import(pathToFileURL(file).href)), playElsewhere, remove };
}

/** One conversation, in a tenant of its own. Its calls are `a`, `b` and so on, each with its own order. */
export async function scene(options, ...wanted) {
  const tenant = unique('tenant');
  const [agent, support] = await Promise.all([
    gate.root.addPrincipal({ id: 'support-agent', kind: 'agent', tenant }),
    gate.root.addPrincipal({ id: 'support-lead', kind: 'person', roles: ['support'], tenant }),
  ]);
  const calls = wanted.map(([name, args], index) => ({
    id: 'abcd'[index],
    name,
    args: { orderId: unique('order'), ...args },
  }));
  const orderOf = (id) => calls.find((call) => call.id === id).args.orderId;
  const actions = async () => (await support.list()).items;
  const pending = (id = 'a') =>
    until(`call ${id} is pending`, async () =>
      (await actions()).find(({ status, args }) => status === 'pending' && args.orderId === orderOf(id)),
    );
  return {
    job: {
      url: gate.url,
      token: agent.token,
      shop: gate.shop.url,
      calls,
      options: { runId: 'run', ...options },
    },
    orderId: calls[0]?.args.orderId,
    support,
    actions,
    pending,
    approve: async (id = 'a') => ok(support.approve(await pending(id))),
    /** Approves after the order has changed behind the reviewer's back. */
    async approveStale(paid) {
      const action = await pending();
      gate.shop.addOrder({ id: orderOf('a'), paid });
      await ok(support.approve(action));
    },
    reject: async (id = 'a') => ok(support.reject(await pending(id), 'not this customer')),
    edit: async (changes) => ok(support.edit(await pending(), changes)),
    effects: (id = 'a') => gate.shop.callsWith(orderOf(id)).map(({ body }) => JSON.parse(body)),
  };
}
