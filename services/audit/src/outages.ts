import { faultLogger, Problem } from '@secondkey/runtime';
import type { AnchorStore } from '@secondkey/verifier';
import type { Logger } from 'pino';

/** Less than the approval service waits for an answer. The S3 client goes on trying for longer. */
const silenceMsMax = 15_000;

/** Makes a fault of the anchors' store say where it lies, to whoever has asked for something that needs it. */
export function namingOutages(inner: AnchorStore, place: string, log: Logger) {
  const where = `The anchors' ${inner.writeOnce ? 'bucket' : 'folder'} ${place}`;
  const outage = (what: string) =>
    new Problem(503, 'unavailable', `${where} ${what}. Try again once it is back.`, 1);
  const onFault = faultLogger(log, 'cannot reach the anchors');
  let underWay = 0;

  async function reach<T>(use: () => Promise<T>): Promise<T> {
    underWay++;
    try {
      return await use();
    } catch (error) {
      const { name, code = name } = error as NodeJS.ErrnoException;
      if (name === 'ConfigError') throw error;
      onFault(error);
      throw outage(`cannot be used (${code})`);
    } finally {
      underWay--;
    }
  }

  const store: AnchorStore = {
    ...inner,
    check: () => reach(() => inner.check()),
    put: (...anchor) => reach(() => inner.put(...anchor)),
    list: async (after) =>
      (await reach(() => inner.list(after))).map((each) => ({
        ...each,
        read: () => reach(() => each.read()),
      })),
  };

  /** Gives up on an answer that is still waiting for the store, while there is time to say so. */
  function unlessSilent<T>(answer: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => underWay > 0 && reject(outage('does not answer')), silenceMsMax);
      answer.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  return { store, unlessSilent };
}
