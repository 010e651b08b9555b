"""The wrong names and places that several agents have in common."""

import re

from ctxaudit.agents.definition import Mistake

WRONG_CASE = "letter case counts in a file name on Linux"
WRONG_PLACE = "it does not look in this folder"


def in_skill_folders(*folders: str) -> tuple[Mistake, ...]:
    folder = f"(?:{'|'.join(map(re.escape, folders))})"
    flat = "a skill must be a folder with a SKILL.md"
    return (
        Mistake(rf"({folder}/.+)/(?i:skill\.md)", r"\1/SKILL.md", WRONG_CASE),
        Mistake(rf"({folder}/[^/]+)\.md", r"\1/SKILL.md", flat, is_any_name=True),
    )
