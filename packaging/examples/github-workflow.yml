# It runs the scenarios of heapscope.toml. Commit the file from: heapscope check --save-baseline memory-baseline.json
name: Memory
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  memory:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: haskell-actions/setup@v2
      - id: heapscope
        # In your repository: OWNER/heapscope@REF, or the folder that you check heapscope out into.
        uses: ./
        with:
          baseline: memory-baseline.json
          comment: true
      - if: ${{ !cancelled() && steps.heapscope.outputs.report != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: heapscope-report
          path: ${{ steps.heapscope.outputs.report }}
