// What the CLI's hook and the MCP gateway share with the SDK. It is no entry of the published package.
export { answerHook, hookEvents, slackMs, type ToolEvent } from './claude/answer.ts';
export { countdown } from './time.ts';
export { Transport } from './transport.ts';
