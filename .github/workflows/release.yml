# Releases the version that CMakeLists.txt names. The tag goes on a commit of its own that adds the
# archives' checksums to the Action, so a branch never offers a binary older than its sources.
name: release
on: workflow_dispatch
permissions: {}

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The build's C library is the oldest that the archive runs on.
    container:
      image: debian:12
      # The tests use the sandbox, whose namespaces Docker would refuse.
      options: --privileged
    permissions:
      contents: read
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*' && scripts/release/build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/packages

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: build/packages
          merge-multiple: true
      - name: Tag and publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=$(scripts/release/record "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" build/packages/*.tar.gz)
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit -a -m "Release $tag"
          git tag "$tag"
          gh auth setup-git
          git push origin "$tag"
          gh release create "$tag" --verify-tag --generate-notes build/packages/*
