// Loaded into a service with `--import`. It sets that process's wall clock off by the milliseconds in the file
// `$CLOCKS/$SECONDKEY_PORT`, for as long as there is one. Timers go on as they were, as when a host's clock is set.
import { readFileSync } from 'node:fs';

const file = `${process.env.CLOCKS}/${process.env.SECONDKEY_PORT}`;
let offsetMs = 0;

function look() {
  try {
    offsetMs = Number(readFileSync(file, 'utf8'));
  } catch {
    offsetMs = 0;
  }
}
look();
setInterval(look, 100).unref();

const trueNow = Date.now;
Date.now = () => trueNow() + offsetMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, as) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], as),
});
