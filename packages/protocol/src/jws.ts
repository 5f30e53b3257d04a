import { z } from 'zod';
import { PublicKey, type SigningKey, verifySignature } from './keys.ts';

/** `typ` keeps what a key signs for one purpose from being taken for another. */
type Purpose = 'secondkey-statement' | 'secondkey-question' | 'secondkey-proof';

const Header = z.strictObject({ alg: z.literal('EdDSA'), typ: z.string(), kid: PublicKey });

// The last character of a 64-byte signature has four spare bits, which must be zero: one spelling only.
const compact = /^([\w-]+)\.([\w-]+)\.([\w-]{85}[AQgw])$/;

const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');

function decode(part: string): unknown {
  try {
    return JSON.parse(Buffer.from(part, 'base64url').toString());
  } catch {
    return undefined;
  }
}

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

export function decodeJws(jws: string, typ: Purpose): DecodedJws | undefined {
  const [, header = '', payload = '', signature = ''] = compact.exec(jws) ?? [];
  const parsed = Header.safeParse(decode(header)).data;
  if (parsed?.typ !== typ) return undefined;
  return {
    key: parsed.kid,
    payload: decode(payload),
    isSignedByOneOf: (keys) =>
      keys.includes(parsed.kid) &&
      verifySignature(parsed.kid, Buffer.from(`${header}.${payload}`), Buffer.from(signature, 'base64url')),
  };
}
