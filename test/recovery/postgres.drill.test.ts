import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { connect, overHttp } from '../../packages/mcp-gateway/test/support.ts';
import { AppDatabase } from '../support/app-database.ts';
import { TestGate } from '../support/index.ts';

const policy = `
version: 1
databases:
  app: { read: "\${APP_READ_URL}", write: "\${APP_WRITE_URL}" }
tools:
  change:
    risk: draft
    run:
      postgres: { database: app, sql: args.sql, rowsMax: 1 }
`;

const servers = inject('servers');
const gate = new TestGate('kafka', servers);
const app = new AppDatabase(servers.SECONDKEY_DATABASE_URL);
let relay;

beforeAll(async () => {
  await app.create('CREATE TABLE payments (id int)');
  relay = await app.relay();
  Object.assign(gate.env, {
    APP_READ_URL: app.urlFor('reader'),
    APP_WRITE_URL: app.urlFor('writer', relay.port),
    SECONDKEY_MCP_HOLD: '2s',
  });
  await gate.open({ policy });
});
afterAll(async () => {
  await gate.close();
  relay.close();
  await app.drop();
});

const hasAsked = async () => (await relay.hold('pg_xact_status')).pass();

test.each([
  [1, 'before its statement', 'INSERT INTO', (held) => held.cut(), ['interrupted', null]],
  [2, 'before its commit arrives', 'COMMIT\0', (held) => held.cut(), ['rolled_back', null]],
  [3, 'before it hears of its commit', 'COMMIT\0', (held) => held.deliver(), ['interrupted']],
  [4, 'while its commit is slow', 'COMMIT\0', (held) => hasAsked().then(held.deliver), ['interrupted']],
])(
  '%i: an executor that is killed %s leaves one effect and no unknown',
  async (id, _when, text, then, errors) => {
    const { agent } = await gate.team();
    const { run } = await connect(overHttp(agent));
    const holding = relay.hold(text);
    const running = run('change', { sql: `INSERT INTO payments VALUES (${id}) RETURNING id` });
    const held = await holding;
    await gate.kill('executor');
    await Promise.all([then(held), gate.start('executor')]);

    const { status, result, receipt, timeline } = await agent.settled({ id: (await running).ticket });
    expect([status, result.rows]).toEqual(['executed', [[id]]]);
    expect(receipt.attempts.map(({ error }) => error)).toEqual(errors);
    expect(timeline.map((step) => step.status)).not.toContain('unknown');
    expect(await app.count(`payments WHERE id = ${id}`)).toBe(1);
  },
);

test('the log verifies afterwards', async () => {
  await gate.anchor();
  expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
});
