import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok, TestGate } from '../../../test/support/index.ts';
import { testPolicy } from '../../../test/support/policy.ts';
import { eventually, field, link, shows, useBrowser } from './support/browser.ts';
import { originOf } from './support/session.ts';

const gate = new TestGate('dev');
const { open } = useBrowser(() => [originOf(gate)]);
const asking = {
  risk: 'write',
  run: 'agent',
  rules: [{ id: 'edits', verdict: 'ask', reason: 'edits', reviewers: ['support'] }],
};
beforeAll(() =>
  gate.open({
    policy: testPolicy('lists', ({ tools }) => {
      for (const name of ['apply_patch', 'Write', 'MultiEdit', 'replace']) tools[name] = asking;
      tools.note = { risk: 'read', run: 'agent' };
    }),
  }),
);
afterAll(() => gate.close());

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), link(page, name).click()]);
  return readFileSync(await download.path(), 'utf8');
}

test('lists say what became of a call, and who did what', async () => {
  const { agent, admin, support, finance } = await gate.team();
  const late = await agent.settled(await ok(support.approve(await agent.propose('Write', {}))));
  const nonce = 'a-nonce-of-enough-length';
  await ok(agent.post(late, 'claim', { nonce }));
  await ok(agent.post(late, 'result', { nonce, outcome: 'unknown' }));
  await ok(support.post(late, 'resolution', { outcome: 'failed', comment: 'Not there' }));
  await ok(agent.post(late, 'result', { nonce, outcome: 'executed' }));
  const half = async (amount) => ok(support.approve(await agent.refund(gate.shop.addOrder(), amount)));
  await ok(finance.reject(await half(450), 'No'));
  await half(451);
  const remind = () => agent.propose('send_reminder', {}, { runId: 'one' });
  const { payloadHash, ...first } = await remind();
  await ok(support.post(first, 'votes', { decision: 'approve', payloadHash, remember: true }));
  await agent.settled(await remind());

  const page = await open(admin, admin, '/history');
  const row = (text) => page.locator('.row', { hasText: text });
  await shows(row('Write {}'), /Marked as failed by support-lead.*Took effect, though recorded as failed/s);
  await shows(row('Refund 450'), 'Rejected by finance-lead · Earlier approval by support-lead');
  await shows(row('Refund 451'), 'Approved so far by support-lead');
  expect(await downloaded(page, 'Download this list')).toContain(
    ',failed,"Took effect, though recorded as failed",',
  );
  await link(page, 'Spot checks').click();
  await shows(row('send_reminder').locator('.badge'), 'Remembered');
});

test('an id finds its own calls, page by page, and the CSV holds those and no other tenant’s', async () => {
  const [{ agent, admin, support }, other] = [await gate.team(), await gate.team()];
  for (const order of ['A-7', 'A-70', 'A-7', 'a 7', 'A-7-1', 'A-7', 'BA-7'])
    await agent.propose('note', { order });
  await other.agent.propose('note', { order: 'A-7' });
  const first = await support.list('?q=A-7&limit=2');
  const rest = await support.list(`?q=A-7&limit=2&cursor=${first.nextCursor}`);
  expect([first.items.length, rest.items.length, rest.nextCursor]).toEqual([2, 1, null]);

  const page = await open(admin, admin, '/history');
  await field(page, 'Search').fill('A-7');
  await eventually(() => page.locator('.row').count()).toBe(3);
  const ids = (await downloaded(page, 'Download this list')).match(/^act_\w+/gm);
  expect(ids).toEqual([...first.items, ...rest.items].map(({ id }) => id));
  expect(await link(page, 'all tenants').count()).toBe(0);

  const auditing = await open(gate.root, gate.root, '/history');
  expect(await downloaded(auditing, 'Download this list')).not.toContain('act_');
  await gate.logged(first.items[0]);
  expect(await downloaded(auditing, 'Download all tenants')).toContain(first.items[0].id);
});

test('patches and whole files are shown as changes, and a rollback as its asker’s', async () => {
  const { agent, admin, support } = await gate.team();
  const page = await open(admin, support, '/history', { viewport: { width: 390, height: 844 } });
  expect(await link(page, /Download/).count()).toBe(0);
  async function change(tool, args) {
    await page.goto(`${originOf(gate)}/actions/${(await agent.propose(tool, args)).id}`);
    return page.locator('.file-edit');
  }
  const command = `*** Begin Patch
*** Add File: new.ts
+one
*** Update File: a.ts
*** Move to: b.ts
@@ class A
 keep
-old
+new
*** Delete File: c.ts
*** End Patch`;
  await shows(
    await change('apply_patch', { command }),
    /Writes new.ts.*Changes a.ts.*Moves it to b.ts.*After: class A.*Deletes c.ts/s,
  );
  expect(await page.locator('.file-edit ins').allTextContents()).toEqual(['one\n', 'new\n']);
  await shows(
    await change('apply_patch', { command: command.replace('Delete', 'Copy') }),
    /whole.*Copy File: c.ts/s,
  );
  await shows(await change('Write', { file_path: 'a.ts', content: 'all new' }), /not known here.*all new/s);
  const edits = [
    { old_string: 'a', new_string: 'b' },
    { old_string: 'c', new_string: 'd', replace_all: true },
  ];
  await shows(await change('MultiEdit', { file_path: 'a.ts', edits }), /a\s+b\s+Everywhere.*c\s+d/s);
  await shows(
    await change('replace', { file_path: 'a.ts', ...edits[0], instruction: 'Mend' }),
    /another edit/,
  );

  const granted = await agent.settled(await agent.propose('grant_access', { user: 'kim' }));
  const rollback = await ok(support.post(granted, 'undo'));
  await page.goto(`${originOf(gate)}/actions/${rollback.id}`);
  await shows(page, 'Asked for by support-lead');
  expect(await page.getByRole('main').innerText()).not.toMatch(/From the agent|What the agent says/);
});
