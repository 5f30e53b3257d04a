import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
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
      <Notice tone="bad" role="alert" action={action}>
        <Text>{error.message}</Text>
      </Notice>
    )
  );
}
