name: heapscope
description: Fails on a memory leak or a retention regression in a Haskell program, and says where it is.
branding:
  icon: trending-up
  color: purple
inputs:
  scenarios:
    description: The scenarios of heapscope.toml to run, one to a line. By default all of them, unless files are given.
  files:
    description: The files of one run, one to a line, in place of scenarios.
  baseline:
    description: The suite's baseline; or, with files, saved baselines or earlier profiles, one to a line.
  config:
    description: The rules. By default heapscope.toml, if there is one.
  source-root:
    description: The package's folder in the repository, so that annotations land on its source lines.
  report:
    description: Where to leave the HTML report.
    default: heapscope-report.html
  comment:
    description: Whether to keep one comment on the pull request up to date. It needs the permission to write to pull requests.
    default: "false"
  token:
    description: The token for that comment.
    default: ${{ github.token }}
outputs:
  verdict:
    description: pass, fail, inconclusive or error.
    value: ${{ steps.check.outputs.verdict }}
  report:
    description: The report's path, for actions/upload-artifact. Empty if there is none.
    value: ${{ steps.check.outputs.report }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      # Inputs reach the script through its environment, never as part of its text.
      run: '"$GITHUB_ACTION_PATH/packaging/action"'
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SOURCE_ROOT: ${{ inputs.source-root }}
        INPUT_REPORT: ${{ inputs.report }}
    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-comment"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
