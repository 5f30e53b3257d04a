/** A problem that the gate answered with. */
interface Refusal {
  status: number;
  code: string;
  detail: string;
}

/**
 * What became of a request of the console's. It names actions and holds no answer, since an answer can have a token in
 * it, or content that is later erased.
 */
export type Fate =
  | { is: 'done'; status: number; action?: string; items?: { id: string; problem?: Refusal }[] }
  | { is: 'refused'; problem: Refusal }
  /** It had not arrived, and is refused if it ever does. */
  | { is: 'withdrawn' }
  | { is: 'running' }
  /** The gate failed or stopped while it worked on it, or has since been restored from a backup. */
  | { is: 'unknown' };
