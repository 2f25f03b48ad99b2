# This workflow has not run yet, so Windows and macOS are still untested.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", bin: .venv/bin }
          - { os: macos-latest, python: "3.12", bin: .venv/bin }
          # These two files test with POSIX's signals, limits and forks.
          - os: windows-latest
            python: "3.13"
            bin: .venv/Scripts
            skip: --ignore tests/pipeline/test_faults.py --ignore tests/pipeline/test_cluster.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Run a user's first command
        run: python start.py show power
      - run: python start.py --setup dev
      - run: ${{ matrix.bin }}/python -m playwright install --with-deps chromium
      - if: runner.os == 'Linux'
        run: make lint
      - run: ${{ matrix.bin }}/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder ${{ matrix.skip }}
