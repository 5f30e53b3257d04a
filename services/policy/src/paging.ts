// How well-known APIs say that an answer is one page of several. Each function names the sign that it found. Pure.
import { isJsonObject, type JsonObject } from '@secondkey/protocol';

type Headers = Record<string, string | string[] | undefined>;

// Names are matched in any case, with or without underscores.
const named = (names: string) => new RegExp(`^(${names.replaceAll(' ', '_?')})$`, 'i');
const names = {
  /** Holds what is said of the list beside it. */
  holder: named('meta|response metadata|pagination|paging|page|page info'),
  more: named(
    'has (more|next|next page)|is truncated|(@odata\\.)?next link|next (token|cursor|records url|page( (token|url|uri))?)',
  ),
  count: named('total (elements|results)'),
  // An order has a `total` and a book has pages, so these two count only beside a `position`.
  total: named('total( (count|items|records|entries))?'),
  pages: named('total pages|last page|page count'),
  position: named('(current |per )?page|page (number|size)|offset|start (at|index)'),
};

export function moreInHeaders(status: number, headers: Headers): string | undefined {
  // PostgREST gives a range with every list, and the total only if it is asked to.
  const [, first, last, total] = /(\d+)-(\d+)\/(\d+)/.exec(String(headers['content-range'])) ?? [];
  if (total && Number(last) - Number(first) + 1 < Number(total)) return 'Content-Range';
  if (status === 206 && !total) return 'status 206';
  const parameters = String(headers.link).matchAll(/<[^<>]*>|;\s*([\w*-]+)\s*=\s*("[^"]*"|[^\s,;]*)/g);
  for (const [, name = '', value = ''] of parameters)
    if (name.toLowerCase() === 'rel' && /(^|["'\s])next($|["'\s])/i.test(value)) return 'Link: rel=next';
  return headers['x-next-page'] ? 'X-Next-Page' : undefined;
}

/** Looks at the answer's own list, and not at those of its parts. */
export function moreInBody(json: unknown, headers: Headers = {}): string | undefined {
  if (Array.isArray(json))
    return Number(headers['x-total-count']) > json.length ? 'X-Total-Count' : undefined;
  if (!isJsonObject(json)) return undefined;
  // HAL keeps its lists in `_embedded`.
  const { _embedded: embedded, _links: halLinks } = json;
  const lists = [json, isJsonObject(embedded) ? embedded : {}].flatMap(Object.values).filter(Array.isArray);
  if (lists.length === 0) return undefined;
  // `next` alone could be anything, so it counts only in the pages of Django REST framework, JSON:API and HAL.
  if (Array.isArray(json.results) && json.next) return 'next';
  if (Array.isArray(json.data) && isJsonObject(json.links) && json.links.next) return 'links.next';
  if (embedded && isJsonObject(halLinks) && halLinks.next) return '_links.next';
  // A slice of Spring Data has no total.
  if (Array.isArray(json.content) && json.last === false) return 'last';
  return moreThan(
    lists.reduce((sum, list) => sum + list.length, 0),
    json,
  );
}

/** Looks at every list, however deep, as GraphQL's connections and Stripe's nested lists are. */
export function moreWithin(json: unknown): string | undefined {
  if (typeof json !== 'object' || json === null) return undefined;
  for (const inner of Object.values(json)) {
    const sign = moreInBody(inner) ?? moreWithin(inner);
    if (sign) return sign;
  }
  return undefined;
}

function moreThan(length: number, fields: JsonObject, depth = 0): string | undefined {
  const isPlaced = Object.keys(fields).some((name) => names.position.test(name));
  for (const [name, value] of Object.entries(fields)) {
    if (value && (names.more.test(name) || (depth > 0 && name === 'next'))) return name;
    if (typeof value === 'number' || typeof value === 'string') {
      if (Number(value) > length && (names.count.test(name) || (isPlaced && names.total.test(name))))
        return name;
      if (Number(value) > 1 && isPlaced && names.pages.test(name)) return name;
    }
    const inner =
      depth < 2 && isJsonObject(value) && names.holder.test(name) && moreThan(length, value, depth + 1);
    if (inner) return `${name}.${inner}`;
  }
  return undefined;
}
