name: gate
on:
  pull_request: {types: [opened, synchronize, reopened, edited, ready_for_review]}
  pull_request_review:
permissions: {}
concurrency:
  group: >-
    gate-${{ github.event.pull_request.state != 'closed' &&
    (github.event.review.state != 'commented' || contains(github.event.review.body, 'gate:')) &&
    (github.event.action != 'edited' || github.event.review ||
    github.event.changes.base || github.event.changes.ref) &&
    github.event.pull_request.number || format('run-{0}', github.run_id) }}
  cancel-in-progress: >-
    ${{ github.event_name == 'pull_request' &&
    github.event.action != 'labeled' && github.event.action != 'ready_for_review' }}
jobs:
  judge:
    if: >-
      github.event.pull_request.state != 'closed' &&
      (github.event.review.state != 'commented' || contains(github.event.review.body, 'gate:')) &&
      (github.event.action != 'edited' || github.event.review ||
      github.event.changes.base || github.event.changes.ref)
    runs-on: ubuntu-24.04
    permissions: {contents: read, pull-requests: write, statuses: write}
    steps:
      # The base, so that a change is judged by a gate that it has not edited.
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          ref: ${{ github.event.pull_request.base.ref }}
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      - name: Install what the checks need
        run: |
          source scripts/lib/packages.sh
          install_lists scripts/packages/{build,lint}.txt scripts/packages/test/{common,unit}.txt
          echo "$GATE_TOOLS/bin" >>"$GITHUB_PATH"
      - uses: ./
        id: gate
      # For gate-post.yml, since a fork's token cannot post.
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ !cancelled() && steps.gate.outputs.evidence }}
        with:
          name: gate-evidence
          path: ${{ steps.gate.outputs.evidence }}
          overwrite: true
