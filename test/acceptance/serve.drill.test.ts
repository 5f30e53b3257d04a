import { inject } from 'vitest';
import { acceptance } from './suite.ts';

acceptance('serve', inject('servers'));
