import { TestGate } from '../support/index.ts';
import { evidence } from './behaviours/evidence.ts';
import { acceptance, everyWay } from './suite.ts';

acceptance(new TestGate('dev'), everyWay);
evidence(new TestGate('dev'));
