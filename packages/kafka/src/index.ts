import './idle-timer.ts';

export { kafkaClient } from './client.ts';
export { type Deliver, KafkaConsumer } from './consumer.ts';
export { UnreadableBatch } from './fetching.ts';
export { type GapKeeper, type Place, placeKey } from './gap-watch.ts';
export { lagOf } from './lag.ts';
export { batchLimits, inTurn, isTooLarge, kafkaProducer } from './producer.ts';
export { replayTopics } from './replay.ts';
export { setupTopics } from './setup.ts';
