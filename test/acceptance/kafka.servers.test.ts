import { inject } from 'vitest';
import { acceptance } from './suite.ts';

acceptance('kafka', inject('servers'));
