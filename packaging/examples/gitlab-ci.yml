# The job's image needs GHC, cabal and heapscope's .deb.
memory:
  script:
    - cabal run --ghc-options=-rtsopts --enable-profiling --profiling-detail=late exe:app -- +RTS -hc -i0.05 -P -RTS
    - heapscope report app.hp app.prof --baseline memory-baseline.json -o heapscope-report.html
    - heapscope check app.hp app.prof --baseline memory-baseline.json --format junit > heapscope.xml
  artifacts:
    when: always
    paths: [heapscope-report.html]
    reports:
      junit: heapscope.xml
