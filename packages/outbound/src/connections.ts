import type { Env } from '@secondkey/config';
import type { Tls } from '@secondkey/policy-file';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { openTunnel, proxyFor } from './proxy.ts';
import { userAgent } from './user-agent.ts';

const connectMsMax = 10_000;

/** A tunnel is part of connecting, so no request counts as started before the proxy has agreed to it. */
function connector(env: Env, timeout: number, tls?: Tls): buildConnector.connector {
  const connect = buildConnector({ ...tls, timeout });
  return (options, done) => {
    const { protocol, hostname } = options;
    const isSecure = protocol === 'https:';
    const target = { protocol, hostname, port: Number(options.port) || (isSecure ? 443 : 80) };
    const proxy = proxyFor(target, env);
    if (!proxy) return connect(options, done);
    openTunnel(proxy, target, timeout)
      .then((httpSocket) => (isSecure ? connect({ ...options, httpSocket }, done) : done(null, httpSocket)))
      .catch((error: Error) => done(error, null));
  };
}

/** Takes headers as an object, with names in lowercase. */
class NamedAgent extends Agent {
  override dispatch(request: Agent.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const headers = { 'user-agent': userAgent, ...(request.headers as Record<string, string>) };
    return super.dispatch({ ...request, headers }, handler);
  }
}

/** Gives the pool for a client certificate, so that no request uses a connection that another's has opened. */
export function connections(env: Env, options: Agent.Options): (tls?: Tls) => Agent {
  const pools = new Map<string, Agent>();
  return (tls) => {
    const key = JSON.stringify(tls ?? null);
    const pool =
      pools.get(key) ??
      new NamedAgent({ ...options, connect: connector(env, options.connectTimeout ?? connectMsMax, tls) });
    pools.set(key, pool);
    return pool;
  };
}

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** For a library that makes its own requests, and limits their time itself. */
export function createFetch(env: Env, tls?: Tls): Fetch {
  const dispatcher = new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: connector(env, connectMsMax, tls),
  });
  return (url, init) => {
    const headers = new Headers(init?.headers);
    if (!headers.has('user-agent')) headers.set('user-agent', userAgent);
    return fetch(url, { ...init, headers, dispatcher } as unknown as RequestInit);
  };
}
