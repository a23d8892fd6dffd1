name: ci
on:
  pull_request:
  push:
    branches: [main]
permissions: {contents: read}
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: mamba-org/setup-micromamba@v2
      # The tests of each isolation level start as root and step down from there.
      - run: sudo env PATH="$PATH" CI=true bash -c 'git config --global --add safe.directory "$PWD" && .ci/run'
