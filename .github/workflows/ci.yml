name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu ships Chromium only as a snap.
    container: node:${{ matrix.node }}-bookworm
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: ["20", "lts"]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
