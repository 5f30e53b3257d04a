import type { Observing } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import { get } from '../api/client.ts';
import { describeObserving } from '../lib/wording.ts';
import { Text } from '../ui/Text.tsx';

export function ObservingStrip() {
  const { data } = useQuery({
    queryKey: ['observing'],
    queryFn: () => get<{ observing: Observing | null }>('/v1/observing'),
  });
  if (!data?.observing) return null;
  return (
    <p className="strip" data-tone="warn">
      <Eye />
      <Text>{describeObserving(data.observing)}</Text>
    </p>
  );
}
