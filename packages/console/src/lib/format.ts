const units = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
  ['s', 1],
] as const;

/** A duration in its largest units, such as `2h 5m`. */
export function formatDuration(ms: number, unitCount = 2): string {
  let seconds = Math.max(0, Math.floor(ms / 1000));
  const parts: string[] = [];
  for (const [unit, size] of units) {
    if (parts.length > 0 || seconds >= size) parts.push(`${Math.floor(seconds / size)}${unit}`);
    seconds %= size;
  }
  return parts.slice(0, unitCount).join(' ') || '0s';
}

const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
export const formatTime = (time: string) => dateTime.format(new Date(time));

export const formatPercent = (fraction: number) =>
  fraction.toLocaleString(undefined, { style: 'percent', maximumFractionDigits: 1 });

export const countOf = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString()} ${count === 1 ? one : many}`;
