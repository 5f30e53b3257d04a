// The way out of a network that has a proxy.
import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { urlToHttpOptions } from 'node:url';
import type { Env } from '@secondkey/config';
import { userAgent } from './user-agent.ts';

/** An IPv6 address has no brackets. */
export interface Target {
  protocol: string;
  hostname: string;
  port: number;
}

/** A proxy would reach its own loopback, and not ours. */
const alwaysDirect = ['localhost', '127.0.0.0/8', '::1'];

/** No tunnel was opened, so nothing has reached the target. The code is safe to record. */
export class NoTunnel extends Error {
  readonly code: string;
  readonly mayPass: boolean;

  constructor(cause: string | number, mayPass: boolean) {
    super(`proxy_${cause}`);
    this.code = this.message;
    this.mayPass = mayPass;
  }
}

const setting = (env: Env, name: string) => env[name]?.trim() || env[name.toUpperCase()]?.trim() || undefined;

/** The proxy's address as it is written, or nothing for a target that is reached directly. */
export function proxyFor(target: Target, env: Env): string | undefined {
  const proxy = setting(env, target.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  if (!proxy) return undefined;
  const direct = [...alwaysDirect, ...(setting(env, 'no_proxy')?.match(/[^\s,]+/g) ?? [])];
  return direct.some((entry) => exempts(entry.toLowerCase(), target)) ? undefined : proxy;
}

function exempts(entry: string, { hostname, port }: Target): boolean {
  const [, host = entry, onlyPort] =
    /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  if (host === '*') return true;
  if (isIP(hostname)) return isInRange(hostname, host);
  const dotted = (name: string) => `.${name.replace(/^\*?\.|\.$/g, '')}`;
  return dotted(hostname).endsWith(dotted(host));
}

function isInRange(address: string, range: string): boolean {
  const familyOf = (ip: string) => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');
  const [, first = '', written] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const bitsMax = isIP(first) === 6 ? 128 : 32;
  const bits = Number(written ?? bitsMax);
  if (!isIP(first) || bits > bitsMax) return false;
  const list = new BlockList();
  list.addSubnet(first, bits, familyOf(first));
  return list.check(address, familyOf(address));
}

/**
 * Plain HTTP is tunnelled too. A proxy that forwards a request answers in its target's name, and its own 404
 * or sign-in page would pass for the word of a tool or a fact.
 */
export function openTunnel(proxy: string, target: Target, timeoutMs: number): Promise<Socket> {
  const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
  if (!url || !['http:', 'https:'].includes(url.protocol))
    return Promise.reject(new NoTunnel('not_an_http_url', false));
  const { hostname, port } = urlToHttpOptions(new URL(url.origin));
  const authority = `${isIP(target.hostname) === 6 ? `[${target.hostname}]` : target.hostname}:${target.port}`;
  const login = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');

  return new Promise((resolve, reject) => {
    const asking = (url.protocol === 'https:' ? secureRequest : plainRequest)({
      hostname,
      port,
      // Node would take it from the Host header, which names the target.
      servername: hostname && !isIP(hostname) ? hostname : '',
      agent: false,
      method: 'CONNECT',
      path: authority,
      headers: {
        host: authority,
        connection: 'keep-alive',
        'user-agent': userAgent,
        ...(url.username && { 'proxy-authorization': `Basic ${login}` }),
      },
    });
    const timer = setTimeout(() => asking.destroy(new NoTunnel('timeout', true)), timeoutMs);
    asking.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      reject(error instanceof NoTunnel ? error : new NoTunnel(error.code ?? error.name, true));
    });
    asking.on('connect', ({ statusCode = 0 }, socket) => {
      clearTimeout(timer);
      if (statusCode >= 200 && statusCode < 300) return resolve(socket.setNoDelay(true));
      socket.destroy();
      reject(new NoTunnel(statusCode, statusCode === 429 || statusCode >= 500));
    });
    asking.end();
  });
}
