import type { Action } from '@secondkey/protocol';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { useLocation } from 'wouter';
import { watching } from '../lib/hooks.ts';
import { cache } from './client.ts';
import { announce, useIsListener } from './notifications.ts';
import { refresh, remember } from './queries.ts';
import { useMe } from './session.ts';

const refreshGapMs = 1000;
const reconnectMs = 2000;

/** However many changes come, reads the key's queries again once a second at most, and always after the last. */
function refresher(key: string) {
  let timer: number | undefined;
  let last = 0;

  function run() {
    timer = undefined;
    last = Date.now();
    // An answer that is on its way may be older than the change.
    if (cache.isFetching({ queryKey: [key] }) > 0) request();
    else void refresh(key);
  }
  function request() {
    timer ??= window.setTimeout(run, Math.max(100, last + refreshGapMs - Date.now()));
  }
  return request;
}

const refreshLists = refresher('lists');
const refreshActions = refresher('action');

const onVisibilityChange = watching(document, 'visibilitychange');

/** Keeps what is on screen up to date. Gives false while the connection is lost. */
export function useLiveUpdates(): boolean {
  const [isLive, setLive] = useState(true);
  const me = useMe();
  const [, navigate] = useLocation();
  const onAction = useEffectEvent((action: Action) => announce(action, me, navigate));
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  // Over HTTP/1.1 a browser has six connections for all its tabs, so of the hidden ones only one keeps its own.
  const isListener = useIsListener();
  const isIdle = isHidden && !isListener;

  useEffect(() => {
    if (isIdle) return;
    let source: EventSource;
    let retry: number | undefined;

    function connect() {
      source = new EventSource('/v1/events?with=standing');
      source.addEventListener('open', () => {
        setLive(true);
        refreshLists();
        refreshActions();
      });
      source.addEventListener('action', ({ data }: MessageEvent<string>) => {
        const action = JSON.parse(data) as Action;
        if (cache.getQueryState(['action', action.id])) remember(action);
        onAction(action);
        refreshLists();
      });
      source.addEventListener('standing', () => {
        for (const key of ['me', 'halts']) void refresh(key);
      });
      // The browser's own retry stops for good at a proxy's 502.
      source.addEventListener('error', () => {
        source.close();
        setLive(false);
        void refresh('me');
        retry = window.setTimeout(connect, reconnectMs);
      });
    }

    connect();
    return () => {
      source.close();
      clearTimeout(retry);
    };
  }, [isIdle]);

  // What waits for a person depends on their roles.
  useEffect(() => void refresh('lists'), [me.roles.join()]);

  return isLive;
}
