name: ctxaudit
description: Comments on pull requests with what an edit to agent instructions costs and breaks.
branding:
  icon: file-text
  color: blue

inputs:
  path:
    description: The folder to report on, from the workspace.
    default: .
  fail-on:
    description: The mildest new finding that fails the job (error, warning or note), or never.
    default: never
  max-added-tokens:
    description: Fail when a pull request adds more than this to what any agent loads at every start.
    default: ""
  sarif-file:
    description: Also write all findings to this file as SARIF.
    default: ""
  ab-results:
    description: A folder of `ctxaudit ab` results whose report is attached.
    default: ""
  comment:
    description: Whether to comment. The job summary and annotations are always written.
    default: "true"
  token:
    description: Needs `pull-requests` write access to comment.
    default: ${{ github.token }}
  bot-login:
    description: The account that comments, when the token is your own GitHub App's.
    default: github-actions[bot]

outputs:
  findings:
    description: The number of new or worse findings.
    value: ${{ steps.audit.outputs.findings }}
  errors:
    description: How many of those are errors.
    value: ${{ steps.audit.outputs.errors }}
  fixed:
    description: The number of findings fixed.
    value: ${{ steps.audit.outputs.fixed }}
  tokens-added:
    description: The largest rise in what an agent loads at every start; negative when all changes are savings.
    value: ${{ steps.audit.outputs.tokens-added }}
  comment-url:
    description: The comment's address, when there is one.
    value: ${{ steps.audit.outputs.comment-url }}

runs:
  using: composite
  steps:
    # Python runs with -I and outside the workspace, so that it imports nothing from the pull request.
    - id: plan
      name: Find Python
      shell: bash
      env:
        INPUT_AB_RESULTS: ${{ inputs.ab-results }}
      run: |
        cd "$RUNNER_TEMP"
        python="$(command -v python3 || command -v python || true)"
        if [ -z "$python" ] || ! "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
          echo "::error::ctxaudit needs Python 3.11 or later. Run actions/setup-python first."
          exit 2
        fi
        if [ -n "$INPUT_AB_RESULTS" ]; then needs=product; else needs=audit; fi
        home="$RUNNER_TEMP/ctxaudit"
        stamp="$({ echo "$python $home"; "$python" -I -VV; cat "$GITHUB_ACTION_PATH/requirements/$needs.lock"; } | cksum)"
        {
          echo "needs=$needs"
          echo "home=$home"
          echo "key=ctxaudit-$RUNNER_OS-$RUNNER_ARCH-${stamp// /-}"
        } >> "$GITHUB_OUTPUT"

    - id: cache
      name: Restore ctxaudit's packages
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.home }}
        key: ${{ steps.plan.outputs.key }}

    - id: install
      name: Install ctxaudit
      shell: bash
      env:
        CTXAUDIT_HOME: ${{ steps.plan.outputs.home }}
        CTXAUDIT_NEEDS: ${{ steps.plan.outputs.needs }}
      run: |
        cd "$RUNNER_TEMP"
        python="$(PYTHON='' sh "$GITHUB_ACTION_PATH/scripts/install" "$CTXAUDIT_HOME" "$CTXAUDIT_NEEDS")"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    # Saved at once, before any later step of the job can touch it.
    - name: Save ctxaudit's packages
      if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.home }}
        key: ${{ steps.plan.outputs.key }}

    - id: audit
      name: Audit agent instructions
      shell: bash
      env:
        CTXAUDIT_PYTHON: ${{ steps.install.outputs.python }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MAX_ADDED_TOKENS: ${{ inputs.max-added-tokens }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_AB_RESULTS: ${{ inputs.ab-results }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_BOT_LOGIN: ${{ inputs.bot-login }}
      run: |
        cd "$RUNNER_TEMP"
        "$CTXAUDIT_PYTHON" -I -m ctxaudit.github
