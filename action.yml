name: looparch
description: Lint loop architectures, keep their diagrams current, and show reviewers what a change does.

inputs:
  files:
    description: The files to lint and compare, one path or glob on each line. `.` is this repository's agent workflows.
    default: |
      *.looparch.yaml
      *.looparch.yml
  docs:
    description: The Markdown documents with looparch markers, one path or glob on each line.
    default: ""
  render:
    description: The arguments of `looparch render`, one call on each line.
    default: ""
  mode:
    description: "`check` fails on a stale diagram; `regenerate` writes it again."
    default: check
  strict:
    description: "`true` fails on warnings too."
    default: "false"
  base:
    description: The git revision to compare with, in the job summary. Empty for no comparison.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: "`important` fails on any change that needs a close look. Or name kinds of change, such as `exposure`."
    default: ""
  python:
    description: A Python of version 3.11 or later.
    default: python3

# Inputs reach the scripts only through the environment, so that none is ever read as shell code.
runs:
  using: composite
  steps:
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/looparch"
        "$RUNNER_TEMP/looparch/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Summarise, lint and check
      shell: bash
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_DOCS: ${{ inputs.docs }}
        INPUT_RENDER: ${{ inputs.render }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        "$RUNNER_TEMP/looparch/bin/looparch" ci action
