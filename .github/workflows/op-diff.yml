name: Op diff

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
    inputs:
      old:
        description: The TensorFlow to diff from
        default: pypi:tensorflow
      new:
        description: The TensorFlow to diff to
        default: pypi:tf-nightly

permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          old: ${{ inputs.old || 'pypi:tensorflow' }}
          new: ${{ inputs.new || 'pypi:tf-nightly' }}
