import { CircleAlert, Hourglass, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useChanges } from '../api/changes.ts';
import { ApiError } from '../api/client.ts';
import type { Tone } from './Badge.tsx';
import { Text } from './Text.tsx';

interface Props {
  tone: Tone;
  icon?: LucideIcon;
  role?: 'alert' | 'status';
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon = CircleAlert, role, action, children }: Props) {
  return (
    <div className="notice" data-tone={tone}>
      <Icon />
      <div role={role}>{children}</div>
      {action}
    </div>
  );
}

export function Failure({ error, action }: { error: Error | null; action?: ReactNode }) {
  return (
    error && (
      <Notice
        tone={error instanceof ApiError && error.fate === 'done' ? 'warn' : 'bad'}
        role="alert"
        action={action}
      >
        <Text>{error.message}</Text>
      </Notice>
    )
  );
}

export function Doubts() {
  return useChanges().map(
    ({ id, what, isInDoubt }) =>
      isInDoubt && (
        <Notice key={id} tone="warn" icon={Hourglass} role="status">
          <strong>{what} has had no answer, and may have taken effect.</strong> This page will say as soon as
          it can ask the gate.
        </Notice>
      ),
  );
}
