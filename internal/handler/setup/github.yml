# Gives each pull request the verdict of `flow ci`.
# A pull request can edit this file, so make the job a required check and have a code owner review .github/ and .flow/.
name: flow

on:
  pull_request:
    # With "edited", a pass for one base does not stay when the pull request is pointed at another.
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

concurrency:
  group: flow-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  flow:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # flow fetches the base, the history and the ledger itself, with the read-only token that this step leaves.
      - uses: actions/checkout@v4

      # EDIT THIS STEP: flow has no public address yet, so say how this job gets the binary.
      # Put a version that you have pinned on the PATH. Never take it from the pull request's own files.
      - name: Get flow (EDIT THIS STEP)
        run: |
          if ! command -v flow; then
            echo "::error::This job has no flow. Edit the step 'Get flow' in .github/workflows/flow.yml."
            exit 1
          fi

      # If the runner lacks a tool that the gates need, install it here.

      - name: Check the pull request
        run: flow ci --format github
