import { acceptance } from './suite.ts';

acceptance('dev');
