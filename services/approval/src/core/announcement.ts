// What a commit tells the other replicas, through NOTIFY.

export const changesChannel = 'secondkey_approval';
/** Postgres takes 8,000 bytes. */
const idsMax = 200;

interface Announcement {
  copy: string;
  from: number;
  to: number;
  /** The actions that it changed, unless they are too many to list. */
  ids?: string[];
}

export const announce = ({ ids = [], ...commit }: Announcement) =>
  JSON.stringify({ ...commit, ids: ids.length <= idsMax ? ids : undefined });

/** Nothing, for a payload that is lost or of an earlier release. */
export const announcementIn = (payload = '') =>
  payload.startsWith('{') ? (JSON.parse(payload) as Announcement) : undefined;
