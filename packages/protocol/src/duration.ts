import { z } from 'zod';

const unitMs = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const durationMsMax = 36_500 * unitMs.d;
const advice = 'expected a duration such as 500ms, 10s, 15m, 24h or 400d';

/** A number with a unit, read as milliseconds. A bare number is refused: it could mean any of them. */
export const Duration = z.string(advice).transform((text, context) => {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/.exec(text.trim()) ?? [];
  const ms = Math.round(Number(amount) * unitMs[unit as keyof typeof unitMs]);
  if (ms >= 1 && ms <= durationMsMax) return ms;
  context.addIssue({ code: 'custom', message: advice });
  return z.NEVER;
});
