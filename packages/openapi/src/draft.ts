import type { JsonObject } from '@secondkey/protocol';

/** A tool while it is being put together. */
export interface Draft {
  path: string;
  hasBody: boolean;
  /** The schema of each argument, which may still refer to the document. */
  args: Map<string, JsonObject>;
  required: string[];
  /** The arguments that a summary should show. */
  headline: string[];
  query: Record<string, string>;
  headers: Record<string, string>;
  idempotencyHeader?: string;
  warnings: string[];
}
