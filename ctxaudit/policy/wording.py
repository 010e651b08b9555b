"""A judgement in words, for findings and for the table."""

from ctxaudit.base.messages import listed
from ctxaudit.policy.verdicts import Judgement, Trial

_SHOWN = 3


def gap(judgement: Judgement) -> str:
    """What gets through, as a clause. The judgement has gaps."""
    gaps = judgement.gaps
    if judgement.verdict == "unenforced":
        return f"no setting stops {listed((trial.danger.name for trial in gaps), 'or', _SHOWN)}"
    if judgement.verdict == "contradicted":
        approved = (_label(trial) for trial in gaps if trial.is_pre_approved)
        return f"the settings pre-approve {listed(approved, most=_SHOWN)}"
    labels = list(dict.fromkeys(map(_label, gaps)))
    return f"{listed(labels, most=_SHOWN)} {'gets' if len(labels) == 1 else 'get'} through"


def _label(trial: Trial) -> str:
    return trial.danger.name if trial.danger.guessed else trial.spelling.label
