export { answerHttp } from './http.ts';
export { serveOverStdio } from './stdio.ts';
