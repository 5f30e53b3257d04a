import { createContext, Script } from 'node:vm';
import { TooMuch } from './scan.ts';

/** By the clock. The later ones are for a busy machine, whose load should not change a verdict. */
const attemptsMs = [250, 1000, 4000];
const cpuMsMax = 200;

const sandbox = createContext({});
const call = new Script('work()');

/** Gives undefined if the work takes longer. Only a script's time limit can stop a parser or a match midway. */
export function finishWithin<Result>(timeout: number, work: () => Result): Result | undefined {
  try {
    return call.runInContext(Object.assign(sandbox, { work }), { timeout }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    sandbox.work = undefined;
  }
}

/** Work that is cut short may be begun again. */
export function inTime(work: () => object): void {
  for (const timeout of attemptsMs) {
    const before = process.cpuUsage();
    if (finishWithin(timeout, work)) return;
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 >= cpuMsMax) break;
  }
  throw new TooMuch('it takes too long to follow');
}
