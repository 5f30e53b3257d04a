/** The gate's refusal, with its stable `code`. The code is `unreachable` when no usable answer came. */
export class SecondkeyError extends Error {
  override name = 'SecondkeyError';
  readonly code: string;
  /** The HTTP status, or null when there was none. */
  readonly status: number | null;

  constructor(code: string, message: string, status: number | null = null, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.status = status;
  }
}

/**
 * Throw this from a gated function when the call surely took no effect, and the action ends `failed`. Any
 * other error leaves it `unknown`.
 */
export class NoEffect extends Error {
  override name = 'NoEffect';
}
