import { sha256 } from '@secondkey/protocol';
import { expect, it } from 'vitest';
import { minute, scene } from './world.ts';

const allowed = { verdict: 'allow', asks: [] };
const factsDown = { verdict: 'block', code: 'facts_unavailable', reason: 'the shop answered 503' };

it.each([
  ['recheck_unavailable', { recheck: factsDown }, 'the shop answered 503'],
  ['policy_differs', { recheck: allowed, policyDiffers: true }, "the executor's policy file"],
])('a claim that waits with %s makes no revision, and the expiry says why', (code, fault, cause) => {
  const { open, claim, action, world } = scene();
  const id = open(allowed);
  expect(claim(id, fault)).toEqual({ outcome: 'wait', code });
  const { position } = world;
  claim(id, fault);
  expect([world.position, action(id).revision]).toEqual([position, 2]);

  world.now += 30 * minute;
  claim(id, fault);
  expect(action(id).status).toBe('expired');
  expect(action(id).message).toContain(`It had to wait because ${cause}`);
});

it("an executor's other policy does not keep open a call whose tool has changed", () => {
  const { open, claim } = scene();
  const recheck = { ...allowed, toolHash: sha256('another tool') };
  expect(claim(open(allowed), { recheck, policyDiffers: true })).toMatchObject({ code: 'asked_again' });
});
