import type { Action } from '@secondkey/protocol';
import { Tag } from 'lucide-react';
import { Link } from 'wouter';
import { titleOf } from '../../lib/action.ts';
import { shorten } from '../../lib/protocol.ts';
import { Answer } from '../../ui/Answer.tsx';
import { Badge, StatusBadge } from '../../ui/Badge.tsx';
import { Summary, Text } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';

/** One call of a run. If it left marks, what it returned is what the agent went on to act on. */
export function RunCall({ action, marks = action.marks }: { action: Action; marks?: string[] | undefined }) {
  const { id, tool, status, receipt, context, createdAt } = action;
  return (
    <div className="run-call">
      <Link href={`/actions/${id}`}>
        <Summary tool={tool} text={shorten(titleOf(action), 200)} />
      </Link>
      <p>
        {marks?.map((mark) => (
          <Badge key={mark} tone="warn" icon={Tag}>
            {mark}
          </Badge>
        ))}
        <StatusBadge status={status} receipt={receipt} />
        <small>
          <Ago time={createdAt} />
          {context.subagent && <Text>{` · by the sub-agent ${shorten(context.subagent, 60)}`}</Text>}
        </small>
      </p>
      {marks && <Returned action={action} />}
    </div>
  );
}

function Returned({ action: { tool, result, erasedAt, receipt } }: { action: Action }) {
  if (erasedAt) return <small>What it returned has been erased.</small>;
  if (result === null || result === undefined) return <small>The gate has no result of it.</small>;
  return (
    <>
      <small>What it returned{receipt?.truncated && ', cut short'}:</small>
      <div className="returned" role="group" aria-label={`What ${tool} returned`} tabIndex={0}>
        <Answer result={result} />
      </div>
    </>
  );
}
