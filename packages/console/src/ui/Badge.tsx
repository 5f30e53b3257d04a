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
} from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

interface Look {
  label: string;
  tone: Tone;
}

export const statuses: Record<Status, Look & { icon: LucideIcon }> = {
  proposed: { label: 'Proposed', tone: 'neutral', icon: CircleDashed },
  pending: { label: 'Pending', tone: 'accent', icon: CircleDot },
  approved: { label: 'Approved', tone: 'good', icon: CircleCheck },
  executing: { label: 'Executing', tone: 'accent', icon: CircleDashed },
  executed: { label: 'Executed', tone: 'good', icon: CircleCheck },
  unknown: { label: 'Unknown', tone: 'warn', icon: CircleQuestionMark },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  blocked: { label: 'Blocked', tone: 'bad', icon: Ban },
  rejected: { label: 'Rejected', tone: 'bad', icon: CircleX },
  expired: { label: 'Expired', tone: 'neutral', icon: TimerOff },
  superseded: { label: 'Superseded', tone: 'neutral', icon: Pencil },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: CircleSlash },
};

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

export function StatusBadge({ status }: { status: Status }) {
  return <Badge tone={statuses[status].tone}>{statuses[status].label}</Badge>;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return <Badge tone={verdicts[verdict].tone}>{verdicts[verdict].label}</Badge>;
}

/** A person's initial, or an empty seat. */
export function Avatar({ id }: { id: string | null }) {
  return <span className="avatar" data-initial={id?.[0]} aria-hidden />;
}
