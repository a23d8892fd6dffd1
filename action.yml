name: gate
description: Decide whether a pull request can be trusted, and hold the merge until it can.
branding:
  icon: shield
  color: gray-dark

inputs:
  token:
    description: The token that fetches, reads approvals and posts. The change's code never sees it.
    default: ${{ github.token }}
  post:
    description: Whether to post the comment and the status (true or false).
    default: "true"
  policy:
    description: The policy's path at the base, if it is not .gate.yml.
  only:
    description: Run just these stages, such as "lint,secrets". The status gets a name of its own.
  shard:
    description: This job's part of the tests, such as "2/4".
  variant:
    description: This job's name among those of a matrix. By default it is made of the matrix's values.
  variants:
    description: How many of the matrix's jobs run gate. By default all of them.
  fail-on:
    description: The least verdict that fails the step (block or review).
    default: block
  binary:
    description: The path of a ready gate, instead of the release archive or a build.
  results:
    description: >-
      Run nothing, and deliver the stored result in this folder. A folder of such folders is joined
      as shards first, or posted one by one if they are the variants of a matrix.
  recheck:
    description: >-
      Judge nothing, and withdraw the passes whose approval may have been dismissed (true or false).
      For a scheduled job on Gitea.
    default: "false"
  download-token:
    description: A token that can read the releases of a private copy of gate, if `token` cannot.
  # Some runners show the matrix to an input's default, and not to the steps below.
  matrix:
    description: How the Action learns the matrix's values. Leave it alone.
    default: ${{ toJSON(matrix) }}
  matrix-jobs:
    description: How the Action learns the matrix's size. Leave it alone.
    default: ${{ strategy.job-total }}

outputs:
  verdict:
    description: pass, review or block; empty if there is no verdict.
    value: ${{ steps.judge.outputs.verdict }}
  evidence:
    description: The folder with the report and the logs.
    value: ${{ steps.judge.outputs.evidence }}

runs:
  using: composite
  steps:
    - name: Get gate
      id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/prepare"'
      env:
        GATE_INPUT_BINARY: ${{ inputs.binary }}
        GATE_ACTION_REPOSITORY: ${{ github.action_repository }}
        GATE_DOWNLOAD_TOKEN: ${{ inputs.download-token || inputs.token }}
    - name: Judge the change
      id: judge
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/judge"'
      env:
        GATE_BINARY: ${{ steps.prepare.outputs.binary }}
        GATE_TOKEN: ${{ inputs.token }}
        GATE_INPUT_POST: ${{ inputs.post }}
        GATE_INPUT_POLICY: ${{ inputs.policy }}
        GATE_INPUT_ONLY: ${{ inputs.only }}
        GATE_INPUT_SHARD: ${{ inputs.shard }}
        GATE_INPUT_VARIANT: ${{ inputs.variant }}
        GATE_INPUT_VARIANTS: ${{ inputs.variants }}
        GATE_MATRIX: ${{ inputs.matrix }}
        GATE_MATRIX_JOBS: ${{ inputs.matrix-jobs }}
        GATE_INPUT_FAIL_ON: ${{ inputs.fail-on }}
        GATE_INPUT_RESULTS: ${{ inputs.results }}
        GATE_INPUT_RECHECK: ${{ inputs.recheck }}
