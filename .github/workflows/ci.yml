name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - run: bash .ci/run

  # Hosted Windows and macOS machines have no OpenGL 3.3, so these run all that does not draw.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UV_PYTHON: ${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
      - run: uv run overhand launch demo --lockstep --duration 60 --record lockstep.mcap
      - run: uv run overhand rerun lockstep.mcap --diff
      - run: uv run overhand launch .ci/no-window.yaml --duration 20 --record live.mcap
      - run: uv run pytest tests/runtime/test_launch_files.py tests/runtime/test_recordings.py tests/nodes/blackjack
