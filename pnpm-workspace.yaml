packages:
  - packages/*
  - services/*

allowBuilds:
  cpu-features: false
  esbuild: false
  protobufjs: false
  ssh2: false
