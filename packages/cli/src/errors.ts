export const exitCodes = {
  /** The command was tried, and the answer is no. */
  refused: 1,
  /** It could not be tried: bad usage, bad configuration, or no answer. */
  unable: 2,
} as const;

/** Something the user can put right. It is printed as one message, without a stack. */
export class CliError extends Error {
  override name = 'CliError';

  constructor(
    message: string,
    readonly exitCode: number = exitCodes.unable,
  ) {
    super(message);
  }
}
