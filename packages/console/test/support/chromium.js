// Plain JavaScript, because `scripts/test.js` imports it on Node 20.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const names = ['chromium', 'chromium-browser'];

/** The browser for the console's tests, if this machine has one. */
export function findChromium() {
  const { SECONDKEY_TEST_CHROMIUM: chosen, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  return chosen || onPath.find((path) => existsSync(path));
}
