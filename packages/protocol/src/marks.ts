// What a run has done: the marks that its calls leave, and what `after` and `without` ask of them.
import { z } from 'zod';
import { ActionId, Hash, Name, ToolName } from './names.ts';

/** Stands for one value of one mark in one run. The value itself is never stored with the mark. */
export const MarkHash = z.string().regex(/^[\da-f]{32}$/);

/** Whose marks a call reads and adds to. */
export const MarkScope = z.object({
  /** Of the tenant and the agent. */
  agent: Hash,
  /** Of those and the `runId`. Null for a call that has none. */
  run: Hash.nullable(),
});
export type MarkScope = z.infer<typeof MarkScope>;

export const Mark = z.object({
  name: Name,
  hashes: z.array(MarkHash).describe('What it gives `without`. Empty while its value is in doubt.'),
  awaitsResult: z.literal(true).optional(),
});
export type Mark = z.infer<typeof Mark>;

export const Marking = z.object({ scope: MarkScope, leaves: z.array(Mark) });
export type Marking = z.infer<typeof Marking>;

/** It trips if the run has every mark of `after`, and lacks a hash of `without`. */
export const MarksTest = z.object({
  kind: z.literal('marks'),
  scope: MarkScope,
  /** The call itself, whose own marks do not count. */
  action: z.string(),
  after: z.array(Name),
  without: z.array(MarkHash).nullable(),
});
export type MarksTest = z.infer<typeof MarksTest>;

export const MarkedBy = z.object({ mark: Name, action: ActionId, tool: ToolName });
export type MarkedBy = z.infer<typeof MarkedBy>;
