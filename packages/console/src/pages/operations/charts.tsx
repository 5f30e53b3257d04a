import type { Tone } from '../../ui/Badge.tsx';

interface Bar {
  label: string;
  fraction: number;
  value: string;
  note: string;
}

export function Bars({ title, tone, bars }: { title: string; tone: Tone; bars: Bar[] }) {
  return (
    <figure className="bars">
      <figcaption>{title}</figcaption>
      <ul>
        {bars.map(({ label, fraction, value, note }) => (
          <li key={label}>
            <code>{label}</code>
            <strong>{value}</strong>
            <svg data-tone={tone} aria-hidden>
              <rect className="track" width="100%" height="100%" rx="3" />
              <rect width={`${fraction * 100}%`} height="100%" rx="3" />
            </svg>
            <small>{note}</small>
          </li>
        ))}
      </ul>
    </figure>
  );
}

export interface DayOfReviews {
  day: string;
  asked: number;
  approved: number;
  rejected: number;
  expired: number;
}

const dayMs = 86_400_000;
const tones = { approved: 'accent', rejected: 'bad', expired: 'warn' } as const;
const endings = Object.keys(tones) as (keyof typeof tones)[];
const dayName = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** One column for each of the last days, with all tools added up. */
function columnsOf(days: DayOfReviews[], dayCount: number) {
  return Array.from({ length: dayCount }, (_, index) => {
    const date = new Date(Date.now() - (dayCount - 1 - index) * dayMs);
    const rows = days.filter(({ day }) => date.toISOString().startsWith(day));
    let total = 0;
    const parts = endings.map((ending) => {
      const count = rows.reduce((sum, row) => sum + row[ending], 0);
      total += count;
      return { ending, count, top: total };
    });
    const name = dayName.format(date);
    return {
      name,
      parts,
      total,
      text: `${name}: ${parts.map(({ count, ending }) => `${count} ${ending}`).join(', ')}`,
    };
  });
}

export function DailyChart({ days, dayCount }: { days: DayOfReviews[]; dayCount: number }) {
  const columns = columnsOf(days, dayCount);
  const most = Math.max(1, ...columns.map(({ total }) => total));
  const description = columns.flatMap(({ total, text }) => (total > 0 ? [text] : [])).join('. ');
  return (
    <figure className="daily">
      <figcaption>
        Outcomes by day (UTC)
        {endings.map((ending) => (
          <small key={ending} data-tone={tones[ending]}>
            {ending}
          </small>
        ))}
      </figcaption>
      <small>{most.toLocaleString()}</small>
      <svg role="img" aria-label={description} viewBox={`0 0 ${dayCount} ${most}`} preserveAspectRatio="none">
        {columns.map(({ name, parts, text }, index) => (
          <g key={name}>
            <title>{text}</title>
            {parts.map(({ ending, count, top }) => (
              <rect
                key={ending}
                data-tone={tones[ending]}
                x={index + 0.25}
                y={most - top}
                width={0.5}
                height={count}
              />
            ))}
          </g>
        ))}
      </svg>
      <div className="spread">
        <small>{columns[0]?.name}</small>
        <small>{columns.at(-1)?.name}</small>
      </div>
    </figure>
  );
}
