import {
  dataOf,
  type Emergency,
  type EmergencyEvent,
  isFlagged,
  kinds,
  type Statement,
} from '@secondkey/protocol';

export interface LoggedEmergency {
  seq: number;
  statement: Statement<Emergency & { event: EmergencyEvent }>;
  /** Null once its action has been erased. */
  body: string | null;
}

/** What one action's emergency records, in order, say of its review. Pure. */
export function reviewIn(records: readonly LoggedEmergency[]) {
  const all = records.map(({ statement }) => statement.claims);
  const latest = [...new Map(all.map((emergency) => [emergency.by, emergency])).values()];
  const owed = (['overdue', 'open'] as const).find((wanted) =>
    latest.some(({ status }) => status === wanted),
  );
  const comments = records.flatMap(({ statement, body }) => {
    const comment = body && kinds.emergency.data.safeParse(dataOf(body)).data?.comment;
    return comment ? `${statement.claims.reviews.at(-1)?.id}: ${comment}` : [];
  });
  return {
    status: all.some(isFlagged) ? 'flagged' : (owed ?? (all.length > 0 ? 'acknowledged' : null)),
    flaggers: all.flatMap(({ reviews }) => reviews.flatMap(({ id, flagged }) => (flagged ? id : []))),
    comments: [...new Set(comments)],
  };
}
