import { it } from 'vitest';
import { link, shows, useBrowser } from './support/browser.ts';
import { originOf, useGate } from './support/session.ts';

const gate = useGate();
const { shop } = gate;
const { open } = useBrowser(() => [originOf(gate)]);

it('says what is not enforced, and leads from a rule to the calls that it would have asked about', async () => {
  await gate.setPolicy(({ tools }) => void (tools.issue_refund.mode = 'observe'));
  const { admin, agent, support } = await gate.team();
  const { args } = await agent.settled(await agent.refund(shop.addOrder(), 42));
  const page = await open(admin, support, '/operations');
  await shows(page, 'Observed and not enforced: issue_refund.');
  await link(page.getByRole('region', { name: 'Not enforced, by rule' }), 'review').click();
  const row = page.getByRole('listitem').filter({ hasText: args.orderId });
  await shows(row, 'Would have asked');
  await row.getByRole('link').click();
  await shows(page, 'policy would have asked about it');
});
