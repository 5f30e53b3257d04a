/** Every way in which the rules say no, with the HTTP status that it has at the edge. */
export const refusalStatus = {
  invalid_request: 400,
  invalid_json: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_a_person: 403,
  not_a_reviewer: 403,
  conflict_of_interest: 403,
  passkey_required: 403,
  passkey_invalid: 403,
  name_taken: 403,
  chat_not_allowed: 403,
  not_pinned: 403,
  review_overdue: 403,
  not_found: 404,
  already_exists: 409,
  not_pending: 409,
  payload_changed: 409,
  no_open_seat: 409,
  too_late: 409,
  not_unknown: 409,
  not_ended: 409,
  not_undoable: 409,
  not_approved: 409,
  already_claimed: 409,
  wrong_claimant: 409,
  self_lockout: 409,
  principal_changed: 409,
  too_large: 413,
  idempotency_conflict: 422,
  edit_unchanged: 422,
  not_rememberable: 422,
  decide_singly: 422,
  not_an_emergency: 422,
  rate_limited: 429,
  too_many_pending: 429,
  not_judged: 503,
} as const;

/** A returned value, not a fault: the rules ran, and the answer is no. */
export class Refused {
  readonly code: keyof typeof refusalStatus;
  readonly message: string;

  constructor(code: Refused['code'], message: string) {
    this.code = code;
    this.message = message;
  }
}

export const noSuchAction = new Refused('not_found', 'There is no such action.');
