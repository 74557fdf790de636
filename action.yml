name: looparch
description: Lint loop architectures, keep their diagrams current, and show reviewers what a change does.

inputs:
  files:
    description: The files to lint and compare, one path or glob on each line.
    default: "*.looparch.yaml"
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

    # This comes first, so that reviewers get it even when a check fails.
    - name: Summarise the change
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        BASE: ${{ inputs.base }}
      run: |
        [ -n "$BASE" ] || exit 0
        git cat-file -e --end-of-options "$BASE^{commit}" 2>/dev/null ||
          git fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE"
        shopt -s globstar 2>/dev/null || true
        IFS=$'\n'
        # A glob no longer finds a file that the change deletes, but git does.
        set -f
        deleted=$(for pattern in $FILES; do
          git diff -z --name-only --relative --no-renames --diff-filter=D "$BASE" -- ":(glob)$pattern" | tr '\0' '\n'
        done)
        set +f
        for file in $(for found in $FILES; do [ ! -e "$found" ] || echo "$found"; done) $deleted; do
          "$RUNNER_TEMP/looparch/bin/looparch" diff --base="$BASE" -f markdown -- "$file" ||
            echo "A file could not be compared; the log says why."
          echo
        done >> "$GITHUB_STEP_SUMMARY"

    - name: Lint
      shell: bash
      env:
        FILES: ${{ inputs.files }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(-f github)
        [ "$STRICT" != true ] || flags+=(--strict)
        shopt -s globstar 2>/dev/null || true
        IFS=$'\n'
        "$RUNNER_TEMP/looparch/bin/looparch" lint "${flags[@]}" -- $FILES

    - name: Check or regenerate the diagrams
      shell: bash
      env:
        DOCS: ${{ inputs.docs }}
        RENDER: ${{ inputs.render }}
        MODE: ${{ inputs.mode }}
      run: |
        case "$MODE" in
          check) flag=--check ;;
          regenerate) flag= ;;
          *) echo "::error::The input 'mode' is check or regenerate."; exit 2 ;;
        esac
        looparch="$RUNNER_TEMP/looparch/bin/looparch"
        status=0
        # xargs parts words and honours quotes, but runs and expands nothing.
        while read -r call; do
          [ -z "$call" ] || xargs "$looparch" render $flag <<< "$call" || status=1
        done <<< "$RENDER"
        shopt -s globstar 2>/dev/null || true
        IFS=$'\n'
        [ -z "$DOCS" ] || "$looparch" embed $flag -- $DOCS || status=1
        exit "$status"
