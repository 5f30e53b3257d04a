import type { AnchorInfo } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { get } from '../../api/client.ts';
import { countOf, formatTime } from '../../lib/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';

interface LastAnchor {
  anchor: AnchorInfo | null;
  size: number;
}

function describe({ anchor, size }: LastAnchor) {
  const entries = countOf(size, 'entry', 'entries');
  if (!anchor) return { Log: entries, 'Last anchor': 'None yet' };
  return {
    Log: `${entries}, ${(size - anchor.size).toLocaleString()} since the last anchor`,
    'Last anchor': formatTime(anchor.time),
    Lock: anchor.lockedUntil
      ? `Until ${formatTime(anchor.lockedUntil)}`
      : 'None. A folder is not write-once.',
    Head: anchor.head,
  };
}

export function Anchor() {
  const query = useQuery({
    queryKey: ['anchor'],
    queryFn: () => get<LastAnchor>('/v1/audit/anchors/last'),
  });
  return (
    <Panel title="Audit log">
      <Loaded query={query}>{(last) => <Value value={describe(last)} />}</Loaded>
    </Panel>
  );
}
