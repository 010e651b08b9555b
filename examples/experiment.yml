name: Test a change to the agent instructions
# By hand only, since each run costs money.
on:
  workflow_dispatch:
    inputs:
      arm:
        description: What to compare with the present context, such as pruned or revision:origin/main
        default: pruned
      max-cost:
        description: US dollars
        default: "25"
permissions: {}
concurrency: ctxaudit-ab
jobs:
  experiment:
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Install bubblewrap, and let AppArmor allow it
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap apparmor-profiles
          sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
          sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
      - name: Install ctxaudit
        # Put in the repository that holds your copy of ctxaudit, and a commit of it.
        run: pipx install "git+https://github.com/OWNER/ctxaudit@COMMIT"
      - name: Run harness/experiment.yaml
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ARM: ${{ inputs.arm }}
          MAX_COST: ${{ inputs.max-cost }}
        run: |
          ctxaudit ab --arm "$ARM" --max-cost "$MAX_COST" --jobs 2 --yes \
            --results "$RUNNER_TEMP/runs" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the results, to be unpacked into harness/runs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: runs
          path: ${{ runner.temp }}/runs
