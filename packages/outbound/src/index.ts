export { connections, createFetch, type Fetch } from './connections.ts';
export { decompress } from './decompress.ts';
export { NoTunnel } from './proxy.ts';
export { restMsMax, retryAfterMs } from './retry-after.ts';
export { charsetOf, decode, withoutMark } from './text.ts';
export { createTokens, NoToken, type Tokens } from './tokens.ts';
