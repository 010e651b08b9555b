"""harness/ablation-tasks.md: the tasks, machine settings and noise floor that the ledger's lifts rest on."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.credentials import mask
from ctxaudit.experiment import wording
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.spec import Experiment
from ctxaudit.output.markup import code, table
from ctxaudit.review.measurements import latest_run

_OPENING = "# Ablation tasks\n\n`ctxaudit review --write` keeps the marked parts. The rest is yours.\n"


def updated_tasks_page(text: str | None, experiment: Experiment | None, runs: Sequence[Run]) -> str:
    """A part that this machine knows nothing of is left alone, since a colleague's run may have filled it."""
    latest = latest_run(runs)
    tasks = experiment.tasks if experiment else latest.manifest.tasks if latest else ()
    rows = [[code(mask(cell) or "none") for cell in (t.id, t.commit[:10], t.setup, t.check)] for t in tasks]
    floors = [run for run in runs if latest and run.manifest.pins == latest.manifest.pins and run.noise_floor]
    parts = (
        (
            "Tasks",
            rows and table(["Task", "Commit", "Setup", "Check"], rows),
            "None yet: `ctxaudit ab init` proposes some.",
        ),
        ("Machine settings", latest and "\n".join(_settings(latest)), "No run yet."),
        ("Noise floor", latest and _noise_floor(floors), "Unmeasured."),
    )
    page = text or _OPENING
    for title, content, otherwise in parts:
        page = _with_part(page, title, content or None, otherwise)
    return page


def _with_part(page: str, title: str, content: str | None, otherwise: str) -> str:
    opening, closing = f"<!-- ctxaudit {title.lower()} -->", f"<!-- end of {title.lower()} -->"
    part = f"{opening}\n\n{content or otherwise}\n\n{closing}"
    # An opening mark whose end someone deleted must not reach over their text to a later end.
    found = re.search(f"^{opening}(?:(?!^<!-- ctxaudit ).)*?^{closing}", page, re.DOTALL | re.MULTILINE)
    if found is None:
        return f"{page.rstrip()}\n\n## {title}\n\n{part}\n"
    return page[: found.start()] + part + page[found.end() :] if content else page


def _settings(run: Run) -> Iterator[str]:
    pins = run.manifest.pins
    yield f"- Run of {code(run.manifest.started[:10])}: {code(wording.agent_text(pins))}"
    yield f"- Machine: {code(pins.machine)}, sandbox {code(pins.sandbox)}, {pins.jobs} at a time"
    yield f"- Limits: {code(', '.join(f'{name} {value:g}' for name, value in pins.limits.items()))}"


def _noise_floor(runs: Sequence[Run]) -> str:
    if not runs or (floor := runs[-1].noise_floor) is None:
        return "Unmeasured under these settings: add `--arm repeat` to a run."
    cost = wording.ratio_text(floor.cost) if floor.cost else "unknown"
    passes = wording.points_text(floor.pass_rate) if floor.pass_rate else "unknown"
    scripted = f" {wording.SCRIPTED}" * runs[-1].manifest.pins.scripted
    return (
        f"The baseline against its own repeat, over {floor.trials} trials: cost {cost}, pass rate {passes}. "
        f"A difference no larger than this is no result.{scripted}"
    )
