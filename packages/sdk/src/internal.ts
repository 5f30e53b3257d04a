// What the CLI's hook, the gate's own and the MCP gateway share with the SDK. It is no entry of the published package.
export { answerHook, slackMs } from './hooks/answer.ts';
export { defaultStateDir, folderStore } from './hooks/folder-store.ts';
export { asksToLeave, guarded, type Probe } from './hooks/guard.ts';
export { lookAt, noteMade } from './hooks/look/index.ts';
export { memoryStore, Notes, type TextStore } from './hooks/notes.ts';
export { targetsIn } from './hooks/targets.ts';
export { hasNews } from './outcome.ts';
export { plainFetch } from './plain-fetch.ts';
export { countdown } from './time.ts';
export { Transport } from './transport.ts';
