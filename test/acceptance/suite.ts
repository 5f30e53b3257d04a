import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Env, TestGate, type Way } from '../support/index.ts';
import { api } from './behaviours/api.ts';
import { authority } from './behaviours/authority.ts';
import { crashes } from './behaviours/crashes.ts';
import { erasure } from './behaviours/erasure.ts';
import { burst, evidence, twoAuditServices } from './behaviours/evidence.ts';
import { history } from './behaviours/history.ts';
import { input } from './behaviours/input.ts';
import { kafka } from './behaviours/kafka.ts';
import { policy } from './behaviours/policy.ts';
import { refunds } from './behaviours/refunds.ts';
import { tools } from './behaviours/tools.ts';

/** The one suite that every way to run has to pass. */
export function acceptance(way: Way, servers?: Env): void {
  vi.setConfig({ testTimeout: 90_000, hookTimeout: 90_000 });

  describe('a running gate', () => {
    const gate = new TestGate(way, servers);
    beforeAll(() => gate.open());
    afterAll(() => gate.close());

    for (const behaviour of [refunds, authority, api, input, tools, erasure, history, policy, crashes, burst])
      behaviour(gate);
    // Last, so that everything above is delivered again, and nothing above has to read the largest records.
    if (way === 'kafka') kafka(gate);

    it('has a log that verifies after all of this', async () => {
      expect(await gate.cli(['audit', 'anchor'])).toMatchObject({ code: 0 });
      expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
    });
  });

  evidence(new TestGate(way, servers));
  if (way === 'kafka') twoAuditServices(new TestGate(way, servers));
}
