import { isOutage, persist } from '@secondkey/async';
import { peekStatement, type ServiceName, type SignedRecord, sha256, type Topic } from '@secondkey/protocol';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Lifecycle } from './lifecycle.ts';
import { faultLogger } from './log.ts';
import { counterIn } from './readings.ts';

export type Handle = (record: SignedRecord) => Promise<void>;

/** Enough for a race between copies to settle. It takes about three seconds. */
const triesMax = 7;

const name = 'secondkey_records_given_up_total';
const help = 'Records that a service gave up, as handling them kept failing with every server up';

interface Reader {
  service: ServiceName;
  topic: Topic;
  log: Logger;
  metrics: Registry;
  lifecycle: Pick<Lifecycle, 'stopping' | 'closed'>;
}

/**
 * Waits out an outage however long it lasts. Any other failure is the record's own, and would hold up its
 * partition for ever, so the record is given up. That is safe: a step that is not taken grants nothing.
 */
export function handleOrGiveUp(
  { service, topic, log, metrics, lifecycle }: Reader,
  handle: Handle,
  onGivenUp?: Handle,
): Handle {
  const onFault = faultLogger(log, `could not handle a record from ${topic}; trying again`);
  const givenUp = counterIn(metrics, { name, help, labelNames: ['service', 'topic'] }, [{ service, topic }]);

  return (record) => {
    let tries = 0;
    async function attempt(): Promise<void> {
      try {
        await handle(record);
      } catch (err) {
        // Shutdown fails work in many ways, and another copy will get the record.
        if (isOutage(err) || lifecycle.stopping.aborted || ++tries < triesMax) throw err;
        await onGivenUp?.(record);
        const { type, subject } = peekStatement(record.statement) ?? {};
        log.error({ err, type, subject, bodyHash: sha256(record.body) }, `gave up a record from ${topic}`);
        givenUp.inc({ service, topic });
      }
    }
    return persist(attempt, lifecycle.closed, onFault);
  };
}
