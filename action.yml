name: codenat
description: Point at the lines of a pull request that do not fit the repository's own code.
branding:
  icon: search
  color: blue

inputs:
  fail:
    description: Whether findings fail the job, `true` or `false`. By default, only if `fail-on` is given.
    default: ""
  fail-on:
    description: >-
      The lowest confidence that fails the job, `certain`, `likely` or `possible`, in place of the
      repository's setting.
    default: ""
  sensitivity:
    description: "`low`, `normal` or `high`, in place of the repository's setting."
    default: ""
  base:
    description: The id of the commit that the change is to be merged into.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  head:
    # The job has checked out a test merge, whose line numbers are not the pull request's.
    description: The id of the change's last commit.
    default: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        # The job's other steps keep their own Python. So ours name the folder of libpython themselves.
        update-environment: false
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/codenat-cache
        key: codenat-${{ runner.os }}-${{ inputs.head }}
        restore-keys: codenat-${{ runner.os }}-
    - name: Install codenat
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I and -P keep the checkout, which the pull request controls, off the module path.
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m pip install --quiet --target "$RUNNER_TEMP/codenat" "$GITHUB_ACTION_PATH"
    - name: Fetch the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
      run: |
        if [ -z "$BASE" ] || [ -z "$HEAD" ]; then
          echo "::error::codenat needs a pull request, or the inputs base and head."
          exit 2
        elif [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow --end-of-options origin "$BASE" "$HEAD"
        elif ! git merge-base --end-of-options "$BASE" "$HEAD" >/dev/null 2>&1; then
          git fetch --quiet --no-tags --end-of-options origin "$BASE" "$HEAD"
        fi
        # codenat never fetches. In a partial clone, a diff makes git fetch all that it compares.
        if git config --get-regexp '^(remote\..*\.promisor|extensions\.partialclone)$' >/dev/null; then
          nothing=$(git hash-object -t tree --stdin </dev/null)
          fork=$(git merge-base --end-of-options "$BASE" "$HEAD") || fork=$nothing
          for start in "$nothing" "$fork"; do
            git diff-tree -r --shortstat --end-of-options "$start" "$HEAD" >/dev/null
          done
        fi
    - name: Check the new lines
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHONPATH: ${{ runner.temp }}/codenat
        CODENAT_CACHE_DIR: ${{ runner.temp }}/codenat-cache
        RANGE: ${{ inputs.base }}..${{ inputs.head }}
        SENSITIVITY: ${{ inputs.sensitivity }}
        FAIL: ${{ inputs.fail }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        check=("$PYTHON" -P -m codenat check --commit "$RANGE")
        [ -z "$SENSITIVITY" ] || check+=(--sensitivity "$SENSITIVITY")
        [ -z "$FAIL_ON" ] || check+=(--fail-on "$FAIL_ON")
        case "${FAIL:-${FAIL_ON:+true}}" in
          true) ;;
          false | "") check+=(--exit-zero) ;;
          *) echo "::error::The input fail must be true or false." && exit 2 ;;
        esac
        "${check[@]}" --exit-zero --format markdown >>"$GITHUB_STEP_SUMMARY"
        "${check[@]}" --format github
