import { useEffect } from 'react';
import { Link } from 'wouter';
import { forget, useChanges } from '../api/changes.ts';
import { resumeChanges } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { Doubts, Notice } from '../ui/Notice.tsx';
import { Text } from '../ui/Text.tsx';

/** The changes whose answers were lost, and how those ended whose forms have gone. */
export function Changes() {
  useEffect(() => {
    resumeChanges();
    // A call that the end of the last session cut short may let go of its change a little later.
    const timer = setInterval(resumeChanges, 2000);
    return () => clearInterval(timer);
  }, []);
  return (
    <div className="changes stack">
      <Doubts />
      {useChanges().map(
        (change) =>
          change.ending && (
            <Notice
              key={change.id}
              tone={change.ending.isDone ? 'good' : 'warn'}
              role="alert"
              action={<Button onClick={() => forget(change)}>Dismiss</Button>}
            >
              <Text>{change.ending.words}</Text> <Link href={change.href}>See where you sent it</Link>
            </Notice>
          ),
      )}
    </div>
  );
}
