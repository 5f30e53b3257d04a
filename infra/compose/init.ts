import { fillVolumes } from './volumes.ts';

await fillVolumes('/volumes');
