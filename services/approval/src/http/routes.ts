import cookie from '@fastify/cookie';
import cors from '@fastify/cors';
import swagger from '@fastify/swagger';
import { explainIssues } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Parts } from '../parts.ts';
import { createAuth } from '../sign-in/auth.ts';
import { actionRoutes } from './actions.ts';
import { admitTo } from './admission.ts';
import { agentRunRoutes } from './agent-run.ts';
import type { Api } from './api.ts';
import { auditRoutes } from './audit.ts';
import { serveConsole } from './console.ts';
import { decisionRoutes } from './decisions.ts';
import { emergencyRoutes } from './emergencies.ts';
import { erasureRoutes } from './erasures.ts';
import { eventRoutes } from './events.ts';
import { haltRoutes } from './halts.ts';
import { serveHooks } from './hooks.ts';
import { lookRoute } from './look.ts';
import { serveMcp } from './mcp.ts';
import { outlookRoutes } from './outlook.ts';
import { passkeyRoutes } from './passkeys.ts';
import { principalRoutes } from './principals.ts';
import { proofRoutes } from './proofs.ts';
import { proposingRoute } from './proposing.ts';
import { admitAgents } from './relays.ts';
import { rememberedRoutes } from './remembered.ts';
import { reportRoutes } from './reports.ts';
import { reviewingRoutes } from './reviewing.ts';
import { seriesRoutes } from './series.ts';
import { signInRoutes } from './sign-in.ts';
import { trackCallers } from './standing.ts';
import { undoRoutes } from './undo.ts';

/** Strangers have no share of the bytes in flight, so they may send only this much. */
const signInBytesMax = 16 * 1024;

const apiRoutes = [
  proposingRoute,
  actionRoutes,
  lookRoute,
  seriesRoutes,
  decisionRoutes,
  emergencyRoutes,
  rememberedRoutes,
  undoRoutes,
  agentRunRoutes,
  reviewingRoutes,
  outlookRoutes,
  eventRoutes,
  principalRoutes,
  passkeyRoutes,
  haltRoutes,
  auditRoutes,
  proofRoutes,
  reportRoutes,
  erasureRoutes,
];

export async function serveApi(parts: Parts): Promise<void> {
  const auth = await createAuth(parts);
  parts.context.http.register(async (http) => {
    http.setValidatorCompiler<z.ZodType>(({ schema }) => (input) => {
      const parsed = schema.safeParse(input);
      return parsed.success
        ? { value: parsed.data }
        : { error: new Problem(400, 'invalid_request', explainIssues(parsed.error)) };
    });
    // Response schemas are for the types and the OpenAPI document. What is sent has been checked already.
    http.setSerializerCompiler(() => (body) => JSON.stringify(body));

    await http.register(swagger, {
      transform: jsonSchemaTransform,
      openapi: {
        openapi: '3.1.0',
        info: { title: 'Secondkey', version: '1', description: 'A human-approval gate for AI agents.' },
        components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
        security: [{ token: [] }],
      },
    });
    http.get('/openapi.json', { schema: { hide: true } }, async () => http.swagger());

    await http.register(cookie);
    await http.register(async (scope) => serveConsole(scope, auth));
    await http.register(
      async (api: Api) => {
        api.addHook('onRoute', (route) => void (route.bodyLimit = signInBytesMax));
        signInRoutes(api, parts, auth);
      },
      { prefix: '/auth' },
    );
    // Another origin may send a token that it holds, and never the console's cookie.
    const { corsOrigins } = auth.settings;
    if (corsOrigins.length > 0)
      await http.register(cors, { origin: corsOrigins, methods: ['GET', 'POST', 'PATCH', 'DELETE'] });
    await http.register(async (scope: Api) => {
      admitAgents(scope, parts, auth);
      serveMcp(scope, parts);
      serveHooks(scope, parts, auth);
    });

    await http.register(
      async (api: Api) => {
        const identify = trackCallers(api, parts, auth);
        const admit = admitTo(api, parts.capacity, 'http_bytes');
        api.addHook('onRequest', async (request, reply) => {
          reply.header('cache-control', 'no-store');
          await identify(request);
          await admit(request.caller, request, reply);
        });
        for (const routes of apiRoutes) routes(api, parts, auth);
      },
      { prefix: '/v1' },
    );
  });
}
