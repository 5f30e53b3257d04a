packages:
  - packages/*
  - services/*

allowBuilds:
  cpu-features: false
  esbuild: false
  protobufjs: false
  ssh2: false

# The Claude Agent SDK is here for its types; these hold its bundled program.
ignoredOptionalDependencies:
  - "@anthropic-ai/claude-agent-sdk-*"
