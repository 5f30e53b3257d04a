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
  /** Above the largest snapshot: a call, an edit's original, facts and a fully escaped response. */
  recordBytesMax: 16 * MiB,
  commentLengthMax: 4000,
  /** How long a claimant has, from its grant, to start the call. */
  grantMs: 10_000,
  /** How old the policy service's recheck may be when a grant is issued on it. */
  recheckAgeMsMax: 15_000,
} as const;
