const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  /** A request body or a proposal, and also a call's arguments and context in canonical form. */
  bodyBytesMax: 2 * MiB,
  nestingMax: 64,
  /** What is read of a tool's or a facts source's answer. */
  responseBytesMax: 1 * MiB,
  /** All of a call's facts after `pick`, as JSON. */
  factsBytesMax: 256 * KiB,
  /** The items of a list for each of which a fact is fetched. */
  factItemsMax: 100,
  /** An action's arguments, context and result together, as JSON. */
  callAndResultBytesMax: 5 * MiB,
  /** Above the largest snapshot: a call with its result, its facts, and an edit's original. */
  actionBytesMax: 8 * MiB,
  /** Any record on Kafka, unless the deployment sets less. */
  recordBytesMax: 16 * MiB,
  /** The different strings that a rule's `remember.each` may give for one call, and the length of each. */
  eachCountMax: 32,
  eachLengthMax: 500,
  /** How long a run's marks outlast its latest call. */
  marksKeptMs: 30 * 86_400_000,
  /** The values that a run's marks hold together, and the calls that are named as having left one mark. */
  markValuesMax: 2000,
  markedByMax: 20,
  commentLengthMax: 4000,
  /** How long a claimant has, from its grant, to start the call. */
  grantMs: 10_000,
  /** How old the policy service's recheck may be when a grant is issued on it. */
  recheckAgeMsMax: 15_000,
  /** How far apart two services' clocks may be for one to rely on the other's grant or recheck. */
  clockSkewMsMax: 5000,
} as const;
