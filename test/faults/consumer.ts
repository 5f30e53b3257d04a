import type { Socket } from 'node:net';
import { KafkaConsumer } from '@secondkey/kafka';
import kafkajs from 'kafkajs';
import { expect, test } from 'vitest';
import { unique } from '../support/names.ts';
import { until } from '../support/until.ts';
import { createTopic, tappedClient } from './brokers.ts';
import type { Rig } from './rig.ts';

const fetchApiKey = 1;
/** Far more than a consumer has reason to log while it stops. */
const linesMax = 1000;

export function consumerTests(getRig: () => Rig): void {
  test('stops without spinning just after a broker has hung up', async () => {
    const topic = await createTopic(getRig(), [1, 2, 3], [2, 3, 1], [3, 1, 2]);
    const fetching = new Map<number, Socket>();
    let hasHungUp = false;
    let stopped: Promise<void> | undefined;
    let linesWhileStopping = 0;

    function onLine({ log }) {
      if (hasHungUp && log.message.endsWith('Stopping fetchers...')) stopped ??= consumer.stop();
      // A spin yields to no timer, so only an error can end it.
      if (stopped && ++linesWhileStopping > linesMax && log.message === 'consumer not running, exiting')
        throw new Error('it spins');
    }
    const kafka = tappedClient(
      getRig(),
      (request, socket) => {
        if (request.readInt16BE(4) === fetchApiKey) fetching.set(socket.remotePort, socket);
      },
      { logLevel: kafkajs.logLevel.DEBUG, logCreator: () => onLine },
    );
    const consumer = new KafkaConsumer(kafka, unique('reader'), new Map([[topic, async () => {}]]), () => {});
    await consumer.start();
    await until('it fetches from every broker', () => fetching.size === 3);

    hasHungUp = true;
    [...fetching.values()][0].emit('end');
    await until('it is asked to stop', () => stopped !== undefined);
    await stopped;
    expect(linesWhileStopping).toBeLessThan(linesMax);
  });
}
