import type { Action } from '@secondkey/protocol';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { useLocation } from 'wouter';
import { watching } from '../lib/hooks.ts';
import { cache } from './client.ts';
import { lookEveryMs, noteChange, readDue } from './freshness.ts';
import { announce, useIsListener } from './notifications.ts';
import { remember } from './queries.ts';
import { useMe } from './session.ts';

const reconnectMs = 2000;

const onVisibilityChange = watching(document, 'visibilitychange');

/** Keeps what is on screen up to date, and says why if it may not be. */
export function useLiveUpdates(): 'live' | 'disconnected' | 'behind' {
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  // Over HTTP/1.1 a browser has six connections for all its tabs, so of the hidden ones only one keeps its own.
  const isListener = useIsListener();
  const isWanted = !isHidden || isListener;
  const isConnected = useEvents(isWanted);
  const [isBehind, setBehind] = useState(false);

  useEffect(() => {
    if (!isWanted) return;
    // Nothing was heard while the tab was hidden, or kept by the browser for Back.
    noteChange();
    const timer = setInterval(() => setBehind(readDue()), lookEveryMs);
    return () => clearInterval(timer);
  }, [isWanted]);

  if (!isConnected) return 'disconnected';
  return isBehind ? 'behind' : 'live';
}

function useEvents(isWanted: boolean): boolean {
  const [isConnected, setConnected] = useState(true);
  const me = useMe();
  const [, navigate] = useLocation();
  const onAction = useEffectEvent((action: Action) => announce(action, me, navigate));

  useEffect(() => {
    if (!isWanted) return;
    let source: EventSource;
    let retry: number | undefined;

    function connect() {
      source = new EventSource('/v1/events?with=standing');
      source.addEventListener('open', () => {
        setConnected(true);
        noteChange();
      });
      source.addEventListener('standing', noteChange);
      source.addEventListener('action', ({ data }: MessageEvent<string>) => {
        const action = JSON.parse(data) as Action;
        if (cache.getQueryState(['action', action.id])) remember(action);
        onAction(action);
      });
      // The browser's own retry stops for good at a proxy's 502.
      source.addEventListener('error', () => {
        source.close();
        setConnected(false);
        // The session may have ended.
        noteChange();
        retry = window.setTimeout(connect, reconnectMs);
      });
    }

    connect();
    return () => {
      source.close();
      clearTimeout(retry);
    };
  }, [isWanted]);

  return isConnected;
}
