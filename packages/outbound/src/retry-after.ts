/** `Retry-After` holds seconds or a date. Anything else asks for no wait. */
export function retryAfterMs(header: string | string[] | null | undefined, now: number): number {
  const waits = [header ?? []]
    .flat()
    .map((text) => (/^\s*\d+(\.\d+)?\s*$/.test(text) ? Number(text) * 1000 : timeOf(text) - now || 0));
  return Math.max(0, ...waits);
}

/** The oldest of HTTP's date formats names no zone, and means GMT. */
const timeOf = (date: string) => Date.parse(/:\d\d \d{4}$/.test(date) ? `${date} GMT` : date);

/** The longest that a source of facts or tokens is left alone, so that one wrong header cannot stop a tool for a day. */
export const restMsMax = 600_000;
