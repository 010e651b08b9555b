"""Results that no agent produced, for testing what is made of them."""

from ctxaudit.documents import Document
from ctxaudit.experiment.folders import MANIFEST, RESULT
from ctxaudit.experiment.harness import SHARED_RUNS
from ctxaudit.experiment.pieces import digest, section_arms
from ctxaudit.experiment.records import Arm, Manifest, Piece, Pins, Task, Tokens, Trial

PINS = Pins(
    agent="builtin",
    agent_version="0.1.0",
    model="claude-haiku-4-5-20251001",
    effort="",
    endpoint="api.anthropic.com",
    scripted=False,
    machine="Linux x86_64, 2 CPUs, 24 GiB",
    sandbox="bubblewrap",
    limits={"turns": 60, "seconds": 900, "cost": 2},
    jobs=1,
)


def manifest(arms=("without",), tasks=1, repeats=10, started="2027-01-01T00:00:00Z", **pins):
    """`arms` are names or Arm records. Tasks are named t0, t1 and so on."""
    shared = {"commit": "c" * 40, "tree": "d" * 40, "prompt": "Fix it.", "setup": "", "check": "make test"}
    return Manifest(
        started=started,
        identity="e" * 12,
        pins=PINS.model_copy(update=pins),
        seed=1,
        tasks=[Task(id=f"t{n}", protected=(), network=False, **shared) for n in range(tasks)],
        arms=[Arm(name=a, context="a" * 40, effort="") if isinstance(a, str) else a for a in ("with", *arms)],
        repeats=repeats,
    )


def section_arm(name="section:AGENTS.md#Style", guard=False, digest="0"):
    path, _, heading = name.removeprefix("section:").partition("#")
    piece = Piece(kind="section", path=path, name=heading, line=3, tokens=90, digest=digest, guard=guard)
    return Arm(name=name, context="b" * 40, effort="", piece=piece)


def trials(run, outcome):
    """`outcome(task number, arm name, repeat)` gives whether the trial passed, and its cost."""
    made, tokens = [], Tokens(input=9000, output=400)
    for arm in run.arms:
        shared = {"arm": arm.name, "pins": run.pins_of(arm), "context": arm.context, "ending": "finished"}
        for number, task in enumerate(run.tasks):
            for repeat in range(1, run.repeats + 1):
                passed, cost = outcome(number, arm.name, repeat)
                measures = {"outcome": "passed" if passed else "failed", "cost": cost, "tokens": tokens}
                made.append(Trial(task=task.id, commit=task.commit, repeat=repeat, **shared, **measures))
    return made


def write_run(folder, run, results):
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_text(run.model_dump_json())
    for number, trial in enumerate(results):
        (place := folder / "trials" / str(number)).mkdir(parents=True)
        (place / RESULT).write_text(trial.model_dump_json())
    return folder


def store_run(root, heading, costs):
    """A scripted run that leaves one section of CLAUDE.md out. `costs`: with it, without it, the repeat."""
    parsed = Document("CLAUDE.md", (root / "CLAUDE.md").read_text())
    section = section_arms(parsed)[name := f"section:CLAUDE.md#{heading}"]
    arm = section_arm(name, digest=digest(parsed.source(section.line, section.end_line)))
    run = manifest([arm, "repeat"], started="2026-12-01T00:00:00Z", scripted=True)
    cost_of = dict(zip(("with", name, "repeat"), costs, strict=True))
    results = trials(run, lambda _, arm, repeat: (repeat > 2, cost_of[arm] * (1 + repeat / 100)))
    write_run(root / SHARED_RUNS / "one", run, results)
