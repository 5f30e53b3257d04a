export { connections } from './connections.ts';
export { decompress } from './decompress.ts';
export { createTokens, NoToken } from './tokens.ts';
