import type { Action } from '@secondkey/protocol';
import { Layers } from 'lucide-react';
import { Link } from 'wouter';
import { titleOf } from '../../lib/action.ts';
import { shorten } from '../../lib/protocol.ts';
import { Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { groupOf, whySingly } from './alike.ts';

const groupSizeMin = 3;
const groupsMax = 3;

/** The offer to review like calls together. */
export function Groups({ actions, q }: { actions: Action[]; q: string }) {
  const groups = [
    ...Map.groupBy(
      actions.filter((each) => !whySingly(each)),
      groupOf,
    ),
  ].filter(([, { length }]) => length >= groupSizeMin);
  return groups.slice(0, groupsMax).map(([group, [first]]) => (
    <Notice
      key={group}
      tone="accent"
      icon={Layers}
      action={
        <Link className="button plain" href={`/together?${new URLSearchParams({ group, ...(q && { q }) })}`}>
          Review together
        </Link>
      }
    >
      Several calls of <code>{first?.tool}</code> by {first?.agent} are alike, such as “
      <Text>{first ? shorten(titleOf(first), 80) : ''}</Text>”.
    </Notice>
  ));
}
