name: Test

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
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7

      - name: Lint and test
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Install a software OpenGL driver
        if: runner.os == 'Windows'
        uses: ssciwr/setup-mesa-dist-win@v3
      - name: Test in PowerShell 5.1
        if: runner.os == 'Windows'
        shell: powershell
        env:
          GALLIUM_DRIVER: llvmpipe
        run: |
          Set-DisplayResolution -Width 1920 -Height 1080 -Force
          uv run --extra test pytest

      - name: Test in zsh
        if: runner.os == 'macOS'
        shell: zsh -e {0}
        run: uv run --extra test pytest
