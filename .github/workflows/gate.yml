name: gate
on:
  pull_request: {types: [opened, synchronize, reopened, edited]}
  pull_request_review:
permissions: {}
jobs:
  judge:
    runs-on: ubuntu-24.04
    permissions: {contents: read, pull-requests: write, statuses: write}
    steps:
      # The base, so that a change is judged by a gate that it has not edited.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.base.ref }}
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Install what the checks need
        run: |
          source scripts/lib/packages.sh
          install_lists scripts/packages/{build,lint}.txt scripts/packages/test/{common,unit}.txt
          echo "$GATE_TOOLS/bin" >>"$GITHUB_PATH"
      - uses: ./
