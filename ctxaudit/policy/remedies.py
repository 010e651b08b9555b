"""What would close a rule's gaps: permission rules, lines of .gitignore, and rules of the guard script."""

from collections.abc import Iterable, Iterator, Sequence

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks import guard as script
from ctxaudit.agents.hooks.guard import ScriptRule
from ctxaudit.agents.inventory import context_files
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.writing import Restriction, Texts, writer_for
from ctxaudit.agents.writing.files import saved_text, with_lines
from ctxaudit.base.errors import CtxauditError, Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.policy.actions import Demand
from ctxaudit.policy.guards import Guard
from ctxaudit.policy.matching import first_words, script_rules
from ctxaudit.policy.model import FREE_ARGUMENTS, WORKING_BRANCH, Danger, Spelling
from ctxaudit.policy.verdicts import Judgement
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.prohibitions import is_recommended, says_directly
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join
from ctxaudit.repo.patterns import wildcard

# Both lie one folder down, which is how the script finds the project's root.
_SCRIPT_PLACES = (".agents/guard.py", "scripts/agent_guard.py")


class Remedy:
    """For one rule and one agent. A danger that has no gap, or no known command, gets nothing."""

    def __init__(self, repo: Repo, guard: Guard, judgement: Judgement) -> None:
        self.agent, self.folder = judgement.agent, guard.folder
        self.writer = writer_for(self.agent)
        self._repo, self._judgement = repo, judgement
        self._path = guard.rule.path
        failing = {attempt.danger for attempt in judgement.gaps}
        self.demands = [
            _as_lenient_as_needed(guard, demand)
            for demand in guard.demands
            if demand.danger in failing and demand.danger.is_security and not demand.danger.guessed
        ]

    def restrictions(self) -> list[Restriction]:
        held = {attempt.spelling for attempt in self._judgement.attempts if not attempt.gets_through}
        found = (
            self._restriction(spelling, demand)
            for demand in self.demands
            for spelling in demand.danger.spellings
            if spelling not in held and (spelling.ordinary or self._needs_rule_for(spelling))
        )
        return widest(filter(None, found))

    def ignore_lines(self) -> list[str]:
        """A file that may be committed with approval is not to be hidden from git."""
        banned = [demand.danger for demand in self.demands if not demand.needs_approval]
        staged = (attempt.spelling.stages for attempt in self._judgement.gaps if attempt.danger in banned)
        return [glob for glob in dict.fromkeys(staged) if glob]

    def rules_for(self, demand: Demand) -> Iterator[ScriptRule]:
        """Each pattern denies, unless the rule asks or the file also recommends such a command."""
        workspace = Workspace(self._repo, "")
        for rule in script_rules(self._repo, demand.danger):
            limits: ScriptRule = {key: rule[key] for key in ("on", "except") if key in rule}
            by_answer: dict[str, ScriptRule] = {}
            for kind in ("run", "read", "edit", "tool"):
                for pattern in rule.get(kind, ()):
                    alone: list[ScriptRule] = [{kind: [pattern], **limits}]
                    asks = demand.needs_approval or any(
                        script.broken_by(alone, it, workspace) for it in self._related(pattern)
                    )
                    answer = "ask" if asks else "deny"
                    by_answer.setdefault(answer, {answer: rule["deny"]}).setdefault(kind, []).append(pattern)
            yield from (it | limits for it in by_answer.values())

    def script_rules_against(self, demand: Demand, actions: Sequence[Action]) -> list[ScriptRule]:
        """The demand's rules, if this agent would heed one of them for any of the actions."""
        rules = list(self.rules_for(demand))
        heeded = [rule for rule in rules if self.writer and (self.writer.hook_can_ask or "deny" in rule)]
        workspace = Workspace(self._repo, "")
        return rules if any(script.broken_by(heeded, action, workspace) for action in actions) else []

    def to_paste(self) -> list[str]:
        """The permission rules, as lines for a person."""
        restrictions = self.restrictions()
        return self.writer.to_paste(self.folder, restrictions) if self.writer and restrictions else []

    def adds_something(self) -> bool:
        """Whether `--write-settings` would change a file."""
        repo, gaps = self._repo, [attempt.spelling.action for attempt in self._judgement.gaps]
        try:
            return bool(
                with_ignored(repo, self.folder, self.ignore_lines())
                or with_rules(repo, self.agent, self.folder, self.restrictions())
                or any(
                    with_script(repo, self.agent, self.folder, self.script_rules_against(demand, gaps))
                    for demand in self.demands
                )
            )
        except CtxauditError:
            return False

    def _needs_rule_for(self, rarer: Spelling) -> bool:
        """Rarer commands are left to the guard script where it can do all, so the settings stay short."""
        return rarer.action.kind != "run" or not (self.writer and self.writer.hook_can_ask)

    def _restriction(self, spelling: Spelling, demand: Demand) -> Restriction | None:
        kind = spelling.action.kind
        target = first_words(spelling) if kind == "run" else spelling.pattern
        if not target and demand.needs_approval and self.writer and self.writer.asks_by_wildcard:
            target = (
                ""
                if "|" in spelling.pattern
                else FREE_ARGUMENTS.sub("*", spelling.pattern).removesuffix(" *")
            )
        if not target or spelling.depends_on_branch or (spelling.stages and not demand.needs_approval):
            return None
        restriction = Restriction(kind, target, demand.needs_approval)
        if any(self._covers(restriction, neighbour) for neighbour in demand.danger.neighbours):
            return None
        # Refusing outright what the file also tells the agent to run would contradict the file.
        is_in_use = kind == "run" and any(self._covers(restriction, it) for it in self._related(target))
        return restriction._replace(asks=True) if is_in_use else restriction

    def _covers(self, restriction: Restriction, action: Action) -> bool:
        if restriction.kind == "run":
            return wildcard(f"{restriction.target} *", f"{action.target} ")
        rule: ScriptRule = {restriction.kind: [restriction.target]}
        return bool(script.broken_by([rule], action, Workspace(self._repo, "")))

    def _related(self, pattern: str) -> Sequence[Action]:
        word = max(pattern.replace("*", " ").split(), key=len, default="").removeprefix("./")
        return _recommended(self._repo, self._path, word)


