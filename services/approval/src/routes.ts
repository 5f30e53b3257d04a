import cookie from '@fastify/cookie';
import cors from '@fastify/cors';
import swagger from '@fastify/swagger';
import { explainIssues } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Parts } from './parts.ts';
import { createAuth } from './sign-in/auth.ts';
import { actionRoutes } from './actions/actions.routes.ts';
import { admitTo } from './load/admission.ts';
import { agentRunRoutes } from './claims/agent-run.routes.ts';
import type { Api } from './core/api.ts';
import { auditRoutes } from './evidence/audit.routes.ts';
import { serveConsole } from './core/console.routes.ts';
import { decisionRoutes } from './reviews/decisions.routes.ts';
import { emergencyRoutes } from './emergencies/emergencies.routes.ts';
import { erasureRoutes } from './evidence/erasures.routes.ts';
import { eventRoutes } from './events/events.routes.ts';
import { haltRoutes } from './halts/halts.routes.ts';
import { serveHooks } from './relays/hooks.routes.ts';
import { lookRoute } from './actions/look.routes.ts';
import { serveMcp } from './relays/mcp.routes.ts';
import { outlookRoutes } from './reviews/outlook.routes.ts';
import { passkeyRoutes } from './people/passkeys.routes.ts';
import { permissionRoutes } from './actions/permissions.routes.ts';
import { principalRoutes } from './people/principals.routes.ts';
import { proposingRoute } from './actions/proposing.routes.ts';
import { admitAgents } from './relays/relays.ts';
import { rememberedRoutes } from './remembered/remembered.routes.ts';
import { reportRoutes } from './evidence/reports.routes.ts';
import { requestRoutes } from './requests/requests.routes.ts';
import { reviewingRoutes } from './oversight/reviewing.routes.ts';
import { seriesRoutes } from './actions/series.routes.ts';
import { enrolmentRoutes, machineRoutes } from './sign-in/enrolment.routes.ts';
import { serveResourceMetadata } from './sign-in/mcp-sign-in.ts';
import { signInRoutes } from './sign-in/sign-in.routes.ts';
import { trackCallers } from './people/standing.ts';
import { undoRoutes } from './actions/undo.routes.ts';

/** Strangers have no share of the bytes in flight, so they may send only this much. */
const signInBytesMax = 16 * 1024;

const apiRoutes = [
  requestRoutes,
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
  permissionRoutes,
  eventRoutes,
  principalRoutes,
  passkeyRoutes,
  enrolmentRoutes,
  haltRoutes,
  auditRoutes,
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
    for (const routes of [signInRoutes, machineRoutes]) {
      await http.register(
        async (api: Api) => {
          api.addHook('onRoute', (route) => void (route.bodyLimit = signInBytesMax));
          routes(api, parts, auth);
        },
        { prefix: '/auth' },
      );
    }
    // Another origin may send a token that it holds, and never the console's cookie.
    const { corsOrigins } = auth.settings;
    if (corsOrigins.length > 0)
      await http.register(cors, { origin: corsOrigins, methods: ['GET', 'POST', 'PATCH', 'DELETE'] });
    serveResourceMetadata(http, auth);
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
