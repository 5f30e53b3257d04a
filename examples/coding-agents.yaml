# A policy for Claude Code, Codex and Gemini CLI. See docs/integrations/coding-agents.md.
version: 1

constants:
  secrets:
    - "**/.env*"
    - "**/.{ssh,aws,gnupg,kube,docker,azure,secondkey}/**"
    - "**/.config/{gcloud,gh}/**"
    - "**/.{netrc,npmrc,pypirc,pgpass,git-credentials,credentials.json}"
    - "**/id_{rsa,ecdsa,ed25519}"
    - "**/*.{pem,key,p12,pfx}"
    - /etc/shadow
    - /proc/*/environ
  samples: "**/.env.{example,sample,template}"
  # A change to one of these would run code, or switch the gate off, without a call that says so.
  settings:
    - "./**/.{git,claude,codex,gemini,husky,vscode}/**"
    - .mcp.json
    - secondkey.yaml

# `parts` says what a call does. For any other tool that is unknown, so it asks.
tools:
  # Claude Code. Codex calls its shell Bash too.
  Bash: &shell
    summary: "Run: {command}"
    parts: shell(args.command)
  Monitor:
    parts: 'has(args.command) ? shell(args.command) : unknown("it listens to a socket")'
  Read: &read { summary: "Read {file_path}", parts: reading(args.file_path) }
  Edit: &write { summary: "Change {file_path}", parts: writing(args.file_path) }
  Write: *write
  NotebookEdit: { parts: writing(args.notebook_path) }
  Glob:
    parts: 'listing(has(args.path) ? args.path : ".", args.pattern)'
  Grep:
    parts: 'searching(has(args.path) ? args.path : ".", has(args.glob) ? args.glob : "")'
  # These touch nothing. A sub-agent's own calls are judged in turn.
  Agent: &harmless { parts: "[]" }
  AskUserQuestion: *harmless
  EnterPlanMode: *harmless
  ExitPlanMode: *harmless
  ListAgents: *harmless
  ReportFindings: *harmless
  ScheduleWakeup: *harmless
  StructuredOutput: *harmless
  Task: *harmless
  TaskCreate: *harmless
  TaskGet: *harmless
  TaskList: *harmless
  TaskOutput: *harmless
  TaskStop: *harmless
  TaskUpdate: *harmless
  TodoWrite: *harmless
  ToolSearch: *harmless

  # Codex
  apply_patch: { parts: patch(args.command) }
  view_image: { parts: reading(args.path) }
  update_plan: *harmless
  request_user_input: *harmless
  spawn_agent: *harmless
  "multi_agent_v1*": *harmless

  # Gemini CLI
  run_shell_command: *shell
  read_file: *read
  write_file: *write
  replace: *write
  list_directory: { parts: 'listing(args.dir_path, "")' }
  glob:
    parts: 'listing(has(args.dir_path) ? args.dir_path : ".", args.pattern)'
  grep_search:
    parts: >-
      searching(has(args.dir_path) ? args.dir_path : ".", has(args.include_pattern) ? args.include_pattern : "")
  ask_user: *harmless
  complete_task: *harmless
  enter_plan_mode: *harmless
  exit_plan_mode: *harmless
  invoke_agent: *harmless
  list_background_processes: *harmless
  read_background_output: *harmless
  update_topic: *harmless
  write_todos: *harmless

  "mcp_*": { keepResult: whole }
  "*":
    risk: write
    run: agent
    # What a file or a command gave stays out of the log.
    keepResult: hash
    # For one developer, who has nobody else to ask. A team takes this line out.
    editorMayApprove: "true"
    rules:
      - id: understood
        when: parts.all(p, !p.unknown && !p.network && !p.discards && p.paths.all(f, f.inWorkspace))
        verdict: allow
        reason: stays inside the workspace

      - id: secret
        when: >-
          parts.exists(p, (p.reads + p.writes + p.deletes).exists(f,
            f.matchesGlob(constants.secrets) && !f.matchesGlob(constants.samples)))
        verdict: block
        reason: this path holds secrets
        # What was to be written there is a secret too.
        withhold: true
      - id: may-be-secret
        when: >-
          parts.exists(p, p.reads.exists(f, f.holds(".env") ||
            f.mayMatch(constants.secrets) && !f.matchesGlob(constants.samples)))
        verdict: ask
        reason: a wildcard or a search of every file could take in a secret
      - id: outside
        when: parts.exists(p, p.paths.exists(f, !f.inWorkspace))
        verdict: ask
        reason: reaches outside the workspace
      - id: network
        when: parts.exists(p, p.network)
        verdict: ask
        reason: uses the network
      - id: discards
        # Only the workspace itself, or a bare * in it, holds a file of any name.
        when: parts.exists(p, p.discards || p.deletes.exists(f, f.holds(".git") || f.holds("any name")))
        verdict: ask
        reason: can throw away work
      - id: settings
        when: parts.exists(p, (p.writes + p.deletes).exists(f, f.mayMatch(constants.settings)))
        verdict: ask
        reason: changes the settings of git, an editor or the agent
      - id: unknown
        when: parts.exists(p, p.unknown)
        verdict: ask
        reason: nobody can tell from the call what it does
      - id: changes
        when: parts.exists(p, size(p.writes) + size(p.deletes) > 0)
        verdict: ask
        reason: changes files
        remember: { for: 8h, by: context.runId, max: 2000 }
      - id: runs-code
        when: parts.exists(p, p.runs)
        verdict: ask
        reason: runs the project's own code
        remember: { for: 8h, by: context.runId, max: 500 }

defaults:
  reviewers: [developer]
  expiresIn: 1h
