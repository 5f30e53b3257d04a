import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import type { TestGate } from '../support/index.ts';
import { ahead } from './behaviours/ahead.ts';
import { api } from './behaviours/api.ts';
import { authority } from './behaviours/authority.ts';
import { crashes } from './behaviours/crashes.ts';
import { direct } from './behaviours/direct.ts';
import { erasure } from './behaviours/erasure.ts';
import { burst } from './behaviours/evidence.ts';
import { history } from './behaviours/history.ts';
import { input } from './behaviours/input.ts';
import { policy } from './behaviours/policy.ts';
import { refunds } from './behaviours/refunds.ts';
import { remembered } from './behaviours/remembered.ts';
import { standing } from './behaviours/standing.ts';
import { tools } from './behaviours/tools.ts';

/** What depends on the database, the bus or how the gate is started. `npm test` runs it on `dev`, and drills on the rest. */
export const everyWay = [refunds, direct, api, input, erasure, history, policy, crashes, ahead];

/** What is the same on every way, and runs on Kafka. A new behaviour belongs here unless the ways differ in it. */
export const anyWay = [authority, standing, remembered, tools, burst];

export function acceptance(gate: TestGate, behaviours: ((gate: TestGate) => void)[]): void {
  vi.setConfig({ testTimeout: 90_000, hookTimeout: 90_000 });

  describe('a running gate', () => {
    beforeAll(() => gate.open());
    afterAll(() => gate.close());

    for (const behaviour of behaviours) behaviour(gate);

    it('has a log that verifies after all of this', async () => {
      expect(await gate.cli(['audit', 'anchor'])).toMatchObject({ code: 0 });
      expect(await gate.cli(['audit', 'verify'])).toMatchObject({ code: 0 });
    });
  });
}
