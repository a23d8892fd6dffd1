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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*' && scripts/release/build
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.runner }}
          path: build/packages

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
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
