# Every key of the first release.
version: 1
mode: report
sandbox:
  isolation: landlock
  network: ["*.mirror.example"]
  ports: [6379]
  memory: 2G
  cpu: 5m
  processes: 100
  disk: 1G
  output: 8M
  timeout: 6m
  env: {TZ: UTC}
  read: [/opt/sdk]
  keep: [.venv]
  copy: true
  image: oci:images/ci@sha256:0000000000000000000000000000000000000000000000000000000000000000
  observe: off
setup: {run: make tools, network: [mirror.example], sandbox: {timeout: 3m}}
lint:
  - {name: house, run: "house {files}", format: gnu, files: ["*.c"], dir: src, timeout: 1m}
test:
  - name: core
    run: "./check {tests}"
    format: junit
    report: "out/*.xml"
    files: ["spec/**"]
    support: ["data/**"]
    dir: .
    when: ["src/**"]
    first: {src/main.c: [spec/smoke]}
    coverage: out/lines.lcov
    retries: 1
    timeout: 2m
secrets:
  patterns: [{name: badge, pattern: 'badge-\d{9}', severity: medium}]
redact: ['\d{3}-\d{4}']
dependencies:
  api: https://advisories.example
  stale-after: 2d
  private: ["@team/*"]
  registries: {npm: https://mirror.example/npm}
  min-age: 3d
  hosts: [mirror.example]
  licenses: {allow: [MIT], deny: ["AGPL-*"]}
paths: {review: ["billing/**"], ignore: ["third_party/**"]}
change: {lines: 800, files: 40}
rules:
  lint/house: review
  secret/badge: block
  dependency/vulnerable: {critical: block, other: note}
agents:
  match: {branches: ["bot/*"], labels: [bot], trailers: ["Made-by: *"], authors: ["*bot*"]}
  rules: {test/unproven: block}
review: {owners: ["@team/leads"], deadline: 2d, self: true, run_forks: true}
allow:
  - {rule: risky/sql, path: "tools/**", reason: local only, until: 2027-03-31}
  - {fingerprint: 0123456789abcdef, reason: a sample}
  - {advisory: TEST-2026-2, package: flawed, reason: not reachable}
