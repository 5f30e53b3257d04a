import { inject } from 'vitest';
import { TestGate } from '../support/index.ts';
import { kafka } from './behaviours/kafka.ts';
import { acceptance, anyWay } from './suite.ts';

// `kafka` comes last, since it delivers every earlier record again.
acceptance(new TestGate('kafka', inject('servers')), [...anyWay, kafka]);
