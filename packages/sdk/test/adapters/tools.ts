import { Secondkey } from 'secondkey/sdk';
import { z } from 'zod';

const orderId = z.string();

// `overwrite` is the kind of transform that all three frameworks take.
export const schemas = {
  look: z.object({ orderId }),
  pay: z.object({ orderId, amount: z.number().max(450), currency: z.string().default('USD') }),
  pay_cents: z.object({ orderId, amount: z.number().overwrite((dollars) => dollars * 100) }),
  pay_on: z.object({ orderId, day: z.string().overwrite((day) => new Date(day)) }),
  pay_soon: z.object({ orderId }),
  pay_and_crash: z.object({ orderId }),
};

export const clientOf = ({ url, token, retryForMs }) => new Secondkey({ url, token, retryForMs });

/** Every tool's body. It writes to the shop, which counts effects whichever process has them. */
export const bodyOf =
  ({ shop }, name, approvalId) =>
  async (args) => {
    const headers = { 'idempotency-key': approvalId() };
    await fetch(`${shop}/notes`, { method: 'POST', headers, body: JSON.stringify(args) });
    if (name === 'pay_and_crash') throw new Error('the line went dead');
    return `receipt for ${args.orderId}`;
  };
