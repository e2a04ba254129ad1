# It runs the scenarios of heapscope.toml. Commit the file from: heapscope check --save-baseline memory-baseline.json
# The job's image needs GHC, cabal and heapscope's .deb.
memory:
  before_script:
    - cabal update
  script:
    - heapscope check --baseline memory-baseline.json --write html=heapscope-report.html --write junit=heapscope.xml
  artifacts:
    when: always
    paths: [heapscope-report.html]
    reports:
      junit: heapscope.xml
