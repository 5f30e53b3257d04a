import { Secondkey } from 'secondkey/sdk';
import { z } from 'zod';

const orderId = z.string();

// `overwrite` is the kind of transform that all three frameworks take.
export const schemas = {
  look: z.object({ orderId }),
  pay: z.object({ orderId, amount: z.number().max(450), currency: z.string().default('USD') }),
  pay_back: z.object({ orderId }),
  pay_cents: z.object({ orderId, amount: z.number().overwrite((dollars) => dollars * 100) }),
  pay_on: z.object({
    orderId,
    day: z.iso.date().overwrite((day) => new Date(day)),
    cents: z.string().overwrite(BigInt),
    tags: z.array(z.string()).overwrite((tags) => new Set(tags)),
    page: z.string().overwrite((page) => new URL(page)),
    currency: z.string().default('USD'),
  }),
  pay_once: z.object({ orderId, reference: z.string().default(() => crypto.randomUUID()) }),
  pay_matching: z.object({ orderId, pattern: z.string().overwrite(RegExp) }),
  photograph: z.object({ orderId }),
  fetch_picture: z.object({ orderId }),
  fetch_report: z.object({ orderId }),
  pay_soon: z.object({ orderId }),
  pay_and_crash: z.object({ orderId }),
};

export const clientOf = ({ url, token, retryForMs }) => new Secondkey({ url, token, retryForMs });

function withTypes(key, value) {
  const own = this[key];
  const isRich = typeof own === 'bigint' || [Date, Set, URL].some((type) => own instanceof type);
  return isRich ? `${own.constructor.name} ${own instanceof Set ? [...own].join() : value}` : value;
}

/** Every tool's body. It writes to the shop, which counts effects whichever process has them. */
export const bodyOf =
  ({ shop, output }, name, approvalId) =>
  async (args) => {
    const headers = { 'idempotency-key': approvalId() };
    await fetch(`${shop}/notes`, { method: 'POST', headers, body: JSON.stringify(args, withTypes) });
    if (name === 'pay_and_crash') throw new Error('the line went dead');
    return output ?? `receipt for ${args.orderId}`;
  };
