import { z } from 'zod';
import { jsonOrUndefined } from './json.ts';
import { PublicKey, type SigningKey, verifySignature } from './keys.ts';

/** `typ` keeps what a key signs for one purpose from being taken for another. */
type Purpose = 'secondkey-statement' | 'secondkey-question' | 'secondkey-proof';

const Header = z.strictObject({ alg: z.literal('EdDSA'), typ: z.string(), kid: PublicKey });

// The last character of a 64-byte signature has four spare bits, which must be zero: one spelling only.
const compact = /^[\w-]+\.[\w-]+\.[\w-]{85}[AQgw]$/;
export const signatureLength = 86;

const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');
const decode = (part: string) => jsonOrUndefined(Buffer.from(part, 'base64url').toString());

export function signJws(key: SigningKey, typ: Purpose, payload: unknown): string {
  const signed = `${encode({ alg: 'EdDSA', typ, kid: key.publicKey })}.${encode(payload)}`;
  return `${signed}.${key.sign(Buffer.from(signed)).toString('base64url')}`;
}

export interface DecodedJws {
  key: string;
  /** Says nothing until `isSignedByOneOf` holds. */
  payload: unknown;
  isSignedByOneOf(keys: readonly string[]): boolean;
}

/** A deployment has a handful of headers, one for each key and purpose. */
const headers = new Map<string, z.infer<typeof Header> | undefined>();
const headersMax = 128;
const headerLengthMax = 256;

function readHeader(jws: string) {
  const text = jws.slice(0, Math.min(jws.indexOf('.'), headerLengthMax));
  const known = headers.get(text);
  if (known || !/^[\w-]+$/.test(text)) return known;
  const header = Header.safeParse(decode(text)).data;
  if (headers.size === headersMax) headers.clear();
  // Copied, as a slice would keep the whole JWS in memory.
  headers.set(structuredClone(text), header);
  return header;
}

/** The key that a JWS says it is signed with. */
export const keyNamedBy = (jws: string) => readHeader(jws)?.kid;

export function decodeJws(jws: string, typ: Purpose): DecodedJws | undefined {
  const header = readHeader(jws);
  const [start, end] = [jws.indexOf('.'), jws.length - signatureLength - 1];
  if (header?.typ !== typ || start > headerLengthMax || !compact.test(jws)) return undefined;
  let holds: boolean | undefined;
  return {
    key: header.kid,
    payload: decode(jws.slice(start + 1, end)),
    isSignedByOneOf: (keys) =>
      keys.includes(header.kid) &&
      (holds ??= verifySignature(
        header.kid,
        Buffer.from(jws.slice(0, end), 'latin1'),
        Buffer.from(jws.slice(end + 1), 'base64url'),
      )),
  };
}
