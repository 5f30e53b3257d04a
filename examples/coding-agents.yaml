# A policy for Claude Code, Codex and Gemini CLI. See docs/integrations/coding-agents.md.
version: 1

constants:
  # The hook is told these two, and looks for them wherever a call has a wildcard or a search.
  secrets:
    - "**/{.env*,*.env,.dev.vars}"
    - "**/.{ssh,aws,gnupg,kube,docker,azure,secondkey}/**"
    - "**/.config/{gcloud,gh}/**"
    - "**/.{netrc,npmrc,pypirc,pgpass,git-credentials,credentials.json}"
    - "**/.{vault-token,htpasswd,my.cnf,s3cfg,terraformrc,codex/auth.json,gemini/oauth_creds.json}"
    - "**/.{cargo,gem,terraform.d}/credentials*"
    - "**/{credentials,secrets}.{json,yaml,yml,toml}"
    - "**/{*-credentials,*service-account*,*service_account*,serviceAccountKey,client_secret*}.json"
    - "**/{kubeconfig,kubeconfig.yaml,kubeconfig.yml,*.kubeconfig}"
    - "**/{*.tfstate,*.tfstate.backup,terraform.tfvars,secret*.tfvars,*.auto.tfvars}"
    - "**/id_{rsa,dsa,ecdsa,ed25519}"
    - "**/*.{pem,key,p12,pfx,jks,keystore,ppk}"
    - /etc/shadow
    - /proc/*/environ
  samples:
    - "**/.env*.{example,sample,template}"
    - "**/{example,sample,template,.example,.sample,process,import.meta}.env"
    - "**/{templates/secrets.yaml,certifi/cacert.pem}"
  mayHoldTokens: ["**/.git/config", "**/.mcp.json", "**/local.settings.json"]
  # A change to one of these would run code, or switch the gate off, without a call that says so.
  settings:
    - "./**/.{git,claude,codex,gemini,husky,vscode}/**"
    - .mcp.json
    - secondkey.yaml
  # Markdown there is only notes, but for what the host loads as a command, a skill or an agent.
  # A worktree there is a copy of the project, with settings of its own.
  notes: ["./.claude/**/*.md", "./.claude/{notes,plans}", "./.claude/worktrees/*/*/**"]
  loaded:
    - "./**/.claude/{commands,skills,agents,plugins,hooks}/**"
    - "./.claude/worktrees/**/.{git,claude,codex,gemini,husky,vscode}/**"
    - "./.claude/worktrees/*/{.mcp.json,secondkey.yaml}"
  plans: ["~/.claude/plans/*.md", "~/.claude/projects/*/memory/*.md"]
  libraries:
    - "**/{node_modules,site-packages}/**"
    - "~/{.cargo/{bin,env,registry},.nvm,.rustup,go/pkg/mod}/**"
    - "/{usr,usr/local,opt/homebrew}/{bin,include,lib,share}/**"
  # These show names and sizes. The empty name is a file tool's.
  listers: ["", ls, dir, tree, find, fd, du, stat, test, "[", readlink, realpath]
  # One approval covers all that one of these reads from one target.
  readers: [git, gh, glab, docker, docker-compose, podman, vercel, wrangler, fly, flyctl, netlify, ntl]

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
  MultiEdit: *write
  Write: *write
  NotebookRead: { parts: reading(args.notebook_path) }
  NotebookEdit: { parts: writing(args.notebook_path) }
  LS: { parts: 'listing(has(args.path) ? args.path : ".", "")' }
  Glob:
    parts: 'listing(has(args.path) ? args.path : ".", args.pattern)'
  Grep:
    parts: >-
      cel.bind(folder, has(args.path) ? args.path : ".", cel.bind(glob, has(args.glob) ? args.glob : "",
        !has(args.output_mode) || args.output_mode in ["files_with_matches", "count"]
          ? counting(folder, glob) : ripgrep(folder, glob, has(args.type) ? args.type : "")))
  # A sub-agent's own calls are judged in turn, if it runs here.
  Agent: &agent
    parts: >-
      !has(args.isolation) ? [] : args.isolation == "worktree" ? writing(".") :
        unknown("the sub-agent runs elsewhere, where its calls are not judged")
  Task: *agent
  ScheduleWakeup:
    parts: 'has(args.prompt) && args.prompt.contains("@") ? unknown("its prompt could attach a file") : []'
  # These touch nothing.
  AskUserQuestion: &harmless { parts: "[]" }
  BashOutput: *harmless
  EnterPlanMode: *harmless
  ExitPlanMode: *harmless
  KillBash: *harmless
  KillShell: *harmless
  ListAgents: *harmless
  ReportFindings: *harmless
  StructuredOutput: *harmless
  TaskCreate: *harmless
  TaskGet: *harmless
  TaskList: *harmless
  TaskOutput: *harmless
  TaskStop: *harmless
  TaskUpdate: *harmless
  TodoRead: *harmless
  TodoWrite: *harmless
  ToolSearch: *harmless
  WebFetch:
    parts: "[]"
    rules:
      - id: page
        verdict: ask
        reason: reads a web page
        remember:
          for: 30d
          by: context.workspace
          each: '[args.url.matchesRe2("^https?://[a-z0-9.:-]+(/|$)") ? args.url.split("/")[2] : ""]'
  WebSearch: &search
    parts: "[]"
    rules:
      - {
          id: search,
          verdict: ask,
          reason: searches the web,
          remember: &month { for: 30d, by: context.workspace },
        }
  Skill:
    parts: "[]"
    rules:
      - id: skill
        verdict: ask
        reason: loads a skill, which can run commands
        remember: { for: 30d, by: context.workspace, each: "[has(args.skill) ? args.skill : args.command]" }

  # Codex
  apply_patch: { parts: patch(args.command) }
  view_image: { parts: reading(args.path) }
  update_plan: *harmless
  request_user_input: *harmless
  spawn_agent: &message
    parts: 'has(args.items) && args.items.exists(i, has(i.path)) ? unknown("it attaches a file or an app") : []'
  "multi_agent_v1*": *message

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
      cel.bind(folder, has(args.dir_path) ? args.dir_path : ".", cel.bind(glob, has(args.include_pattern) ? args.include_pattern : "",
        has(args.names_only) && args.names_only == true && !args.pattern.startsWith("-") ? counting(folder, glob) :
          gitGrep(folder, glob, args.pattern) + (has(args.no_ignore) && args.no_ignore != false ? searching(folder, glob) : [])))
  google_web_search: *search
  invoke_agent:
    parts: >-
      args.agent_name in ["generalist", "codebase_investigator", "cli_help"] ? [] :
        unknown("the sub-agent may run elsewhere, where its calls are not judged")
  ask_user: *harmless
  complete_task: *harmless
  enter_plan_mode: *harmless
  exit_plan_mode: *harmless
  list_background_processes: *harmless
  read_background_output: *harmless
  update_topic: *harmless
  write_todos: *harmless

  # An MCP tool can be remembered only if its name says that it looks something up, and that is no file or secret.
  "mcp_*":
    keepResult: whole
    parts: >-
      tool.name.matchesRe2("^mcp__[a-zA-Z0-9-]+(_[a-zA-Z0-9-]+)*__((get|list|search|find)[-_A-Z]|resolve.library)")
        && !tool.name.matchesRe2("(?i:secret|token|key|pass|credential|env|file|config|connection|replace|[-_](and|or)[-_])|(And|Or)[A-Z]")
        ? [] : unknown("it is an MCP server's tool")
    rules:
      - id: look-up
        when: size(parts) == 0
        verdict: ask
        reason: looks something up through an MCP server
        remember: { for: 30d, by: context.workspace, each: "[tool.name]" }

  "*":
    risk: write
    run: agent
    # What a file or a command gave stays out of the log.
    keepResult: hash
    # For one developer, who has nobody else to ask. A team takes this line out.
    editorMayApprove: "true"
    rules:
      - id: understood
        when: >-
          parts.all(p, !p.unknown && !p.network && !p.discards &&
            p.paths.all(f, f.inWorkspace || f.scratch || f.matchesGlob(constants.plans)))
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
      - id: reaches-secret
        when: parts.exists(p, p.finds.exists(f, f.mayMatch(constants.secrets) && !f.matchesGlob(constants.samples)))
        verdict: ask
        reason: a wildcard or a search would take in a secret
      - id: may-be-secret
        when: >-
          parts.exists(p, p.unseen ||
            p.reads.exists(f, !f.seen && f.mayMatch(constants.secrets) && !f.matchesGlob(constants.samples)))
        verdict: ask
        reason: the hook could not tell whether it would take in a secret

      # These ask every time.
      - id: prints-secret
        when: >-
          parts.exists(p, p.secret || p.reads.exists(f, f.matchesGlob(constants.mayHoldTokens) ||
            f.within(".git") && (f.mayMatch(".git/config") || f.holds(".git/config"))))
        verdict: ask
        reason: may print a secret
      - id: destroys
        when: parts.exists(p, p.destroys)
        verdict: ask
        reason: may push, deploy or destroy
      - id: remote-change
        when: parts.exists(p, p.remote == "changes" && p.kind == "")
        verdict: ask
        reason: changes something on another system
      - id: discards
        # Only the workspace itself, or a bare * in it, holds a file of any name.
        when: >-
          parts.exists(p, p.discards || p.deletes.exists(f,
            f.holds(".git") || f.holds("any name") || !f.inWorkspace && !f.scratch))
        verdict: ask
        reason: can throw away work
      - id: settings
        when: >-
          parts.exists(p, (p.writes + p.deletes).exists(f, f.mayMatch(constants.loaded) ||
            f.mayMatch(constants.settings) && !f.matchesGlob(constants.notes)))
        verdict: ask
        reason: changes the settings of git, an editor or the agent
      - id: scratch-repository
        when: parts.exists(p, p.name == "git" && p.lists.exists(f, f.scratch))
        verdict: ask
        reason: git can run what the settings of a scratch repository name
      - id: unconfined
        # The hook says false only under --sandbox: the model asks to leave it, or it does not hold.
        when: >-
          has(context.confined) && !context.confined && (parts.exists(p, p.runs || p.unknown) ||
            has(args.dangerouslyDisableSandbox) && args.dangerouslyDisableSandbox != false ||
            has(args.command) && args.command.trim().startsWith("# unconfined"))
        verdict: ask
        reason: runs outside the sandbox
      - id: unknown
        when: parts.exists(p, p.unknown && p.kind == "" && !(p.opaque && has(context.confined) && context.confined))
        verdict: ask
        reason: nobody can tell from the call what it does

      # These ask once for each string in `each`. An empty one is never remembered.
      - id: outside
        when: parts.exists(p, p.paths.exists(f, !f.inWorkspace && !f.scratch && !f.matchesGlob(constants.plans)))
        verdict: ask
        reason: reaches outside the workspace
        remember:
          for: 30d
          by: context.workspace
          each: >-
            parts.map(p, p.paths
              .filter(f, !f.inWorkspace && !f.scratch && !f.matchesGlob(constants.plans))
              .map(f, p.name in constants.listers && size(p.paths) == size(p.lists) ? "names of files" :
                f.neighbour != "" ? f.neighbour :
                f.matchesGlob(constants.libraries) ? "installed libraries" :
                p.name == "cd" ? "names of files" : "")).flatten()
      - id: changes-outside
        when: parts.exists(p, p.writes.exists(f, !f.inWorkspace && !f.scratch && !f.matchesGlob(constants.plans)))
        verdict: ask
        reason: changes files outside the workspace
        remember:
          for: 30d
          by: context.workspace
          each: >-
            parts.map(p, p.writes).flatten().filter(f, !f.inWorkspace && !f.scratch)
              .map(f, f.mayMatch("**/.*/**") ? "" : f.neighbour)
      - id: remote-read
        when: parts.exists(p, p.remote == "reads")
        verdict: ask
        reason: reads from another system
        remember:
          for: 30d
          by: context.workspace
          each: >-
            parts.filter(p, p.remote == "reads").map(p, p.kind != "" && p.name in constants.readers
              ? "reads by " + p.name + (p.target == "" ? "" : " @" + p.target) : p.kind)
      - id: local-change
        when: parts.exists(p, p.remote == "changes" && p.kind != "")
        verdict: ask
        reason: sends data to a server on this machine
        remember:
          { for: 30d, by: context.workspace, each: 'parts.filter(p, p.remote == "changes").map(p, p.kind)' }
      - id: network
        when: parts.exists(p, p.remote == "unknown")
        verdict: ask
        reason: uses the network
        remember:
          for: 30d
          by: context.workspace
          each: >-
            parts.filter(p, p.remote == "unknown").map(p,
              p.opaque && has(context.confined) && context.confined ? "code in the sandbox" : p.kind)
      - id: changes
        when: parts.exists(p, (p.writes + p.deletes).exists(f, f.inWorkspace))
        verdict: ask
        reason: changes files
        remember: *month
      - id: runs-code
        when: parts.exists(p, p.runs || p.unknown && (p.kind != "" || p.opaque))
        verdict: ask
        reason: runs code
        remember:
          for: 30d
          by: context.workspace
          each: >-
            parts.filter(p, p.runs || p.unknown).map(p,
              (p.kind != "" || p.opaque) && has(context.confined) && context.confined ? "code in the sandbox" : p.kind)

defaults:
  reviewers: [developer]
  expiresIn: 1h
