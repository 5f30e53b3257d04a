import { generateKeyPairSync } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { proposalRecord, publicKeyOf } from '../../../test/support/wire.ts';
import { createLimits } from '../src/load/limits.ts';
import { receiveProposals } from '../src/actions/proposals.ts';
import { changePrincipal } from '../src/people/principals.rules.ts';
import { scene } from './world.ts';

const setAside = vi.hoisted(() => vi.fn());
vi.mock('@secondkey/runtime', async (original) => ({
  ...(await original()),
  setAsideLedger: () => setAside,
}));
vi.mock('../src/actions/deferral.ts', () => ({ createDeferral() {} }));

it.each([
  ['a role', { roles: [] }, { opened: true, setAside: [] }],
  ['its key', { keys: [] }, { opened: false, setAside: ['wrong_signer'] }],
  ['its access', { disabled: true }, { opened: false, setAside: [] }],
])('checks in the commit a record whose agent has just lost %s', async (_, change, expected) => {
  setAside.mockClear();
  const { world, run, admin } = scene();
  const key = generateKeyPairSync('ed25519').privateKey;
  const changeAgent = (changes) => run(changePrincipal(admin, 'default', 'agent', changes));
  changeAgent({ roles: ['billing'], keys: [publicKeyOf(key)] });
  let deliver;
  receiveProposals({
    context: { trust: { deployment: 'test' }, subscribe: (_topic, handle) => (deliver = handle) },
    reads: { account: async (name) => world.accounts.get(name) },
    async commit(command) {
      changeAgent(change);
      return run(command);
    },
    limits: createLimits({}),
    pacing: { tryTurn: () => (take) => take() },
    metrics: { proposalAnswered() {} },
    lastCalls: { note() {} },
  });

  const signer = { deployment: 'test', tenant: 'default', agent: 'agent', key };
  const record = proposalRecord(signer, { tool: 'refund', args: {}, idempotencyKey: 'one' });
  await deliver({
    key: record.key,
    body: record.value,
    statement: record.headers['secondkey-statement'],
  });
  expect({
    opened: Boolean(world.actions.get(record.key)),
    setAside: setAside.mock.calls.map(([, , reason]) => reason),
  }).toEqual(expected);
});
