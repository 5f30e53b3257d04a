import { afterAll, beforeAll, inject } from 'vitest';
import { volumeTests } from '../../packages/console/test/volume.ts';
import { TestGate } from '../support/index.ts';

const gate = new TestGate('kafka', inject('servers'));
beforeAll(() => gate.open());
afterAll(() => gate.close());

volumeTests(gate);
