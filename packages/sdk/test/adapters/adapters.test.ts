import { adapters } from './suite.ts';
import { aiTraps, langChainTraps, openAiTraps } from './traps.ts';

adapters([
  { title: 'OpenAI Agents', name: 'openai-agents', section: 'OpenAI Agents', traps: openAiTraps },
  { title: 'LangChain', name: 'langchain', section: 'LangChain', traps: langChainTraps },
  { title: 'Vercel AI 7', name: 'ai', section: 'Vercel AI', traps: (driver) => aiTraps(driver, 7) },
]);
