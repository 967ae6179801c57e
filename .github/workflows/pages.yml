name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: pages

jobs:
  examples:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install .
      # Status 1 means that an example failed, which the site reports.
      - run: opdoc examples --dtypes --xla --shard "$SHARD/2" -o "examples-$SHARD.json" || test $? -eq 1
        env:
          SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v6
        with:
          name: examples-${{ matrix.shard }}
          path: examples-*.json

  publish:
    needs: examples
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install .
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: opdoc build --examples examples-1.json --examples examples-2.json
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
