"""The files of ours that a repository may hold."""

EXPERIMENT_FILE = "harness/experiment.yaml"
LEDGER_FILE = "harness/scaffold-ledger.md"
TASKS_FILE = "harness/ablation-tasks.md"
SHARED_RUNS = "harness/runs"
"""Where a team that wants its results in the repository puts them, with `--results`."""
HARNESS_FILES = (EXPERIMENT_FILE, LEDGER_FILE, TASKS_FILE, SHARED_RUNS)
"""They name the tasks, their solutions and the sections under test, so no trial may see them."""
