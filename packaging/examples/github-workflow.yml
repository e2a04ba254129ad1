name: Memory
on: pull_request
permissions:
  contents: read
jobs:
  memory:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: haskell-actions/setup@v2
      - name: Profile
        run: cabal run --ghc-options=-rtsopts --enable-profiling --profiling-detail=late exe:app -- +RTS -hc -i0.05 -P -RTS
      - id: heapscope
        # In your repository: OWNER/heapscope@REF, or the folder that you check heapscope out into.
        uses: ./
        with:
          files: |
            app.hp
            app.prof
          baseline: memory-baseline.json
      - if: ${{ !cancelled() && steps.heapscope.outputs.report != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: heapscope-report
          path: ${{ steps.heapscope.outputs.report }}
