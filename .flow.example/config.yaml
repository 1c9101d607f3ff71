# flow reads this file from the main checkout, never from a task's worktree.
# Every key but version is optional. docs/reference/config.md lists them all.
version: 1

# The branch that tasks start from and are compared with.
base: main

# Tasks in development at once, and failures of one step before a task is blocked.
concurrency: 2
max_attempts: 3

# Gates run in order in the task's worktree. Each must exit 0 and change no file.
# The contract's checks and hygiene follow them.
gates:
  - {name: lint, run: sh -n total.sh}
  - {name: tests, run: sh test.sh, timeout: 1m}

# Variables for gates, setup and `flow exec`.
env:
  SHOP_URL: http://127.0.0.1:${FLOW_PORT_WEB}

worktrees:
  # Each task gets a port of its own, as FLOW_PORT_WEB.
  ports: [web]
