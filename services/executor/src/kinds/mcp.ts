import {
  Client,
  ProtocolError,
  SdkError,
  SdkHttpError,
  type Tool as McpTool,
} from '@modelcontextprotocol/client';
import type { Env } from '@secondkey/config';
import { createTokens, NoToken } from '@secondkey/outbound';
import { type McpRun, pin, pinMaterial, type Server, type Tool } from '@secondkey/policy-file';
import { canonicalJson, type JsonObject, limits, resultBytesMax } from '@secondkey/protocol';
import { faultLogger } from '@secondkey/runtime';
import { approvalKey } from '../mcp/access.ts';
import { connect, type Listed, listOn } from '../mcp/connection.ts';
import { fit, type McpResult, noticeBlock, textBlock } from '../mcp/fit.ts';
import { sessionKey } from '../mcp/homes.ts';
import { readMaterial } from '../mcp/materials.ts';
import { Pool, type Use } from '../mcp/pool.ts';
import { disconnect, isStateful } from '../mcp/session.ts';
import { type Exchange, unsent } from '../rules.ts';
import type { Host, Kind, Send } from './kind.ts';

const idleMs = 4 * 60 * 60 * 1000;
/** For each server, in each copy. Over stdio, a session is a process. */
const sessionsMax = { stdio: 32, http: 256 };

const newSession = noticeBlock(
  'This call ran in a new session of its server, as the earlier one was closed or lost. Whatever earlier calls ' +
    'kept only in that session, such as a basket, a login or a selection, was not there. If this call relied on it, ' +
    'check what it did, and set that up again.',
);

/** Gives each agent a session of its own with each server. */
export function mcpKind(env: Env, { homes, log }: Host): Kind<McpRun> {
  const tokens = createTokens(env);
  const pools = new Map<string, Pool<Client>>();
  /** The hashes of the servers that keep no sessions, whose calls any copy can make. */
  const stateless = new Set<string>();
  /** Sessions whose last listing failed. One fault may be the network's, and must not cost the agent its state. */
  const doubted = new WeakSet<Client>();
  const onFull = faultLogger(log, 'a call waits for a session of an MCP server');
  const onHomeFault = faultLogger(log, 'could not record the sessions of MCP servers');

  const renewal = setInterval(() => {
    const keys = [...pools.values()].flatMap((pool) => pool.keys);
    if (keys.length > 0) homes.renew(keys).catch(onHomeFault);
  }, homes.renewEveryMs).unref();

  const takeHome = async (server: Server, key: string) =>
    stateless.has(server.hash) ? { seen: null } : homes.take(key);

  function use(server: Server, key: string): Use<Client> | undefined {
    const pool = pools.get(server.name) ?? new Pool(disconnect);
    pools.set(server.name, pool);
    const countMax = 'url' in server.locate(env) ? sessionsMax.http : sessionsMax.stdio;
    const session = pool.use(key, server.hash, { countMax, idleMs }, () => connect(server, env, tokens));
    if (!session) onFull(new Error(`all ${countMax} sessions of ${server.name} are in use`));
    return session;
  }

  /** The session's client, if the tool's definition is still the pinned one. */
  async function ready(session: Use<Client>, run: McpRun): Promise<Client | Exchange | 'changed'> {
    const client = await session.link.catch(
      (error: unknown) => lockedOut(error, run) ?? unsent('unreachable'),
    );
    if (!(client instanceof Client)) return client;
    try {
      const listed = await listOn(client, run.server, run.definition.material?.as);
      doubted.delete(client);
      return isPinned(listed, run) ? client : 'changed';
    } catch (error) {
      // A want of a token says nothing against the session.
      const refusal = lockedOut(error, run);
      if (refusal) return refusal;
      const isGone = !client.transport || (error instanceof SdkHttpError && error.status === 404);
      if (isGone || doubted.has(client)) session.retire();
      doubted.add(client);
      return unsent('unreachable');
    }
  }

  return {
    async homeElsewhere({ server }, payload) {
      const key = sessionKey(server, payload);
      return (await takeHome(server, key)) ? undefined : key;
    },

    async prepare(run, tool, payload) {
      const { server } = run;
      const key = sessionKey(server, payload);
      const home = await takeHome(server, key);
      const session = home && use(server, key);
      if (!session) return { ...unsent(home ? 'sessions_all_in_use' : 'session_elsewhere'), mayPass: true };
      const client = await ready(session, run);
      if (!(client instanceof Client)) {
        session.release();
        return client;
      }
      if (isStateful(client)) stateless.delete(server.hash);
      else stateless.add(server.hash);
      // A check's answer may never reach the model, and a notice in it could pass for a finding, or for a resource.
      const takesNotice = !payload.id.startsWith('chk_') && !run.definition.material;
      const isUnseen = isStateful(client) && home.seen !== session.id && takesNotice;
      const send = sender(client, run, tool, isUnseen && home.seen ? [newSession] : []);

      // A call that is prepared may never be sent. By then its grant is over.
      const unused = setTimeout(session.release, limits.grantMs + limits.clockSkewMsMax).unref();
      return async (...call) => {
        clearTimeout(unused);
        const exchange = await send(...call).finally(session.release);
        // Without an answer, a notice is still owed.
        const isSeen = isUnseen && exchange.sent && (!home.seen || exchange.said !== undefined);
        if (isSeen) await homes.see(key, session.id).catch(onHomeFault);
        return exchange;
      };
    },

    async close() {
      clearInterval(renewal);
      await Promise.all([...pools.values()].map((pool) => pool.close()));
    },
  };
}

