import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The headless shell is the same engine without the window, and opens a page in half the time. */
const names = ['chromium-headless-shell', 'chromium', 'chromium-browser'];

/** The browser for the console's tests, if this machine has one. */
export function findChromium() {
  const { SECONDKEY_TEST_CHROMIUM: chosen, PATH = '' } = process.env;
  const onPath = names.flatMap((name) => PATH.split(delimiter).map((dir) => join(dir, name)));
  return chosen || onPath.find((path) => existsSync(path));
}
