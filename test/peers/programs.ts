// The real hosts, each with a home of its own, no telemetry and the stand-in for its model.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const installed = (path) => join(process.env.SECONDKEY_PEERS, 'node_modules', path);

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

const memoryServer = {
  command: process.execPath,
  args: [installed('@modelcontextprotocol/server-memory/dist/index.js')],
};
const switches = (value, ...names) => Object.fromEntries(names.map((name) => [name, value]));

/** `prepare` writes the settings that a user would already have, and gives the environment. */
export const programs = {
  claude: {
    bin: installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    args: (prompt, home) => ['-p', prompt, '--mcp-config', join(home, 'mcp.json'), '--output-format', 'json'],
    prepare(home, model) {
      write(join(home, '.claude/settings.json'), { includeCoAuthoredBy: false });
      write(join(home, 'mcp.json'), { mcpServers: { memory: { ...memoryServer, alwaysLoad: true } } });
      return {
        ANTHROPIC_API_KEY: 'unused',
        ANTHROPIC_BASE_URL: model,
        ...switches(
          '1',
          'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
          'DISABLE_TELEMETRY',
          'DISABLE_ERROR_REPORTING',
          'DISABLE_AUTOUPDATER',
        ),
      };
    },
  },

  codex: {
    bin: installed('.bin/codex'),
    args: (prompt) => ['exec', '-s', 'workspace-write', prompt],
    prepare(home, model) {
      const settings = `# The user's own
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
        features = { plugins = false, apps = false }
        model_providers.scripted = { name = "scripted", base_url = "${model}/v1", env_key = "MODEL_KEY", wire_api = "responses" }
        mcp_servers.memory = { command = "${memoryServer.command}", args = ["${memoryServer.args[0]}"], required = true }
      `;
      write(join(home, '.codex/config.toml'), settings.replace(/^ +/gm, ''));
      return { MODEL_KEY: 'unused' };
    },
  },

  gemini: {
    bin: installed('.bin/gemini'),
    // With nobody to confirm a call, it offers only the tools that it is told to allow.
    args: (prompt) => [
      '--model=gemini-2.5-flash',
      '--allowed-tools=run_shell_command,replace,write_file,mcp_memory_read_graph',
      `--prompt=${prompt}`,
    ],
    prepare(home, model, project) {
      write(join(home, '.gemini/trustedFolders.json'), { [project]: 'TRUST_FOLDER' });
      write(join(home, '.gemini/settings.json'), {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        mcpServers: { memory: memoryServer },
      });
      return {
        GEMINI_API_KEY: 'unused',
        GOOGLE_GEMINI_BASE_URL: model,
        GEMINI_CLI_NO_RELAUNCH: 'true',
        GEMINI_TELEMETRY_ENABLED: 'false',
        METADATA_SERVER_DETECTION: 'none',
      };
    },
  },
};