const isTokenRefused = (error: unknown, { server }: McpRun) =>
  server.takesToken && error instanceof SdkHttpError && error.status === 401;

/** Why a call cannot leave, if it is for want of a token that the server takes. */
function lockedOut(error: unknown, run: McpRun): Exchange | undefined {
  if (error instanceof NoToken) return { ...unsent(error.message), mayPass: error.mayPass };
  return isTokenRefused(error, run) ? unsent('token_refused') : undefined;
}

function isPinned(listed: Listed[], { definition }: McpRun): boolean {
  const { name, material } = definition;
  try {
    const found = listed
      .filter((each) => (material?.as === 'resource' ? each.uri : each.name) === name)
      .map((each) => (material ? pinMaterial(material.as, each) : pin(each)));
    return canonicalJson(found) === canonicalJson([definition]);
  } catch {
    return false;
  }
}

function sender(client: Client, run: McpRun, tool: Tool, notices: JsonObject[]): Send {
  const { server, definition } = run;
  // Given a definition, the SDK never sends a call again. Without an output schema it hides no answer.
  const toolDefinition = { ...definition, outputSchema: undefined } as McpTool;

  return async (payload, startBy, trace) => {
    if (Date.now() >= startBy) return unsent('grant_expired');
    const sent = { ...unsent(''), sent: true, error: null };
    const answered = (answer: McpResult): Exchange => {
      const kept = fit(answer, resultBytesMax(payload));
      const result = { ...kept.result, content: [...kept.result.content, ...notices] };
      return {
        ...sent,
        ...kept,
        result,
        ...(answer.isError ? meaningOfError(tool, kept.result) : { said: 'yes' }),
      };
    };
    try {
      const params = {
        name: definition.name,
        arguments: payload.args,
        _meta: { ...trace, [approvalKey]: payload.id },
      };
      const timeout = server.timeoutMs;
      return answered(
        await (definition.material
          ? readMaterial(client, definition.material, params, timeout)
          : client.callTool(params, { toolDefinition, timeout })),
      );
    } catch (error) {
      if (isTokenRefused(error, run)) return { ...sent, httpStatus: 401, error: 'token_refused' };
      if (error instanceof SdkHttpError) return { ...sent, httpStatus: error.status };
      if (error instanceof ProtocolError) {
        const details = error.data === undefined ? [] : [JSON.stringify(error.data)];
        return answered({ content: [error.message, ...details].map(textBlock), isError: true });
      }
      return { ...sent, error: error instanceof SdkError ? error.code.toLowerCase() : 'reset' };
    }
  };
}

/** Servers give the same errors, whatever their code, before a handler runs and after it. Only the policy can know. */
function meaningOfError(
  { risk, failedWhen }: Tool,
  result: McpResult,
): Pick<Exchange, 'said' | 'error' | 'fault'> {
  const text = result.content
    .flatMap((block) => (typeof block.text === 'string' ? block.text : []))
    .join('\n');
  const failed = failedWhen?.({ text, body: result });
  const isKnown = risk === 'read' || (failed && 'value' in failed && failed.value);
  const fault = failed && 'error' in failed && { fault: `failedWhen: ${failed.fault}` };
  return { said: isKnown ? 'no' : 'unclear', error: 'tool_error', ...fault };
}
