import type { Service } from '@secondkey/runtime';

/** Any entry about an erased action counts, since a late one has passed through its writer's tables with its body. */
export const erasuresAfter: Service['erasuresAfter'] = async (db, place) => {
  const [found] = await db.query<{ isAny: boolean; end: number }>(
    `SELECT coalesce((SELECT max(seq) + 1 FROM audit.entries), 0) AS "end",
       EXISTS (SELECT FROM audit.entries JOIN audit.erased USING (subject) WHERE seq >= $1) AS "isAny"`,
    [place],
  );
  return found ?? { isAny: false, end: place };
};
