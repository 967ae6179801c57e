name: opdoc
description: Diff the op API of two TensorFlows, or check that a model runs on one.
branding:
  icon: git-pull-request
  color: purple

inputs:
  old:
    description: The SOURCE to diff from, such as 2.15 or pypi:tensorflow==2.21.0.
    default: ""
  new:
    description: The SOURCE to diff to.
    default: ""
  ignore:
    description: A file of accepted changes.
    default: ""
  all:
    description: Whether the diff includes internal and test ops.
    default: "false"
  model:
    description: A SavedModel, GraphDef or MetaGraph to check, in place of a diff.
    default: ""
  against:
    description: The SOURCE that should run the model.
    default: installed
  device:
    description: The device that should run the model.
    default: cpu
  imports:
    description: Modules that register custom ops, separated by spaces.
    default: ""
  fail-on:
    description: When the step fails (breaking, warning or never).
    default: breaking
  python-version:
    description: The Python that runs opdoc, 3.11 or later.
    default: "3.11"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
    - name: Install opdoc
      shell: bash
      run: python -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Run opdoc
      id: opdoc
      shell: bash
      env:
        OPDOC_OLD: ${{ inputs.old }}
        OPDOC_NEW: ${{ inputs.new }}
        OPDOC_IGNORE: ${{ inputs.ignore }}
        OPDOC_ALL: ${{ inputs.all }}
        OPDOC_MODEL: ${{ inputs.model }}
        OPDOC_AGAINST: ${{ inputs.against }}
        OPDOC_DEVICE: ${{ inputs.device }}
        OPDOC_IMPORTS: ${{ inputs.imports }}
        OPDOC_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        options=(--format=github "--fail-on=$OPDOC_FAIL_ON" "--summary=$GITHUB_STEP_SUMMARY")
        read -r -a modules <<< "$OPDOC_IMPORTS"
        for module in "${modules[@]}"; do options+=("--import=$module"); done
        if [[ -n "$OPDOC_MODEL" && -z "$OPDOC_OLD$OPDOC_NEW" ]]; then
          opdoc check "${options[@]}" "--against=$OPDOC_AGAINST" "--device=$OPDOC_DEVICE" -- "$OPDOC_MODEL"
        elif [[ -n "$OPDOC_OLD" && -n "$OPDOC_NEW" && -z "$OPDOC_MODEL" ]]; then
          if [[ -n "$OPDOC_IGNORE" ]]; then options+=("--ignore=$OPDOC_IGNORE"); fi
          if [[ "$OPDOC_ALL" == true ]]; then options+=(--all); fi
          opdoc diff "${options[@]}" -- "$OPDOC_OLD" "$OPDOC_NEW"
        else
          echo "::error::Give either old and new, or model."
          exit 2
        fi
