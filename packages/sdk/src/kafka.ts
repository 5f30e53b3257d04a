export type { Halt, Refusal, SetAsideReason } from '@secondkey/protocol';
export type { KafkaOptions } from './kafka/connection.ts';
export { type ConsumerOptions, consumeDecisions } from './kafka/decisions.ts';
export { ProposalPublisher, type PublisherOptions } from './kafka/proposals.ts';
