import { randomBytes } from 'node:crypto';

/** A name that no other test uses, valid for a tenant, an order, a topic, a bucket and a database. */
export function unique(prefix: string): string {
  return `${prefix}${randomBytes(6).toString('hex')}`;
}

export const byText = (one: string, other: string) => one.localeCompare(other);
