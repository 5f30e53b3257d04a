import { setupTopics } from '@secondkey/kafka';
import { kinds, randomHex } from '@secondkey/protocol';
import { expect, inject, test, vi } from 'vitest';
import { deployment, textRecord } from './deployment.ts';

test('an offset is committed only once every record before it has been handled', async () => {
  const { env, start } = deployment({
    SECONDKEY_KAFKA_BROKERS: inject('servers').SECONDKEY_KAFKA_BROKERS,
    SECONDKEY_TOPIC_PREFIX: `runtime-${randomHex()}`,
    SECONDKEY_TOPIC_PARTITIONS: '1',
  });
  await setupTopics(env);
  let writer;
  await start([{ name: 'policy', start: (context) => void (writer = context) }]);
  const publish = (text) => writer.publish(textRecord(writer.author, text));

  async function read(isStuck = () => false) {
    const texts = [];
    const handle = async ({ data: { text } }) => {
      if (isStuck(text)) throw new TypeError('stuck');
      texts.push(text);
    };
    const host = await start([
      { name: 'audit', start: (context) => context.receive('verdicts', kinds.policy, handle) },
    ]);
    const hears = (...expected) => vi.waitFor(() => expect(texts).toEqual(expected), 10_000);
    return { host, hears };
  }

  const first = await read((text) => text === 'stuck');
  await publish('before');
  await first.hears('before');
  await publish('stuck');
  await publish('after');
  await first.hears('before', 'after');
  await first.host.stop();

  await (await read()).hears('stuck', 'after');
}, 60_000);
