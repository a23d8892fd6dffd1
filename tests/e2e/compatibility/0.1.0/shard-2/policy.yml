version: 1
mode: enforce
sandbox:
  isolation: namespaces
  memory: 4G
  cpu: 20m
  processes: 512
  disk: 4G
  output: 64M
  timeout: 20m
  observe: true
  copy: false
dependencies:
  api: "https://api.osv.dev"
  stale-after: 1w
  min-age: 1w
change:
  lines: 1500
  files: 100
review:
  self: false
  run_forks: false
# lint: detected from the linters' settings in the base
# test: detected from the runners' settings and tests in the base
