import type { Action } from '@secondkey/protocol';
import { Hourglass } from 'lucide-react';
import { Link } from 'wouter';
import { Notice } from './Notice.tsx';
import { Text } from './Text.tsx';

/** With two admins, a change to a principal may be answered with the action that waits for the second. */
export const isHeld = (answer: object | undefined): answer is Action =>
  answer !== undefined && 'payloadHash' in answer;

export function Held({ answer }: { answer: object | undefined }) {
  return (
    isHeld(answer) && (
      <Notice tone="warn" icon={Hourglass} role="status">
        <strong>This waits for another admin.</strong>{' '}
        <Link href={`/actions/${answer.id}`}>
          <Text>{answer.summary ?? answer.id}</Text>
        </Link>
      </Notice>
    )
  );
}
