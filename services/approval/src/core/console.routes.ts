import { fileURLToPath } from 'node:url';
import serveStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Auth } from '../sign-in/auth.ts';

// This file is bundled into dist/chunks, beside the built console.
const built = (path: string) => fileURLToPath(new URL(`../console/${path}`, import.meta.url));

const pages = [
  '/',
  '/sign-in',
  '/actions/:id',
  '/together',
  '/history',
  '/run',
  '/spot-checks',
  '/remembered',
  '/operations',
  '/operations/*',
  '/account',
  '/login',
];

const headers = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  // Not `no-referrer`, under which a browser sends `Origin: null` with the console's own requests.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const sendPage = (reply: FastifyReply) =>
  reply.header('cache-control', 'no-cache').sendFile('index.html', built(''), { cacheControl: false });

export async function serveConsole(http: FastifyInstance, { origin, settings }: Auth): Promise<void> {
  http.addHook('onRequest', async (_request, reply) => void reply.headers(headers));
  await http.register(serveStatic, {
    root: built('assets'),
    prefix: '/assets/',
    immutable: true,
    maxAge: '1y',
  });

  // A person who mistypes an address gets the console's own page, and a program the API's problem.
  http.get('/*', { schema: { hide: true } }, async (request, reply) =>
    request.headers.accept?.includes('text/html') ? sendPage(reply.status(404)) : reply.callNotFound(),
  );

  for (const page of pages) {
    http.get(page, { schema: { hide: true } }, async (request, reply) => {
      if (!settings.publicUrl && request.host === new URL(origin()).host.replace('localhost', '127.0.0.1')) {
        return reply.redirect(origin() + request.url);
      }
      return sendPage(reply);
    });
  }
}
