"""How two runs, or two machines, differ in what an experiment holds still."""

from ctxaudit.experiment.records import Manifest, Pins


def differing_pins(first: Pins, second: Pins) -> list[str]:
    return _differences(_flat(first), _flat(second))


def differing_levers(first: Manifest, second: Manifest) -> list[str]:
    return _differences(_levers(first), _levers(second))


def differs_only_in_jobs(first: Manifest, second: Manifest) -> bool:
    return [lever.partition(" ")[0] for lever in differing_levers(first, second)] == ["jobs"]


def _flat(pins: Pins) -> dict[str, str]:
    limits = {f"the limit on {name}": f"{value:g}" for name, value in pins.limits.items()}
    return {
        name.replace("_", " "): str(value) for name, value in (*pins, *limits.items()) if name != "limits"
    }


def _levers(manifest: Manifest) -> dict[str, str]:
    levers = _flat(manifest.pins) | {"seed": str(manifest.seed)}
    levers |= {f"the context of '{arm.name}'": arm.context[:10] for arm in manifest.arms}
    levers |= {f"the documents of '{arm.name}'": arm.documents[:10] for arm in manifest.arms}
    levers["arms"] = ", ".join(arm.name for arm in manifest.arms)
    levers["tasks"] = ", ".join(task.id for task in manifest.tasks)
    for task in manifest.tasks:
        fields = task.model_dump(exclude={"grading"}) | {"commit": task.commit[:10], "tree": task.tree[:10]}
        levers |= {f"the {name} of '{task.id}'": str(value) for name, value in fields.items()}
    return levers


def _differences(first: dict[str, str], second: dict[str, str]) -> list[str]:
    def brief(value: str) -> str:
        return " ".join(value.split())[:60] or "none"

    changed = (name for name in first if second.get(name, first[name]) != first[name])
    return [f"{name} ({brief(first[name])} → {brief(second[name])})" for name in changed]
