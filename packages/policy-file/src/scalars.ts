// The kinds of value that several parts of the file's format share.
import { Duration } from '@secondkey/protocol';
import { z } from 'zod';

const timeoutMsMax = 3_600_000;
const followMsMax = 7 * 86_400_000;

export const Text = z.string().trim().min(1, 'is empty');
export const QuotedText = z.string('expected text in quotes');
export const Expression = z.string('expected a CEL expression, as text').trim().min(1, 'is empty');
export const Identifier = z
  .string()
  .regex(/^[A-Za-z]\w*$/, 'use letters, digits and _, starting with a letter');
export const Placeholders = z.record(Identifier, Expression, 'expected a map of placeholders to expressions');
export const Timeout = Duration.refine((ms) => ms <= timeoutMsMax, 'may be at most 1h');
export const FollowingTime = Duration.refine((ms) => ms <= followMsMax, 'may be at most 7d');
