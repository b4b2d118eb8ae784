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
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install nvcc
        run: |
          curl -fsSL -o /tmp/keyring.deb https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i /tmp/keyring.deb
          apt-get update -qq
          apt-get install -qqy --no-install-recommends cuda-minimal-build-13-0 cuda-driver-dev-13-0
          echo /usr/local/cuda-13.0/bin >> "$GITHUB_PATH"
      - name: Lint, build and test
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
