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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with: {persist-credentials: false}
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      # ccache, clang-tidy's clean results and the grammars' archives.
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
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
