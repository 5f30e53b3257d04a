import { createContext, Script } from 'node:vm';
import { TooMuch } from './scan.ts';

/** By the clock. The later ones are for a busy machine, whose load should not change a verdict. */
const attemptsMs = [250, 1000, 4000];
const cpuMsMax = 200;

const sandbox = createContext({});
const call = new Script('work()');

/** Work that is cut short may be begun again. Only a script's time limit can stop the parser midway. */
export function inTime(work: () => void): void {
  for (const timeout of attemptsMs) {
    const before = process.cpuUsage();
    try {
      return void call.runInContext(Object.assign(sandbox, { work }), { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      const { user, system } = process.cpuUsage(before);
      if ((user + system) / 1000 >= cpuMsMax) break;
    } finally {
      sandbox.work = undefined;
    }
  }
  throw new TooMuch('it takes too long to follow');
}
