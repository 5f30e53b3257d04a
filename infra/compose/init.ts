import { mountedPolicy } from './policy.ts';
import { fillVolumes } from './volumes.ts';

await fillVolumes('/volumes', mountedPolicy('/etc/secondkey/policy', process.env));
