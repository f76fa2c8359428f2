# Builds and tries the files of a release. For a tag, it puts them in a draft on the releases page.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # buildah and the tests use chroot and namespaces.
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: scripts/release
      - run: scripts/test packaging
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist

  macos:
    runs-on: macos-15
    strategy:
      matrix:
        python: ["3.10", "3.11", "3.12", "3.13", "3.14"]
    env:
      MACOSX_DEPLOYMENT_TARGET: "15.0" # Homebrew's libraries are built for the runner's.
      AWS_EC2_METADATA_DISABLED: "true"
      AWS_ACCESS_KEY_ID: test
      AWS_SECRET_ACCESS_KEY: test
      AWS_DEFAULT_REGION: us-east-1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Build a wheel that carries Homebrew's libraries and their licences
        run: |
          source scripts/setup.sh
          need_packages "${BUILD_PACKAGES[@]}"
          mkdir bindings/python/statordb/licenses
          for formula in abseil cli11 icu4c libdeflate libmd simdjson xxhash yaml-cpp; do
            find -H "$(brew --prefix "$formula")" -maxdepth 1 \( -name 'LICENSE*' -o -name 'COPYING*' \) \
              -exec cat {} + >"bindings/python/statordb/licenses/$formula.txt"
          done
          pip install delocate
          pip wheel --no-deps --wheel-dir build/wheel .
          delocate-wheel --wheel-dir dist build/wheel/*.whl
      - name: Run the payroll example and the wire cases
        run: |
          python -m venv build/user
          build/user/bin/pip install dist/*.whl pytest
          cp -r examples "$RUNNER_TEMP"
          sh tests/packaging/use_installed.sh "$PWD/build/user" "$RUNNER_TEMP"
          STATOR_BUILD=build/user/bin build/user/bin/pytest tests/server/test_cases.py
      - uses: actions/upload-artifact@v4
        with:
          name: macos-${{ matrix.python }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          tar --remove-files -czf playground.tar.gz playground
          sha256sum -- *.gz *.tar *.tgz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." -- *
        env:
          GH_TOKEN: ${{ github.token }}
