interface Order {
  paidCents: number;
  refundedCents: number;
}

export interface Answer {
  status: number;
  body: object;
}

/** All that the shop knows. Money is whole cents here, and dollars only on the wire. */
export interface Books {
  orders: Record<string, Order>;
  /** Every request to change something, whether or not it did. */
  calls: { path: string; key: string | null }[];
  /** What was really done. */
  refunds: { id: string; orderId: string; cents: number; key: string | null }[];
  emails: { id: string; to: string; subject: string; body: string }[];
  /** The first answer to each Idempotency-Key, and the request that got it. */
  answered: { key: string; request: string; answer: Answer }[];
}

const paidCentsByOrder = {
  'A-1001': 12_900,
  'A-1002': 24_000,
  'A-1003': 95_000,
  'A-1004': 7550,
  'A-1005': 89_999,
  'A-1006': 15_000,
  'A-1007': 1999,
  'A-1008': 500_000,
};

export const orderIds = Object.keys(paidCentsByOrder);

export function newBooks(): Books {
  const orders = Object.entries(paidCentsByOrder).map(([id, paidCents]) => [
    id,
    { paidCents, refundedCents: 0 },
  ]);
  return { orders: Object.fromEntries(orders), calls: [], refunds: [], emails: [], answered: [] };
}

export const refuse = (status: number, error: string): Answer => ({ status, body: { error } });

const findOrder = ({ orders }: Books, id: string) => (Object.hasOwn(orders, id) ? orders[id] : undefined);

/** Undefined for anything but a positive amount in whole cents. */
function toCents(dollars: unknown): number | undefined {
  if (typeof dollars !== 'number') return undefined;
  const cents = Math.round(dollars * 100);
  return cents > 0 && Number.isSafeInteger(cents) && cents / 100 === dollars ? cents : undefined;
}

export function getOrder(books: Books, id: string): Answer {
  const order = findOrder(books, id);
  if (!order) return refuse(404, 'no such order');
  return { status: 200, body: { id, paid: order.paidCents / 100, refunded: order.refundedCents / 100 } };
}

export function refund(
  books: Books,
  { orderId, amount }: Record<string, unknown>,
  key: string | null,
): Answer {
  const cents = toCents(amount);
  if (typeof orderId !== 'string' || !cents) return refuse(400, 'send orderId, and an amount in whole cents');

  const request = JSON.stringify([orderId, cents]);
  const earlier = books.answered.find((answered) => answered.key === key);
  if (earlier) {
    return earlier.request === request ? earlier.answer : refuse(422, 'that key was used for another refund');
  }

  const order = findOrder(books, orderId);
  if (!order) return refuse(404, 'no such order');
  if (cents > order.paidCents - order.refundedCents) return refuse(409, 'more than is left to refund');

  const id = `refund-${books.refunds.length + 1}`;
  const answer = { status: 201, body: { id, orderId, amount } };
  order.refundedCents += cents;
  books.refunds.push({ id, orderId, cents, key });
  if (key !== null) books.answered.push({ key, request, answer });
  return answer;
}

/** Knows nothing of Idempotency-Key: a second call sends a second email. */
export function sendEmail(books: Books, { to, subject, body }: Record<string, unknown>): Answer {
  if (typeof to !== 'string' || typeof subject !== 'string' || typeof body !== 'string') {
    return refuse(400, 'send to, subject and body');
  }
  const id = `email-${books.emails.length + 1}`;
  books.emails.push({ id, to, subject, body });
  return { status: 201, body: { id } };
}
