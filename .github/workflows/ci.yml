name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# The third-party models are not in the repository. The tests that read them fail under CI=true, and skip otherwise.
defaults:
  run:
    shell: bash

jobs:
  vcpkg:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, preset: msvc }
          - { os: macos-latest, preset: xcode }
          # vcpkg's SDL2 needs the system's X11 and Wayland headers, so the viewer is left to the Debian job.
          - os: ubuntu-latest
            preset: vcpkg
            options: -DVCPKG_MANIFEST_FEATURES=draco;gles;tools;tests -DSINEW_BUILD_VIEWER=OFF
    runs-on: ${{ matrix.os }}
    env:
      PRESET: ${{ matrix.preset }}
      OPTIONS: ${{ matrix.options }}
      VCPKG_ROOT: ${{ github.workspace }}/build/vcpkg-root
      VCPKG_BINARY_SOURCES: clear;files,${{ github.workspace }}/build/vcpkg-cache,readwrite
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build/vcpkg-root
          fetch-depth: 0 # the manifest's versions are in its history
      - uses: actions/cache@v4
        with:
          path: build/vcpkg-cache
          key: vcpkg-${{ matrix.os }}-${{ hashFiles('vcpkg.json') }}
      - name: Configure
        run: |
          read -ra options <<< "$OPTIONS"
          cmake --preset "$PRESET" "${options[@]}"
      - name: Build
        run: cmake --build --preset "$PRESET" --parallel 4
      - name: Test
        run: CI=false ctest --preset "$PRESET" --parallel 4
      - name: Install
        run: cmake --install "build/$PRESET" --config Release --prefix build/installed

  debian:
    name: Debian 12, with the system tests and the lint checks
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: CI=false ./run test
      - run: ./run lint
