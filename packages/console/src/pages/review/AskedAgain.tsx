import type { Action, Moved } from '@secondkey/protocol';
import { RefreshCw } from 'lucide-react';
import { useEffect } from 'react';
import { Link, useLocation } from 'wouter';
import { describeAskingAgain } from '../../lib/readings.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { Changes } from './Diff.tsx';

export function Moves({ moves }: { moves: readonly Moved[] }) {
  return <Changes changes={moves.map(({ fact, seen, now }) => ({ name: fact, before: seen, after: now }))} />;
}

/** Whoever approved on this page believes that the call is under way, so they are taken to the one in its place. */
export function AskedAgain({ action, hasJustVoted }: { action: Action; hasJustVoted: boolean }) {
  const { moved, supersedes, supersededBy, recheck } = action;
  const [, navigate] = useLocation();
  const next = recheck && supersededBy;
  useEffect(() => {
    if (hasJustVoted && next) navigate(`/actions/${next}`);
  }, [hasJustVoted, next, navigate]);

  const words = describeAskingAgain(action);
  return (
    words && (
      <div className="asked-again">
        <Notice tone={action.status === 'pending' || next ? 'warn' : 'neutral'} icon={RefreshCw} role="alert">
          <strong>{words[0]}</strong> <Text>{words[1]}</Text>{' '}
          {supersedes && <Link href={`/actions/${supersedes}`}>See the earlier action</Link>}{' '}
          {next && <Link href={`/actions/${next}`}>See the new action</Link>}
          {moved && <Moves moves={moved} />}
        </Notice>
      </div>
    )
  );
}
