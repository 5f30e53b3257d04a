type Alteration = [path: string, value: unknown];

const jws = /^(eyJ[\w-]+)\.([\w-]+)\.([\w-]+)$/;

/** Every copy of a value with one part changed, nulled or removed, also inside JSON text and JWS payloads. */
export function* alterations(value: unknown, path = ''): Generator<Alteration> {
  if (typeof value === 'string') return yield* ofText(value, path);
  if (typeof value === 'number') return yield [path, value + 1];
  if (typeof value === 'boolean') return yield [path, !value];
  if (value === null) return yield [path, ''];

  for (const [key, part] of Object.entries(value as object)) {
    const at = `${path}/${key}`;
    const put = (next: unknown) =>
      Array.isArray(value) ? value.with(Number(key), next) : { ...(value as object), [key]: next };
    yield [
      `${at} removed`,
      Array.isArray(value) ? value.toSpliced(Number(key), 1) : JSON.parse(JSON.stringify(put(undefined))),
    ];
    if (key === 'body' && part !== null) yield [`${at} nulled`, put(null)];
    for (const [where, next] of alterations(part, at)) yield [where, put(next)];
  }
}

function* ofText(text: string, path: string): Generator<Alteration> {
  const place = Math.max(text.length - 10, 0);
  yield [path, text.slice(0, place) + (text[place] === '1' ? '2' : '1') + text.slice(place + 1)];

  const [, header, payload, signature] = jws.exec(text) ?? [];
  const json = payload ? Buffer.from(payload, 'base64url').toString() : text;
  if (!payload && !text.startsWith('{"')) return;
  for (const [where, next] of alterations(JSON.parse(json), path)) {
    if (where.endsWith(' removed')) continue;
    const changed = JSON.stringify(next);
    yield [where, payload ? `${header}.${Buffer.from(changed).toString('base64url')}.${signature}` : changed];
  }
}
