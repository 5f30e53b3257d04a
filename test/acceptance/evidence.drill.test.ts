import { inject, vi } from 'vitest';
import { TestGate } from '../support/index.ts';
import { evidence, twoAuditServices } from './behaviours/evidence.ts';

vi.setConfig({ testTimeout: 90_000 });

// `serve` keeps its log in the same Postgres and the same bucket.
evidence(new TestGate('kafka', inject('servers')));
twoAuditServices(new TestGate('kafka', inject('servers')));
