import { inject } from 'vitest';
import { TestGate } from '../support/index.ts';
import { acceptance, everyWay } from './suite.ts';

acceptance(new TestGate('serve', inject('servers')), everyWay);
