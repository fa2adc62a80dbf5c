# This workflow has never been run: it has only been checked with actionlint.
# famgui itself has been run on Linux and under Wine only, so expect failures on the other two systems at first.
name: Check

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install the system's packages
        run: |
          case "$RUNNER_OS" in
            Linux) sudo "$(command -v python)" packaging/system_packages.py ;;
            macOS) brew install exiftool ;;
            Windows) choco install --no-progress exiftool ;;
          esac
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: python packaging/launch.py test

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-24.04, folder: famgui, program: famgui/famgui}
          - {system: windows-2025, folder: famgui, program: famgui/famgui.com}
          - {system: macos-15, folder: famgui.app, program: famgui.app/Contents/MacOS/famgui}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: sudo "$(command -v python)" packaging/system_packages.py
      - if: runner.os == 'Linux'
        run: sudo apt-get install -y ninja-build
      - if: runner.os == 'Windows'
        uses: ilammy/msvc-dev-cmd@v1
      - if: runner.os == 'Windows'
        run: choco install --no-progress nsis && echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python packaging/build_bundle.py
      - name: Index the manual's pictures with it
        run: dist/${{ matrix.program }} index docs --library "$RUNNER_TEMP/library" --models builtin
      - name: Pack it, since an upload would lose its links and permissions
        run: tar -czf famgui.tar.gz -C dist ${{ matrix.folder }}
      - uses: actions/upload-artifact@v4
        with:
          name: famgui-${{ matrix.system }}
          path: famgui.tar.gz

  wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install uv
      - run: python packaging/check_wheels.py
