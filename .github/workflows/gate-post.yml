# Posts gate's result for forks and Dependabot, whose own token cannot.
name: gate-post
on:
  workflow_run: # zizmor: ignore[dangerous-triggers] it runs none of the change's code
    workflows: [gate]
    types: [completed]
permissions: {}
jobs:
  post:
    if: >-
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion) &&
      (github.event.workflow_run.head_repository.full_name != github.repository ||
      github.event.workflow_run.event == 'pull_request_review' ||
      startsWith(github.event.workflow_run.head_branch, 'dependabot/'))
    runs-on: ubuntu-24.04
    permissions:
      actions: read # the result
      contents: read
      pull-requests: write # the comment
      statuses: write # the verdict
    steps:
      # The default branch, for the Action.
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with: {persist-credentials: false}
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: gate-evidence*
          path: ${{ runner.temp }}/result
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: ./
        with:
          results: ${{ runner.temp }}/result
