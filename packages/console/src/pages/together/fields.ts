// What a value is for, as far as its name tells. A name that tells nothing is taken to say what the call acts on.
import type { Action, JsonObject } from '@secondkey/protocol';
import { canonicalJson } from '../../lib/protocol.ts';
import { leavesOf } from '../../lib/readings.ts';

/** A `tag` differs between two tries of one call, and a `remark` is often the same in calls that have nothing in common. */
type Role = 'tag' | 'id' | 'unit' | 'quantity' | 'remark' | 'subject';

const roles: [Role, RegExp][] = [
  ['tag', / ((idempotency|request|trace|correlation) (id|key|token)|nonce|timestamp)$/],
  [
    'id',
    /( (ids?|uuid|key|no|nr|num|number|ref|reference|sku|iban)|(order|user|customer|account|invoice)id)$/,
  ],
  ['unit', / (currency|currency code|ccy|units?|asset)$/],
  [
    'quantity',
    / (amount|total|sum|price|cost|fee|cents|quantity|qty|count|points)( (in )?(\w{3}|cents|minor))?$/,
  ],
  [
    'remark',
    / (reason|notes?|comment|memo|message|description|status|type|category|priority|language|country)$/,
  ],
];

export function roleOf(path: string): Role {
  const words = ` ${path.replace(/([a-z])([A-Z])/g, '$1 $2')}`
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trimEnd();
  if (words.endsWith(' currency code') || words.endsWith(' currency id')) return 'unit';
  return roles.find(([, pattern]) => pattern.test(words))?.[0] ?? 'subject';
}

export interface Field {
  /** The argument that holds it. */
  argument: string;
  path: string;
  role: Role;
  value: unknown;
  /** The same for `7` and `"7"`, and for `"a-7"` and `"A-7 "`, which a tool may well take for one thing. */
  text: string;
  number: number | undefined;
}

function numberIn(value: unknown, role: Role): number | undefined {
  if (role === 'id' || role === 'tag') return undefined;
  if (typeof value === 'number') return value;
  return role === 'quantity' && typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value)
    ? Number(value)
    : undefined;
}

export function fieldsOf(object: JsonObject): Field[] {
  return Object.entries(object).flatMap(([argument, whole]) =>
    leavesOf({ [argument]: whole }).map(([path, value]) => {
      const role = roleOf(path);
      const text = (typeof value === 'string' ? value : canonicalJson(value)).trim().toLowerCase();
      return { argument, path, role, value, text, number: numberIn(value, role) };
    }),
  );
}

/** The currency or unit of its amounts, which may be known only from its facts. Empty if none is named. */
export function unitOf({ args, facts }: Action): string {
  const units = [...fieldsOf(args), ...fieldsOf(facts)].filter(({ role }) => role === 'unit');
  return [...new Set(units.map(({ text }) => text.toUpperCase()))].join('/');
}

/** Where the agent says that it runs, which decides what a relative path means. */
export function placeOf({ context: { cwd, workspace, links } }: Action): JsonObject | undefined {
  const folder = cwd ?? workspace;
  return folder || links ? { ...(folder && { folder }), ...(links && { links }) } : undefined;
}
