import { OctagonPause, WifiOff } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { useLiveUpdates } from '../api/live.ts';
import { useHalts } from '../api/queries.ts';
import { scopeOf } from '../pages/operations/Halts.tsx';
import { Text } from '../ui/Text.tsx';
import { Changes } from './Changes.tsx';
import { Navigation } from './Navigation.tsx';
import { ObservingStrip } from './ObservingStrip.tsx';

export function Shell({ children }: { children: ReactNode }) {
  const liveness = useLiveUpdates();
  const { data: halts = [] } = useHalts();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(path);

  useEffect(() => {
    if (shownPath.current === path) return;
    shownPath.current = path;
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className="shell">
      <a className="skip button primary" href="#main">
        Skip to content
      </a>
      <Navigation />
      <main id="main" ref={main} tabIndex={-1}>
        <div role="status">
          {liveness === 'disconnected' && (
            <p className="strip" data-tone="neutral">
              <WifiOff /> Reconnecting. This page may be out of date.
            </p>
          )}
          {liveness === 'behind' && (
            <p className="strip" data-tone="neutral">
              <WifiOff /> Part of this page cannot be read just now, and may be missing or out of date.
            </p>
          )}
          {halts.map((halt) => (
            <p key={halt.id} className="strip" data-tone="warn">
              <OctagonPause />
              <span>
                <Text>{`Halted: ${scopeOf(halt)}. Approved calls wait.`}</Text>{' '}
                <Text>{`${halt.by} gave the reason: ${halt.reason}`}</Text>
              </span>
            </p>
          ))}
          <ObservingStrip />
        </div>
        <Changes />
        {children}
      </main>
    </div>
  );
}
