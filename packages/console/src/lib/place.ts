// Where the reader was in a list when they opened an action.

interface Place {
  /** The list's address, with its filters. */
  href: string;
  ids: string[];
  opened: string;
  scrollY: number;
}

let place: Place | undefined;

export function leaveList(ids: string[], opened: string): void {
  place = { href: location.pathname + location.search, ids, opened, scrollY };
}

export const placeHere = () => (place?.href === location.pathname + location.search ? place : undefined);

/** The Inbox as the reader last had it. */
export const inboxHref = () => (place && /^\/(\?|$)/.test(place.href) ? place.href : '/');

/** Of these, the first that stood after `id` in the reader's list, or else the first other one. */
export function nextAfter(id: string, candidates: string[]): string | undefined {
  const later = place?.ids.slice(place.ids.indexOf(id) + 1) ?? [];
  const following = candidates.includes(id)
    ? candidates[candidates.indexOf(id) + 1]
    : later.find((each) => candidates.includes(each));
  return following ?? candidates.find((each) => each !== id);
}