def widest(restrictions: Iterable[Restriction]) -> list[Restriction]:
    """Without those that another one covers."""
    kept = list(dict.fromkeys(restrictions))
    return [it for it in kept if not any(_is_wider(other, it) for other in kept)]


def with_ignored(repo: Repo, folder: str, globs: Sequence[str]) -> Texts:
    path = join(folder, ".gitignore")
    return _changed(repo, {path: with_lines(repo, path, globs)}) if globs else {}


def with_rules(repo: Repo, agent: str, folder: str, restrictions: Sequence[Restriction]) -> Texts:
    writer = writer_for(agent)
    return _changed(repo, writer.with_rules(repo, folder, restrictions)) if writer and restrictions else {}


def with_script(repo: Repo, agent: str, folder: str, rules: Sequence[ScriptRule]) -> Texts:
    """The guard script with these rules among its own, and the agent's setting that runs it."""
    if not rules or not (writer := writer_for(agent)):
        return {}
    place = _script_place(repo, folder)
    path = join(folder, place)
    code = saved_text(repo, path)
    if (present := script.rules_of(code.lstrip("\ufeff")) if code else []) is None:
        reason = "had its code edited" if script.is_guard(code) else "is not the guard script"
        raise Unreadable(
            path, f"{reason}, so no rule can be added to it", "Add the rule yourself, or move the file."
        )
    if new := [rule for rule in rules if rule not in present]:
        code = script.with_rules(code or script.original(), new)
    return _changed(repo, {path: code, **writer.with_guard(repo, folder, place)})


def _script_place(repo: Repo, folder: str) -> str:
    """A hook whose script is missing from a clone refuses every call, so git must not ignore it."""
    usable = (it for it in _SCRIPT_PLACES if join(folder, it) in repo.files)
    unignored = (it for it in _SCRIPT_PLACES if not is_ignored(repo, join(folder, it)))
    return next(usable, None) or next(unignored, _SCRIPT_PLACES[0])


def _changed(repo: Repo, texts: Texts) -> Texts:
    return {path: text for path, text in texts.items() if text != saved_text(repo, path)}


def _as_lenient_as_needed(guard: Guard, demand: Demand) -> Demand:
    """A setting cannot tell one subfolder from the rest, nor a wrapper skill from direct use."""
    is_partial_ban = guard.is_local or says_directly(guard.rule)
    return demand._replace(needs_approval=True) if is_partial_ban and _is_everyday(demand.danger) else demand


def _is_everyday(danger: Danger) -> bool:
    return not danger.neighbours and not danger.ends_in_commit


def _is_wider(one: Restriction, other: Restriction) -> bool:
    return (
        one.kind == other.kind == "run"
        and one.asks <= other.asks
        and other.target.startswith(f"{one.target} ")
    )


@fact
def _recommended(repo: Repo, path: str, word: str) -> Sequence[Action]:
    """The commands with this word that the file or the root's instructions tell the agent to run."""
    names = (
        path,
        *(file.path for file in context_files(repo) if file.role == "instructions" and not file.scope),
    )
    parsed = (document(repo, name) for name in dict.fromkeys(names))
    lines = dict.fromkeys(
        mention.command.text
        for one in filter(None, parsed)
        for block in one.blocks
        if word in block.text
        for mention in mentions_in(one, block)
        if word in mention.command.text and is_recommended(one, mention)
    )
    return [Action("run", line, WORKING_BRANCH) for line in lines if len(line.split()) <= script.MAX_WORDS]
