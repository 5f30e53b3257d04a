import type { Evaluation, JsonObject } from '@secondkey/protocol';
import { useQuery } from '@tanstack/react-query';
import { exchange } from '../../../api/client.ts';
import { useDebounced } from '../../../lib/hooks.ts';
import { Summary } from '../../../ui/Text.tsx';
import { RuleList } from '../evidence.tsx';

type Previewed = Pick<Evaluation, 'verdict' | 'reason' | 'rules' | 'summary' | 'editorMayApprove'>;

/** What policy makes of these very arguments, asked once typing has paused. */
export function usePreview(id: string, args: JsonObject | undefined) {
  const text = JSON.stringify(args);
  const isSettled = useDebounced(text, 250) === text;
  return useQuery({
    queryKey: ['preview', id, text],
    queryFn: () => exchange<Previewed>('POST', `/v1/actions/${id}/preview`, { args }),
    enabled: args !== undefined && isSettled,
    // Each reading fetches the call's facts.
    staleTime: 15_000,
    gcTime: 0,
  });
}

function consequenceOf({ verdict, editorMayApprove }: Previewed): string {
  if (verdict === 'block') return 'Policy would block this, so it cannot be sent.';
  if (verdict !== 'ask') return 'This runs as soon as you send it, with no further review.';
  return editorMayApprove
    ? 'Sending this counts as your approval. It runs once every seat is filled.'
    : 'This goes back for review, and sending it does not count as an approval.';
}

export function Preview({ tool, preview }: { tool: string; preview: Previewed }) {
  return (
    <>
      <strong>
        <Summary tool={tool} text={preview.summary} />
      </strong>
      <RuleList {...preview} />
      <p className="muted">{consequenceOf(preview)}</p>
    </>
  );
}
