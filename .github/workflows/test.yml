name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  NO_COLOR: '1'

# REQUIRE_ALL_TESTS is not set: the tests that need ../shared skip themselves here.
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - name: Install bubblewrap and ripgrep
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap ripgrep
          # Ubuntu keeps from bubblewrap the user namespaces that it needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm test

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - name: Install buildah and debootstrap
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq buildah debian-archive-keyring debootstrap
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install mise
        run: micromamba create -y -q -p "$RUNNER_TEMP/mise" -c conda-forge mise
      - name: Build the image and boot it
        run: sudo env "PATH=$PATH" "TEST_MISE=$RUNNER_TEMP/mise/bin/mise" NO_COLOR=1 npm run test:image
