import type { Status, Verdict } from '@secondkey/protocol';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  type LucideIcon,
  Pencil,
  TimerOff,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { type Outcomes, standingOf } from '../lib/protocol.ts';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

interface Look {
  label: string;
  tone: Tone;
}

const statuses: Record<Status, { tone: Tone; icon: LucideIcon }> = {
  proposed: { tone: 'neutral', icon: CircleDashed },
  pending: { tone: 'accent', icon: CircleDot },
  approved: { tone: 'good', icon: CircleCheck },
  executing: { tone: 'accent', icon: CircleDashed },
  executed: { tone: 'good', icon: CircleCheck },
  unknown: { tone: 'warn', icon: CircleQuestionMark },
  failed: { tone: 'bad', icon: CircleX },
  blocked: { tone: 'bad', icon: Ban },
  rejected: { tone: 'bad', icon: CircleX },
  expired: { tone: 'neutral', icon: TimerOff },
  superseded: { tone: 'neutral', icon: Pencil },
  cancelled: { tone: 'neutral', icon: CircleSlash },
};

export function lookOf(action: Outcomes): Look & { icon: LucideIcon } {
  const { label, isContradicted } = standingOf(action);
  return isContradicted
    ? { label, tone: 'warn', icon: TriangleAlert }
    : { label, ...statuses[action.status] };
}

const verdicts: Record<Verdict, Look> = {
  allow: { label: 'Allow', tone: 'good' },
  warn: { label: 'Warn', tone: 'warn' },
  ask: { label: 'Ask', tone: 'accent' },
  block: { label: 'Block', tone: 'bad' },
};

export function Badge({ tone = 'neutral', icon: Icon, children }: BadgeProps) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function StatusBadge(action: Outcomes) {
  const { tone, label } = lookOf(action);
  return <Badge tone={tone}>{label}</Badge>;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge tone={verdicts[verdict].tone}>{verdicts[verdict].label}</Badge>;
}

/** A person's initial, or an empty seat. */
export function Avatar({ id }: { id: string | null }) {
  return <span className="avatar" data-initial={id?.[0]} aria-hidden />;
}
