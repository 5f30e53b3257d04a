export { answerHttp, type Cancellations, isListening } from './http.ts';
export { serveOverStdio } from './stdio.ts';
