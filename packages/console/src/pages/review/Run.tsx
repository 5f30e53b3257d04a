import type { Action } from '@secondkey/protocol';
import { useState } from 'react';
import { Link } from 'wouter';
import { useAction, useActions } from '../../api/queries.ts';
import { runHref } from '../../lib/action.ts';
import { countOf } from '../../lib/format.ts';
import { markingCalls } from '../../lib/wording.ts';
import { Button } from '../../ui/Button.tsx';
import { Panel } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { RunCall } from '../run/RunCall.tsx';
import { Calls } from './Outlook.tsx';

/** Each is a request, and its result may be large. */
const shownAtFirst = 6;

/** The earlier calls whose marks tripped a rule, with what they returned. */
export function MarkedBy({ action }: { action: Action }) {
  const [isWhole, setWhole] = useState(false);
  const calls = markingCalls(action);
  if (calls.length === 0) return null;
  const { runId } = action.context;
  const shown = isWhole ? calls : calls.slice(0, shownAtFirst);
  return (
    <Panel
      title="Earlier calls"
      className="run-calls"
      aside={runId && <Link href={runHref(action.agent, runId)}>See the whole run</Link>}
    >
      {!runId && <p className="muted">This call names no run, so the marks of all its agent’s runs count.</p>}
      {shown.map(({ id, marks }) => (
        <MarkingCall key={id} id={id} marks={marks} />
      ))}
      {shown.length < calls.length && (
        <div>
          <Button onClick={() => setWhole(true)}>
            Show {countOf(calls.length - shown.length, 'more call')}
          </Button>
        </div>
      )}
    </Panel>
  );
}

function MarkingCall({ id, marks }: { id: string; marks: string[] }) {
  return <Loaded query={useAction(id)}>{(action) => <RunCall action={action} marks={marks} />}</Loaded>;
}

/** A glimpse of the run, for a call that no marks explain. */
export function SameRun({ action: { id, agent, markedBy }, runId }: { action: Action; runId: string }) {
  const { data = [] } = useActions({ agent, runId, order: 'marks', limit: '8' });
  const others = data.filter((each) => each.id !== id);
  if (others.length === 0 || markedBy) return null;
  return (
    <Panel title="In the same run" aside={<Link href={runHref(agent, runId)}>See the whole run</Link>}>
      <Calls calls={others} />
    </Panel>
  );
}
