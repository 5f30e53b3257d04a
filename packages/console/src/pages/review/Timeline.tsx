import type { Action } from '@secondkey/protocol';
import { formatTime } from '../../lib/format.ts';
import { lookOf, type Tone } from '../../ui/Badge.tsx';
import { Card } from '../../ui/layout.tsx';
import { Quote } from '../../ui/Text.tsx';

const verbs = { approve: 'approved', reject: 'rejected', edit: 'edited' };

interface Step {
  at: string;
  label: string;
  tone: Tone;
  comment?: string | null;
}

function stepsOf({ timeline, votes }: Action): Step[] {
  const changes = timeline.map(({ status, at }): Step => ({ at, ...lookOf({ status }) }));
  const cast = votes.map(({ at, by, decision, comment, passkey, emergency }): Step => {
    const label = `${by} ${verbs[decision]}${emergency ? ' in an emergency' : ''}${passkey ? ' with a passkey' : ''}`;
    return { at, label, comment, tone: 'neutral' };
  });
  // A vote has the same time as the status that it brings about, and comes before it.
  const later = [...cast, ...changes.slice(1)].sort((a, b) => a.at.localeCompare(b.at));
  return [...changes.slice(0, 1), ...later];
}

export function Timeline({ action }: { action: Action }) {
  return (
    <Card title="Timeline">
      <ol className="body timeline">
        {stepsOf(action).map(({ at, label, tone, comment }, index) => (
          <li key={index} data-tone={tone}>
            {label}
            <time dateTime={at}>{formatTime(at)}</time>
            <Quote text={comment} />
          </li>
        ))}
      </ol>
    </Card>
  );
}
