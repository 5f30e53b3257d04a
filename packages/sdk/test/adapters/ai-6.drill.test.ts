import { adapters } from './suite.ts';
import { aiTraps } from './traps.ts';

adapters([
  {
    title: 'Vercel AI 6',
    name: 'ai',
    section: 'Vercel AI',
    traps: (driver) => aiTraps(driver, 6),
    alias: { ai: 'ai-6' },
  },
]);
