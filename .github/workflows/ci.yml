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
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: python:3.11-bookworm  # Debian 12, whose own ROCm the tests build with
      options: --privileged  # tools/rocm-root mounts folders
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Lint, build and test
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
