import swagger from '@fastify/swagger';
import { explainIssues } from '@secondkey/protocol';
import { Problem } from '@secondkey/runtime';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import type { Gate } from '../gate.ts';
import { actionRoutes } from './actions.ts';
import { agentRunRoutes } from './agent-run.ts';
import type { Api } from './api.ts';
import { auditRoutes } from './audit.ts';
import { createAuthenticate } from './auth.ts';
import { decisionRoutes } from './decisions.ts';
import { eventRoutes } from './events.ts';
import { haltRoutes } from './halts.ts';
import { principalRoutes } from './principals.ts';

export function serveApi(gate: Gate): void {
  gate.context.http.register(async (http) => {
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

    await http.register(
      async (api: Api) => {
        const authenticate = createAuthenticate(gate);
        api.decorateRequest('caller');
        api.addHook('onRequest', async (request, reply) => {
          reply.header('cache-control', 'no-store');
          request.caller = await authenticate(request);
        });
        for (const routes of [
          actionRoutes,
          decisionRoutes,
          agentRunRoutes,
          principalRoutes,
          haltRoutes,
          auditRoutes,
        ]) {
          routes(api, gate);
        }
        eventRoutes(api, gate, authenticate);
      },
      { prefix: '/v1' },
    );
  });
}
