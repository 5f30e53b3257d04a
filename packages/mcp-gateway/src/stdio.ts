import { isUtf8 } from 'node:buffer';
import { Transform } from 'node:stream';
import { ProtocolErrorCode, SdkError } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { JsonError, jsonOrUndefined, limits, parseJson } from '@secondkey/protocol';
import { Calls } from './calls.ts';
import { changes } from './changes.ts';
import type { Defaults } from './context.ts';
import { type Connection, createGateway, type GatewayOptions } from './gateway.ts';
import { type Attend, isStop } from './leaving.ts';

/** Above the gate's own limit, so that a call that is merely too large gets the gate's answer. */
const lineBytesMax = 4 * limits.bodyBytesMax;
const lineFeed = 0x0a;
/** After a signal: for a cancellation that is still in the pipe, and then for the gate to hear of it. */
const [drainMs, exitMs] = [100, 3000];

/** Serves either revision on this process's standard input and output, until the input ends. */
export function serveOverStdio(options: GatewayOptions, defaults: Defaults): void {
  const calls = new Calls(options);
  const interrupted = new AbortController();
  // The SDK aborts with a cancellation's reason, or with an error of its own when the connection is lost.
  const attend: Attend = ({ signal }) => ({
    signal: AbortSignal.any([signal, interrupted.signal]),
    wasStopped: () => !signal.aborted || (!(signal.reason instanceof SdkError) && isStop(signal.reason)),
  });

  function createServer() {
    const closed = new AbortController();
    const { signal } = closed;
    let watching: Promise<void> | undefined;
    const onListed: Connection['onListed'] = (known) => {
      watching ??= (async () => {
        for await (const lists of changes({ read: () => calls.tools(signal), known, signal }))
          for (const list of lists)
            await server.notification({ method: `notifications/${list}/list_changed` });
      })().catch(() => closed.abort());
    };
    const server = createGateway(calls, options, { defaults, attend, onListed });
    server.onclose = () => closed.abort();
    return server;
  }

  const input = strictLines((id, message) => {
    void transport.send({ jsonrpc: '2.0', id, error: { code: ProtocolErrorCode.ParseError, message } });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(input), process.stdout);
  const serving = serveStdio(createServer, { transport });

  // When its user presses Ctrl-C, a client sends both signals within a tenth of a second.
  const end = () => {
    setTimeout(() => void serving.close().finally(() => process.stdin.destroy()), drainMs).unref();
    setTimeout(() => process.exit(), exitMs).unref();
  };
  process.on('SIGTERM', end).on('SIGINT', () => {
    interrupted.abort();
    end();
  });
}

type Id = string | number | undefined;

/**
 * Passes on only the lines that `/v1` would take. The MCP SDK reads with `JSON.parse`, which would round a
 * long number or drop a duplicate key, and so propose something that the agent never sent.
 */
function strictLines(refuse: (id: Id, why: string) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(lineFeed, start) + 1 || chunk.length;
        bytes += end - start;
        if (bytes <= lineBytesMax) parts.push(chunk.subarray(start, end));
        start = end;
        if (chunk[end - 1] !== lineFeed) break;

        const line = Buffer.concat(parts);
        const fault = bytes > lineBytesMax ? `The message is over ${lineBytesMax} bytes.` : faultIn(line);
        if (fault) refuse(idIn(line), fault);
        else this.push(line);
        parts = [];
        bytes = 0;
      }
      done();
    },
  });
}

function faultIn(line: Buffer): string | undefined {
  if (!isUtf8(line)) return 'The message is not UTF-8. Send it as UTF-8.';
  const text = line.toString();
  try {
    if (text.trim()) parseJson(text);
  } catch (error) {
    if (error instanceof JsonError) return error.message;
    throw error;
  }
}

function idIn(line: Buffer): Id {
  const { id } = Object(jsonOrUndefined(line.toString())) as { id?: unknown };
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}
