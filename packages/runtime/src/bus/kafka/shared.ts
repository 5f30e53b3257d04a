// What the SDK shares with the services. Nothing here may import a logger, a database or a server.
import './idle-timer.ts';

export { groupCommit } from '../../group-commit.ts';
export { persist } from '../../retry.ts';
export { KafkaConsumer } from './consumer.ts';
export { batchLimits, inTurn, kafkaProducer } from './producer.ts';
