export { answerHttp } from './http.ts';
export type { GatewayOptions } from './gateway.ts';
export { serveOverStdio } from './stdio.ts';
