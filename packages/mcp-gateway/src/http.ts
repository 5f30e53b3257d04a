import { createMcpHandler } from '@modelcontextprotocol/server';
import { gatewayFor, type GatewayOptions } from './gateway.ts';

/** Answers one streamable HTTP request of either revision. Its sender has been authenticated, and its body parsed. */
export function answerHttp(
  options: GatewayOptions,
  request: Request,
  parsedBody: unknown,
): Promise<Response> {
  // Nothing is ever announced, so a subscription would only hold a connection open.
  const handler = createMcpHandler(gatewayFor(options), { maxSubscriptions: 0 });
  return handler.fetch(request, { parsedBody });
}
