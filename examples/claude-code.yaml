# A policy for Claude Code and the Claude Agent SDK. See docs/integrations/claude.md.
# A tool that is not listed is blocked.
version: 1

tools:
  Read: &reads
    risk: read
    run: agent
  Glob: *reads
  Grep: *reads
  TodoWrite: *reads
  ToolSearch: *reads
  AskUserQuestion: *reads
  ExitPlanMode: *reads
  # Starting a sub-agent changes nothing: each of its calls is judged here in turn.
  Agent: *reads
  Task: *reads

  Edit: &edits
    risk: draft # runs, and is listed for a look afterwards
    run: agent
    rules:
      - id: outside-source
        when: '!args.file_path.matchesRe2("/(src|test|docs)/") || args.file_path.contains("/.")'
        verdict: ask
        reason: a hidden file, or one outside src, test and docs
  Write: *edits

  Bash:
    risk: write
    run: agent
    summary: "Run: {command}"
    rules:
      # Whole commands only: a prefix would also let `git status; curl ...` through.
      - id: plain-reads
        when: args.command in ['git status', 'git diff', 'git log --oneline', 'ls', 'pwd']
        verdict: allow
        reason: a read-only command
      # This spares reviewers the obvious. Another spelling still has to get past one of them.
      - id: force-push
        when: args.command.matchesRe2("git +push.* (--force|-f)( |$)")
        verdict: block
        reason: agents never force-push

  NotebookEdit: &asks
    risk: write
    run: agent
  Skill: *asks
  Web*: *asks # a URL or a query can carry data out
  mcp__*: *asks

  "*": # adds a rule to every tool, and admits none
    rules:
      # What a tool answers is kept in the audit log, so this also keeps secrets out of it.
      - id: secrets
        when: >-
          (has(args.file_path) ? args.file_path : has(args.path) ? args.path : "")
          .matchesRe2("(?i)[.]env([.]|$)|(^|/)[.](ssh|aws|secondkey)(/|$)")
        verdict: block
        reason: this path may hold secrets

defaults:
  reviewers: [developer]
  expiresIn: 1h
