import { inject } from 'vitest';
import { TestGate } from '../support/index.ts';
import { kafka, largestRecords } from './behaviours/kafka.ts';
import { acceptance, everyWay } from './suite.ts';

// `kafka` delivers every earlier record again. The largest come last, so that nothing else has to read them.
acceptance(new TestGate('kafka', inject('servers')), [...everyWay, kafka, largestRecords]);
