# Goes beside pull-request.yml, on your default branch, and comments on pull requests from forks.
# Its token can write, so it is safe only while the job holds these two steps alone: the checkout is of your
# own branch, and ctxaudit reads the pull request from git objects and runs none of it.
name: ctxaudit comment
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [ctxaudit]
    types: [completed]
permissions: {}
concurrency:
  group: ctxaudit-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}
  cancel-in-progress: true
jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      # Put in the repository that holds your copy of ctxaudit, and a commit of it.
      - uses: OWNER/ctxaudit@0000000000000000000000000000000000000000
