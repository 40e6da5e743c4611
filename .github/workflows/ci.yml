name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev test

  # The end-to-end tests lean on Linux x86-64, so the others run the unit tests and the round trip.
  unix:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04-arm, macos-26]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev unit
      - run: ./dev build
      - run: ./dev exec node --test tests/cross/round-trip.test.mjs

  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          update: true
          pacboy: gcc:p cmake:p ninja:p
      - run: cmake -G Ninja -B build -DLUMEN_TESTS=ON -DLUMEN_FETCH_ALL=ON
      - run: cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - run: node --test tests/cross/round-trip.test.mjs
        env:
          LUMEN_BINARY: ${{ github.workspace }}\build\lumen.exe
