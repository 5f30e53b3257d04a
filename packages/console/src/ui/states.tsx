import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ApiError } from '../api/client.ts';
import { Button } from './Button.tsx';
import { Failure } from './Notice.tsx';

interface Props<Data> {
  query: { data: Data | undefined; error: Error | null; errorUpdateCount: number; refetch(): unknown };
  /** Stands in for a list with nothing in it. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A query's data once it is there, and until then a placeholder or what went wrong. */
export function Loaded<Data>({ query, empty, children }: Props<Data>) {
  const { data, errorUpdateCount } = query;
  // A query that has never had an answer forgets its error during each new try.
  const [lastError, setLastError] = useState(query.error);
  if (query.error && query.error !== lastError) setLastError(query.error);
  const error = query.error ?? (data === undefined && errorUpdateCount > 0 ? lastError : null);
  const isEmpty = Array.isArray(data) && data.length === 0;
  const isWithdrawn = error instanceof ApiError && (error.status === 403 || error.status === 404);
  // What was read before stays, with whatever is being typed into it, and the shell says that it may be out of date.
  if (error && (data === undefined || isWithdrawn || (empty && isEmpty)))
    return <Failure error={error} action={<Button onClick={() => query.refetch()}>Try again</Button>} />;
  if (data !== undefined) return empty && isEmpty ? empty : children(data);
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}) {
  return (
    <div className="empty">
      <Icon />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

export function ShowMore({ query }: { query: Pages }) {
  return (
    query.hasNextPage && (
      <div className="more">
        <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show more
        </Button>
      </div>
    )
  );
}
