name: ontoloki
description: Review each term that a pull request changes, and fail on a mistake or a regression.
branding:
  icon: check-circle
  color: blue

inputs:
  config:
    description: The ontoloki.toml that names the inputs, settings, thresholds and exceptions.
    default: ontoloki.toml
  baseline:
    description: A file from `ontoloki baseline`, or a results.json. It takes the place of base-ref.
    default: ""
  base-ref:
    description: >-
      A commit, branch or tag whose files are evaluated to make the baseline. By default, the base
      of the pull request.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: ERROR, WARN, INFO or none. By default, what the config says, or else ERROR.
    default: ""
  comment:
    description: >-
      Set it to true for one pull-request comment, which is updated in place. The job needs the
      permission `pull-requests: write`.
    default: "false"
  artifact:
    description: The name under which the report is uploaded. Leave it empty to upload nothing.
    default: ontoloki

outputs:
  folder:
    description: Holds report.html, results.json, check.md, check.tsv, junit.xml and the rest.
    value: ${{ steps.evaluate.outputs.folder }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/ontoloki-venv"
        "$RUNNER_TEMP/ontoloki-venv/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
        # Compiled code is good for one processor, one Python, and one version of the source.
        "$RUNNER_TEMP/ontoloki-venv/bin/python" -P -m ontoloki.numeric.cache >> "$GITHUB_OUTPUT"

    - name: Restore the compiled code
      id: compiled
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ontoloki-compiled
        key: ${{ steps.install.outputs.key }}

    - name: Evaluate
      id: evaluate
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        NUMBA_CACHE_DIR: ${{ runner.temp }}/ontoloki-compiled
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/ontoloki.XXXXXX")
        "$RUNNER_TEMP/ontoloki-venv/bin/ontoloki" evaluate --config "$CONFIG" --out "$folder"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - name: Keep the compiled code
      if: steps.compiled.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ontoloki-compiled
        key: ${{ steps.install.outputs.key }}

    - name: Evaluate the base
      id: base
      if: inputs.baseline == '' && inputs.base-ref != ''
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        BASE_REF: ${{ inputs.base-ref }}
        NUMBA_CACHE_DIR: ${{ runner.temp }}/ontoloki-compiled
      run: |
        base=$(mktemp -d "$RUNNER_TEMP/ontoloki-base.XXXXXX")
        folder=$(dirname "$CONFIG")
        old="$base/tree/$(git -C "$folder" rev-parse --show-prefix)"
        shallow=$(git -C "$folder" rev-parse --is-shallow-repository | grep true || true)
        git -C "$folder" fetch --quiet --no-tags ${shallow:+--depth 1} origin -- "$BASE_REF"
        git -C "$folder" worktree add --quiet --detach "$base/tree" FETCH_HEAD
        mkdir -p "$old"
        cp "$CONFIG" "$old/.proposed.toml"
        # Today's config comes first, so that a change of settings can still be compared.
        # The base's own config serves when the change adds or renames an input.
        for config in .proposed.toml "$(basename "$CONFIG")"; do
          if GITHUB_STEP_SUMMARY="$base/why.md" "$RUNNER_TEMP/ontoloki-venv/bin/ontoloki" \
            evaluate --config "$old/$config" --out "$base/out"; then
            echo "results=$base/out/results.json" >> "$GITHUB_OUTPUT"
            exit 0
          fi
        done
        echo "::warning title=ontoloki::The base could not be evaluated, so this run cannot find regressions from it."
        echo "The base could not be evaluated, so **this change was not reviewed**. The log says why." >> "$GITHUB_STEP_SUMMARY"

    - name: Check
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        FOLDER: ${{ steps.evaluate.outputs.folder }}
        BASELINE: ${{ inputs.baseline || steps.base.outputs.results }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        "$RUNNER_TEMP/ontoloki-venv/bin/ontoloki" check "$FOLDER" --config "$CONFIG" \
          ${BASELINE:+--baseline "$BASELINE"} ${FAIL_ON:+--fail-on "$FAIL_ON"} \
          --out "$FOLDER/check.tsv" --out "$FOLDER/check.md" --out "$FOLDER/junit.xml"

    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number && steps.install.outcome == 'success' }}
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        FOLDER: ${{ steps.evaluate.outputs.folder }}
        NUMBER: ${{ github.event.pull_request.number }}
        GITHUB_TOKEN: ${{ github.token }}
      run: |
        "$RUNNER_TEMP/ontoloki-venv/bin/python" -P -m ontoloki.gate.pull_request \
          "$NUMBER" "$CONFIG" "${FOLDER:-$RUNNER_TEMP}/check.md"

    - name: Upload the report
      if: ${{ !cancelled() && inputs.artifact != '' && steps.evaluate.outputs.folder != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.evaluate.outputs.folder }}
