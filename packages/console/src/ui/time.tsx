import { Clock } from 'lucide-react';
import { formatDuration, formatTime } from '../lib/format.ts';
import { useClock } from '../lib/hooks.ts';

const urgentMs = 15 * 60_000;

/** Only a guide: the gate's clock decides when an action expires. */
export function Countdown({ until }: { until: string }) {
  const end = Date.parse(until);
  const text = useClock((now) => (end > now ? `${formatDuration(end - now)} left` : 'Due now'));
  const isUrgent = useClock((now) => end - now < urgentMs);
  return (
    <time
      className="countdown"
      data-urgent={isUrgent}
      dateTime={until}
      title={`Expires ${formatTime(until)}`}
    >
      <Clock />
      {text}
    </time>
  );
}

export function Ago({ time }: { time: string }) {
  const then = Date.parse(time);
  const text = useClock((now) => (now - then < 60_000 ? 'just now' : `${formatDuration(now - then, 1)} ago`));
  return (
    <time dateTime={time} title={formatTime(time)}>
      {text}
    </time>
  );
}
