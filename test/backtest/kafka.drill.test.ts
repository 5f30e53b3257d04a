import { afterAll, beforeAll, inject, it } from 'vitest';
import { TestGate } from '../support/index.ts';
import { policyText } from './policy.ts';
import { expectNoChange, sendTraffic } from './traffic.ts';

const gate = new TestGate('kafka', inject('servers'));
beforeAll(async () => {
  await gate.open({ start: false });
  await gate.writePolicy(policyText());
  await gate.start();
  await sendTraffic(gate);
}, 120_000);
afterAll(() => gate.close());

it('finds no change in the unchanged policy, in a log that came through Kafka', () => expectNoChange(gate));
