import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Tests run the CLI as users do, from its bundle. */
export function setup(): void {
  execFileSync(process.execPath, [join(import.meta.dirname, '../../scripts/build.js')], { stdio: 'inherit' });
}
