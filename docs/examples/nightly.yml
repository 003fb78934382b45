# Tests each night's build against a baseline. Copy it to .github/workflows/, change the build
# step and the implementation's name, and set the variables SVT_REPOSITORY and SVT_COMMIT.
name: SysML v2 conformance

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.SVT_REPOSITORY }}
          ref: ${{ vars.SVT_COMMIT }}
          path: svt-source
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install ./svt-source
      - name: Build the tool
        run: make bin/sysml-jupyter-kernel
      - name: Test it
        run: >-
          svt try --all --implementation opensysml --binary bin/sysml-jupyter-kernel
          --shard "$SHARD/2" --baseline sysml-baseline.yaml --fail-on regression
          --save "shards/$SHARD.jsonl"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.SVT_REPOSITORY }}
          ref: ${{ vars.SVT_COMMIT }}
          path: svt-source
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install ./svt-source
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Combine the shards
        run: |
          svt trial add shards/*.jsonl
          svt export junit --trial --baseline sysml-baseline.yaml --out results
          cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
          svt view --trial --out results
          svt testrun failures --trial --bundles results/bundles
      - uses: actions/upload-artifact@v7
        with:
          name: results
          path: results/
