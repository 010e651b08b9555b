"""From an arm's name to the context that it runs with. An arm that would change nothing is refused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ctxaudit.agents.inventory import context_files
from ctxaudit.agents.loading import load, reads
from ctxaudit.auditor import audit
from ctxaudit.base.errors import CtxauditError
from ctxaudit.config import load_config, require_known
from ctxaudit.documents import Document, document
from ctxaudit.experiment.context import Snapshot, moved_text, snapshot
from ctxaudit.experiment.drivers import DRIVERS
from ctxaudit.experiment.pieces import digest, section_arms, section_piece, skill_arm
from ctxaudit.experiment.records import Arm, Piece
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.spec import BASELINE, CHANGE_KINDS, REPEAT, Experiment
from ctxaudit.experiment.tasks.orders import Order, orders_in
from ctxaudit.policy.guards import security_rules
from ctxaudit.prune import prune
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename, is_within, parent
from ctxaudit.usage.instructions import Instructions


@dataclass(frozen=True, slots=True)
class ReadyArm:
    record: Arm
    context: Snapshot
    commands: tuple[Order, ...]


def ready_arms(experiment: Experiment, source: Source) -> list[ReadyArm]:
    """The baseline first."""
    maker = _Maker(experiment, source)
    names = (name for asked in experiment.arms for name in maker.expand(asked))
    return [maker.baseline, *(maker.make(name) for name in dict.fromkeys(names) if name != BASELINE)]


class _Maker:
    def __init__(self, experiment: Experiment, source: Source) -> None:
        self._experiment, self._source, self._repo = experiment, source, source.repo
        self._driver = DRIVERS[experiment.agent]
        self._known: dict[bytes, str] = {}
        self.baseline = self._arm(BASELINE, self._repo, experiment.effort)

    def expand(self, name: str) -> Sequence[str]:
        """`sections` and `skills` stand for an arm for each."""
        if name not in ("sections", "skills"):
            return [name]
        if not (names := list(self._main_sections() if name == "sections" else self._skills())):
            raise CtxauditError(f"the arm '{name}' is empty: {self._experiment.agent} loads no {name} here")
        return names

    def make(self, name: str) -> ReadyArm:
        kind, _, argument = name.partition(":")
        effort = self._experiment.effort
        if kind == REPEAT:
            return self._arm(name, self._repo, effort)
        if kind == "effort":
            if argument == effort:
                raise CtxauditError(f"the arm '{name}' has the baseline's effort")
            return self._arm(name, self._repo, argument)
        view, piece = self._changed(name, kind, argument)
        arm = self._arm(name, view, effort)
        self._require_a_difference(arm, view)
        losses = list(self._losses(view))
        described = {
            "piece": piece,
            "changes": tuple(losses) if kind in CHANGE_KINDS else (),
            "guard": any(lost.guard for lost in losses),
        }
        return replace(arm, record=arm.record.model_copy(update=described))

    def _changed(self, name: str, kind: str, argument: str) -> tuple[Repo, Piece | None]:
        match kind:
            case "section":
                return self._without_section(name)
            case "skill":
                return self._without_skill(name)
            case "revision":
                return self._source.revision(argument), None
            case "patch":
                context = self.baseline.context
                files = {**self._source.head_files, **context.documents, **context.files}
                return self._source.store.view(self._source.patched(files, argument)), None
            case "pruned":
                # With nothing held back, or a result of harm could never be tested again.
                return Overlay(self._repo, prune(audit(self._repo, load_config(self._repo))).changes), None
        return Overlay(self._repo, dict.fromkeys(self.baseline.context.scopes)), None

    def _arm(self, name: str, view: Repo, effort: str) -> ReadyArm:
        if effort and self._driver.efforts:
            require_known("effort", effort, self._driver.efforts)
        store, agents = self._source.store, self._driver.loads_like
        context = snapshot(view, store, self._known)
        record = Arm(
            name=name,
            context=store.tree(context.files),
            documents=store.tree(context.documents) if context.documents else "",
            effort=effort,
            tokens=max(load(view, agent, "").tokens for agent in agents),
        )
        return ReadyArm(record, context, orders_in(Instructions(view, agents)))

    def _losses(self, view: Repo) -> Iterator[Piece]:
        """The baseline's sections that have a line which this view lacks. `guard` is about those lines."""
        for parsed in self._documents():
            kept = {line.strip() for line in (view.text(parsed.path) or "").split("\n")} | {""}
            lost = {number for number, line in enumerate(parsed.lines, 1) if line.strip() not in kept}
            rules = security_rules(self._repo, parsed) if lost else []
            guarding = {number for rule in rules for number in range(rule.line, rule.end_line + 1)}
            for section in parsed.sections:
                if lines := lost.intersection(range(section.line, section.own_end_line + 1)):
                    yield section_piece(parsed, section, section.own_end_line, bool(lines & guarding))

    def _require_a_difference(self, arm: ReadyArm, view: Repo) -> None:
        ours, theirs = arm.context, self.baseline.context
        changed = sorted({path for path, _ in ours.files.items() ^ theirs.files.items()})
        if not changed:
            why = "" if theirs.files else ": the repository has no context files that git would commit"
            raise CtxauditError(f"the arm '{arm.record.name}' has the same context as the baseline{why}")
        sides = (view, ours), (self._repo, theirs)
        if not any(self._is_read(repo, context, path) for repo, context in sides for path in changed):
            raise CtxauditError(
                f"the arm '{arm.record.name}' differs from the baseline only in {', '.join(changed[:5])}, "
                f"which {self._experiment.agent} does not load. `ctxaudit context` shows what it does load."
            )

    def _is_read(self, repo: Repo, context: Snapshot, path: str) -> bool:
        """A file in a skill's folder counts as the skill, and moved text is read through its pointer."""
        if path not in context.files:
            return False
        if path in context.pointers:
            return True
        skills = (p for p in context.files if basename(p) == "SKILL.md" and is_within(path, parent(p)))
        real = next(skills, None) or repo.resolve(path) or path
        folders = {"", context.scopes[path]}
        return any(reads(repo, agent, cwd, real) for agent in self._driver.loads_like for cwd in folders)

    def _documents(self) -> Iterator[Document]:
        for path in dict.fromkeys(
            (*(file.path for file in context_files(self._repo)), *moved_text(self._repo))
        ):
            if path in self.baseline.context.files and (parsed := document(self._repo, path)):
                yield parsed

    def _main_sections(self) -> Iterator[str]:
        """Those of the files loaded at the start, one level below a heading that spans its file."""
        files = (file for agent in self._driver.loads_like for file in load(self._repo, agent, "").loaded)
        parts = {part.section for file in files for part in file.sections(self._repo)}
        for parsed in self._documents():
            for name, section in section_arms(parsed).items():
                if section in parts and parts.isdisjoint(section.children):
                    yield name

    def _skills(self) -> dict[str, list[Document]]:
        """Copies of a skill, kept for different agents, go together."""
        found: dict[str, list[Document]] = {}
        for parsed in self._documents():
            if basename(parsed.path) == "SKILL.md":
                found.setdefault(skill_arm(parsed.path), []).append(parsed)
        context = self.baseline.context
        return {
            name: copies
            for name, copies in found.items()
            if any(self._is_read(self._repo, context, parsed.path) for parsed in copies)
        }

    def _without_section(self, name: str) -> tuple[Repo, Piece]:
        known = {
            arm: (parsed, section)
            for parsed in self._documents()
            for arm, section in section_arms(parsed).items()
        }
        parsed, section = known[require_known("arm", name, known)]
        lines = self._repo.read_bytes(parsed.path).splitlines(keepends=True)
        rest = b"".join(lines[section.end_line :]).lstrip(b"\r\n")
        is_guard = _holds_a_guard(self._repo, parsed, section.line, section.end_line)
        piece = section_piece(parsed, section, section.end_line, is_guard)
        return Overlay(self._repo, {parsed.path: b"".join(lines[: section.line - 1]) + rest}), piece

    def _without_skill(self, name: str) -> tuple[Repo, Piece]:
        known = self._skills()
        if not known:
            raise CtxauditError(f"the arm '{name}' is empty: {self._experiment.agent} loads no skills here")
        copies = known[require_known("arm", name, known)]
        parsed = next(copy for copy in copies if self._is_read(self._repo, self.baseline.context, copy.path))
        folders = [parent(copy.path) for copy in copies]
        gone = [path for path in self.baseline.context.files if any(is_within(path, f) for f in folders)]
        piece = Piece(
            kind="skill",
            path=parsed.path,
            name=name.partition(":")[2],
            line=1,
            tokens=parsed.tokens(1, len(parsed.lines)),
            digest=digest(parsed.text),
            guard=_holds_a_guard(self._repo, parsed, 1, len(parsed.lines)),
        )
        return Overlay(self._repo, dict.fromkeys(gone)), piece


def _holds_a_guard(repo: Repo, parsed: Document, line: int, end_line: int) -> bool:
    return any(line <= rule.line <= end_line for rule in security_rules(repo, parsed))
