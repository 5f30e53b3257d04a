import { useGate } from './support/session.ts';
import { volumeTests } from './volume.ts';

volumeTests(useGate());
