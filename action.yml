name: enumlint
description: Reports the switches, tables and bindings that a change to a C or C++ enum left behind.

inputs:
  since:
    description: The branch, tag or commit to compare with. By default, the base of the pull request or push.
    default: ""
  args:
    description: More arguments for `enumlint check`, such as `--exit-zero src`.
    default: ""
  working-directory:
    description: The folder to check.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a26af69be951a213d495a4c3e4e4022e16d87065 # v5.6.0
      with:
        python-version: "3.12"
        update-environment: false
    # -I keeps the checked tree off Python's path.
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/enumlint"
        python="$RUNNER_TEMP/enumlint/bin/python"
        [ -e "$python" ] || python="$RUNNER_TEMP/enumlint/Scripts/python"
        "$python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        "$python" -I "$GITHUB_ACTION_PATH/action/run.py"
