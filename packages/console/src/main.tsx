import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { cache } from './api/client.ts';
import { followLink } from './pages/sign-in/link.ts';
import { App } from './shell/App.tsx';
import './styles/index.css';

await followLink();
// A link pasted over the sign-in page changes only the fragment, which loads nothing.
addEventListener('hashchange', () => location.pathname === '/sign-in' && location.reload());

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
