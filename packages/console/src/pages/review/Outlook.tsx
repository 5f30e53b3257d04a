import { Copy, Hourglass, UserX } from 'lucide-react';
import { Link } from 'wouter';
import type { Outlook } from '../../api/queries.ts';
import { StatusBadge } from '../../ui/Badge.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Text } from '../../ui/Text.tsx';
import { Ago } from '../../ui/time.tsx';

const alikeMax = 5;

/** What has changed around the action since it was judged. */
export function OutlookNotices({ outlook }: { outlook: Outlook }) {
  const { inVain, isBarred, notPinned, lapsed = [], emptySeat, alike = [], waiting } = outlook;
  return (
    <>
      {inVain && (
        <Notice tone="bad">
          <strong>This call cannot run as it stands.</strong> <Text>{inVain}</Text>.
        </Notice>
      )}
      {isBarred && (
        <Notice tone="neutral" icon={UserX}>
          Somebody else has to approve this, since it is on your behalf or you had a hand in it.
        </Notice>
      )}
      {notPinned && (
        <Notice tone="warn" icon={UserX}>
          <strong>Your approval would not count.</strong> The file of pinned reviewers does not have you with
          this role and passkey. Ask whoever keeps the policy to pin you.
        </Notice>
      )}
      {lapsed.length > 0 && (
        <Notice tone="warn" icon={UserX}>
          The approval of {lapsed.join(' and ')} no longer counts: they have lost the role or the passkey for
          it.
        </Notice>
      )}
      {emptySeat && (
        <Notice tone="warn" icon={UserX}>
          <strong>Nobody can fill the seat for {emptySeat.join(' or ')}.</strong> An admin has to give someone
          that role.
        </Notice>
      )}
      {waiting && (
        <Notice tone="warn" icon={Hourglass}>
          <Text>{waiting}</Text>
        </Notice>
      )}
      {alike.length > 0 && (
        <Notice tone="warn" icon={Copy}>
          <strong>The same resource has other calls like this.</strong>
          <Calls calls={alike.slice(0, alikeMax)} />
        </Notice>
      )}
    </>
  );
}

export function Calls({ calls }: { calls: NonNullable<Outlook['alike']> }) {
  return (
    <ul className="calls">
      {calls.map(({ id, status, receipt, summary, createdAt }) => (
        <li key={id}>
          <Link href={`/actions/${id}`}>
            <Text>{summary ?? id}</Text>
          </Link>
          <StatusBadge status={status} receipt={receipt} />
          <small>
            <Ago time={createdAt} />
          </small>
        </li>
      ))}
    </ul>
  );
}
