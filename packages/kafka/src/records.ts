// Writing and reading records with a client that the caller has made. The light SDK takes no more than this.
import './idle-timer.ts';

export { type Deliver, KafkaConsumer } from './consumer.ts';
export { batchLimits, inTurn, isTooLarge, kafkaProducer } from './producer.ts';
