// The CLI in a checkout. It stays one process, so that signals reach the command itself.
import { install } from './install.js';

install();
await import('./build.js');
// npm runs scripts in the checkout's root, but paths on the command line are the caller's.
process.chdir(process.env.INIT_CWD ?? process.cwd());
await import('../dist/secondkey.js');
