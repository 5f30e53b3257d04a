export { kafkaClient } from './client.ts';
export { UnreadableBatch } from './fetching.ts';
export { type GapKeeper, type Place, placeKey } from './gap-watch.ts';
export { lagOf } from './offsets.ts';
export * from './records.ts';
export { replayTopics } from './replay.ts';
export { setupTopics } from './setup.ts';
