name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - run: ./mvnw --batch-mode --no-transfer-progress verify
      - run: packaging/build
      - run: packaging/check-archive target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: cpgscore-${{ matrix.os }}
          path: target/dist/*
          if-no-files-found: error

  r:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - run: Rscript -e 'install.packages("lintr")'
      - run: Rscript lint/lint.R
      - run: packaging/check-r

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [build, r]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum cpgscore-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes cpgscore-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
