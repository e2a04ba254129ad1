name: heapscope
description: Fails on a memory leak or a retention regression in a GHC profile, and says where it is.
branding:
  icon: trending-up
  color: purple
inputs:
  files:
    description: The files of the run, one to a line.
    required: true
  baseline:
    description: Saved baselines or earlier profiles, one to a line.
  config:
    description: The rules. By default heapscope.toml, if there is one.
  source-root:
    description: The package's folder in the repository, so that annotations land on its source lines.
  report:
    description: Where to leave the HTML report.
    default: heapscope-report.html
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
        INPUT_FILES: ${{ inputs.files }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SOURCE_ROOT: ${{ inputs.source-root }}
        INPUT_REPORT: ${{ inputs.report }}
