name: ci
on:
  pull_request:
  push:
    branches: [main]
permissions: {contents: read}
jobs:
  check:
    name: ${{ matrix.job }}
    strategy:
      fail-fast: false
      matrix:
        job: [test, sanitize, lint]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: mamba-org/setup-micromamba@v2
      # ccache, clang-tidy's clean results and the grammars' archives.
      - uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/cache
          key: ${{ matrix.job }}-${{ github.sha }}
          restore-keys: ${{ matrix.job }}-
      # The tests of each isolation level start as root and step down from there.
      - env:
          JOB: ${{ matrix.job }}
        run: |
          sudo git config --system --add safe.directory "$PWD"
          sudo env PATH="$PATH" CI=true XDG_CACHE_HOME="$RUNNER_TEMP/cache" CCACHE_MAXSIZE=200M .ci/run "$JOB"
          sudo chown -R "$USER" "$RUNNER_TEMP/cache"
