import { OctagonPause, WifiOff } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { useLiveUpdates } from '../api/live.ts';
import { useHalts } from '../api/queries.ts';
import { scopeOf } from '../pages/operations/Halts.tsx';
import { Text } from '../ui/Text.tsx';
import { Navigation } from './Navigation.tsx';
import { ObservingStrip } from './ObservingStrip.tsx';

export function Shell({ children }: { children: ReactNode }) {
  const isLive = useLiveUpdates();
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
          {!isLive && (
            <p className="strip" data-tone="neutral">
              <WifiOff /> Reconnecting. This page may be out of date.
            </p>
          )}
          {halts.length > 0 && (
            <p className="strip" data-tone="warn">
              <OctagonPause />
              <Text>{`Halted: ${halts.map(scopeOf).join(', ')}. Approved calls wait.`}</Text>
            </p>
          )}
          <ObservingStrip />
        </div>
        {children}
      </main>
    </div>
  );
}
