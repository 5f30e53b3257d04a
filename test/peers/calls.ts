// How each host's model spells the same steps.
import { join } from 'node:path';

export const callsOf = {
  claude: (project) => ({
    shell: (command) => ({ name: 'Bash', args: { command } }),
    read: (file) => ({ name: 'Read', args: { file_path: join(project, file) } }),
    search: (pattern) => ({ name: 'Bash', args: { command: `grep -rn ${pattern} src` } }),
    change: (file, old_string, new_string) => ({
      name: 'Edit',
      args: { file_path: join(project, file), old_string, new_string },
    }),
    create: (file, content) => ({ name: 'Write', args: { file_path: join(project, file), content } }),
    delegate: (prompt) => [
      {
        name: 'Agent',
        args: { description: 'Look', prompt, subagent_type: 'general-purpose', run_in_background: false },
      },
    ],
    finish: [],
    recall: { name: 'mcp__memory__read_graph', args: {} },
  }),

  codex: () => {
    const shell = (cmd) => ({ name: 'exec_command', args: { cmd } });
    const patch = (body) => ({ name: 'apply_patch', args: `*** Begin Patch\n${body}\n*** End Patch\n` });
    const agents = (name, args) => ({ name, namespace: 'multi_agent_v1', args });
    return {
      shell,
      read: (file) => shell(`cat ${file}`),
      search: (pattern) => shell(`grep -rn ${pattern} src`),
      change: (file, from, to) => patch(`*** Update File: ${file}\n@@\n-${from}\n+${to}`),
      create: (file, line) => patch(`*** Add File: ${file}\n+${line}`),
      delegate: (message) => [
        agents('spawn_agent', { message }),
        (told) => agents('wait_agent', { targets: [/agent_id\W+([\w-]+)/.exec(told.at(-1))[1]] }),
      ],
      finish: [],
      recall: { name: 'read_graph', namespace: 'mcp__memory', args: {} },
    };
  },

  gemini: () => ({
    shell: (command) => ({ name: 'run_shell_command', args: { command } }),
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    search: (pattern) => ({ name: 'grep_search', args: { pattern, dir_path: 'src' } }),
    change: (file_path, old_string, new_string) => ({
      name: 'replace',
      args: { file_path, old_string, new_string, instruction: 'Mend it' },
    }),
    create: (file_path, content) => ({ name: 'write_file', args: { file_path, content } }),
    delegate: (prompt) => [{ name: 'invoke_agent', args: { agent_name: 'generalist', prompt } }],
    finish: [{ name: 'complete_task', args: { result: { response: 'Seen' } } }],
    recall: { name: 'mcp_memory_read_graph', args: {} },
  }),
};
