import { TestGate } from '../support/index.ts';
import { evidence } from './behaviours/evidence.ts';
import { acceptance } from './suite.ts';

acceptance('dev');
evidence(new TestGate('dev'));
