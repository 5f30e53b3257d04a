import { type Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const farewellMs = 2000;

/** A process can keep anything. Over HTTP, a server can tell its clients apart only by a session id. */
export const isStateful = ({ transport }: Client) =>
  !(transport instanceof StreamableHTTPClientTransport) || transport.sessionId !== undefined;

/** Ends the session on the server too, which would otherwise keep it. */
export async function disconnect(client: Client): Promise<void> {
  const { transport } = client;
  if (transport instanceof StreamableHTTPClientTransport) {
    // Closing aborts a request that gets no answer.
    const timer = setTimeout(() => void transport.close(), farewellMs);
    await transport.terminateSession().catch(() => {});
    clearTimeout(timer);
  }
  await client.close();
}
