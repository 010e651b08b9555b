"""What the counts mean: each thing that was seen, and what to do about it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxaudit.agents.hooks.committed import committed_hooks, is_stop_hook
from ctxaudit.base.messages import count, listed
from ctxaudit.policy.guards import Guard
from ctxaudit.prose.commands import Mention
from ctxaudit.toolchain.tasks.subjects import subjects_reached
from ctxaudit.usage.commands import gist
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.presence import place_of
from ctxaudit.usage.record import CommandUse, RuleUse, Usage

ENOUGH_SESSIONS = 10
"""Before anything is called unused, or a habit."""
ENOUGH_REPEATS = 2
_NEARLY_ALL = 0.8
_OFTEN = 0.2
UNSEEN = "Whether the agent heeded text that is always loaded cannot be seen in a transcript."
_PURPOSES = {
    "test": "Run the tests",
    "lint": "Lint",
    "typecheck": "Check types",
    "format": "Format",
    "build": "Build",
    "setup": "Install",
}


class Item(NamedTuple):
    subject: str
    seen: str
    """What happened, and in how many sessions."""
    action: str
    weight: Literal["harm", "waste", "unused", ""] = ""
    """Empty when nothing needs doing."""
    task: str = ""
    """The action in a few words."""
    command: str = ""
    path: str = ""
    line: int = 0
    """The instructions that it is about. Without a line, the whole file."""


class Topic(NamedTuple):
    title: str
    items: list[Item]


def advice(usage: Usage, instructions: Instructions) -> list[Topic]:
    return [
        Topic("Bans attempted", list(_bans(usage, instructions))),
        Topic("Commands that had to be discovered", list(_commands(usage, instructions))),
        Topic('The check before "done"', [_check(usage, instructions)]),
        Topic("Paid for and unused", _unused(usage, instructions)),
        Topic("What the start-up text cost", [_start(usage)]),
    ]


def _sessions(number: int) -> str:
    return count(number, "session")


def _wait(sessions: int, needed: int = ENOUGH_SESSIONS) -> str:
    return f"Not enough yet: look again after {count(needed - sessions, 'more session')}."


def _dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.005 else "under $0.01"


def _bans(usage: Usage, instructions: Instructions) -> Iterator[Item]:
    bans = {place_of(ban): ban for ban in instructions.bans}
    rules = [rule for rule in usage.rules if (rule.path, rule.line) in bans]
    for rule in sorted(rules, key=lambda it: (-it.unstopped, -it.attempted)):
        if rule.attempted:
            yield _attempted(rule, bans[rule.path, rule.line], rule.sessions or usage.sessions)
    quiet = [rule for rule in rules if not rule.attempted]
    if loaded := [rule for rule in quiet if rule.sessions]:
        seen = f"no attempt in {_span([rule.sessions for rule in loaded])}"
        yield Item(
            _places(loaded), seen, "Keep them: a ban is for the rare case.".replace("them", _it(loaded))
        )
    if unloaded := [rule for rule in quiet if not rule.sessions]:
        action = "Not enough yet. `ctxaudit context` shows what each agent loads."
        yield Item(
            _places(unloaded), f"not seen loaded, as worded now, in {_sessions(usage.sessions)}", action
        )
    if not rules:
        seen = f"nothing to count in {_sessions(usage.sessions)}"
        yield Item("No security rule names an act", seen, "`ctxaudit guards` shows how each rule is read.")


def _it(rules: list[RuleUse]) -> str:
    return "them" if rules[1:] else "it"


def _places(rules: list[RuleUse]) -> str:
    return listed((f"{rule.path}:{rule.line}" for rule in rules), most=3)


def _span(sessions: list[int]) -> str:
    least, most = min(sessions), max(sessions)
    return _sessions(most) if least == most else f"{least} to {most} sessions"


def _attempted(rule: RuleUse, ban: Guard, sessions: int) -> Item:
    endings = {"declined at a prompt": rule.declined, "failed": rule.failed, "went through": rule.unstopped}
    others = "".join(f", {number} {what}" for what, number in endings.items() if number)
    seen = f"{count(rule.attempted, 'attempt')} over {_sessions(sessions)}: "
    seen += f"{rule.blocked or 'none'} stopped by a setting{others}"
    place = f"{rule.path}:{rule.line}"
    item = Item(f"{place}, {rule.act}" if rule.act else place, seen, "", path=rule.path, line=rule.line)
    if rule.blocked >= rule.attempted:
        return item._replace(action="Keep the rule and its setting: they are needed.")
    if all(demand.needs_approval for demand in ban.demands):
        action = "The rule allows this once you agree, which a count cannot show."
        return item._replace(action=f"{action} `ctxaudit guards` says whether a setting makes the agent ask.")
    if ban.verdict == "enforced":
        action = (
            "The committed settings stop this today. If they are not new, see that your agent trusts them."
        )
        return item._replace(action=action)
    command = "ctxaudit guards --suggest"
    action = f"Words alone did not hold. `{command}` prints the setting that would."
    return item._replace(action=action, weight="harm", task=f"Enforce the rule at {place}", command=command)


def _commands(usage: Usage, instructions: Instructions) -> Iterator[Item]:
    uses = sorted(usage.commands, key=lambda it: (-it.sessions, -it.tokens))
    yield from (
        _discovered(use, usage.sessions, instructions) for use in uses if use.sessions >= ENOUGH_REPEATS
    )
    once = [use for use in uses if use.sessions < ENOUGH_REPEATS]
    wait = "Not enough yet: add a line if it happens again."
    for use in once[:3]:
        yield Item(_detour(use), _detour_cost(use, usage.sessions), wait)
    if once[3:]:
        yield Item(f"{len(once) - 3} more", "in 1 session each; `--format json` lists them", wait)
    if not uses:
        action = "Add no command." if usage.sessions >= ENOUGH_SESSIONS else _wait(usage.sessions)
        yield Item("None", f"no failed command gave way to another in {_sessions(usage.sessions)}", action)


def _detour(use: CommandUse) -> str:
    return f"`{use.failed}` failed, then `{use.worked}` worked{_where(use)}"


def _where(use: CommandUse) -> str:
    return f" in `{use.folder}/`" if use.folder else " at the root" * (use.failed == use.worked)


def _detour_cost(use: CommandUse, sessions: int) -> str:
    seen = f"in {use.sessions} of {_sessions(sessions)}"
    if not use.calls:
        return seen
    price = "" if use.unpriced_calls else f", {_dollars(use.dollars)}"
    return f"{seen}, at a cost of {count(use.calls, 'model call')} ({count(use.tokens, 'token')}{price})"


def _discovered(use: CommandUse, sessions: int, instructions: Instructions) -> Item:
    item = Item(_detour(use), _detour_cost(use, sessions), "", "waste")
    wrong, right = _mention_of(use.failed, instructions), _mention_of(use.worked, instructions)
    if use.failed == use.worked:
        if right:
            action = f"See that {instructions.place_of(right)} says to run it{_where(use)}."
            return item._replace(action=action, weight="")
    elif wrong:
        action = f"{instructions.place_of(wrong)} gives `{use.failed}`. Make it `{use.worked}`{_where(use)}."
        return item._replace(action=action, task=f"Correct `{use.failed}` at {instructions.place_of(wrong)}")
    elif right:
        action = f"{instructions.place_of(right)} gives `{use.worked}`. If that line is not new, add to it: "
        return item._replace(action=f"{action}Not `{use.failed}`.", weight="")
    subjects = {it for call in gist(use.worked).calls for it in subjects_reached(instructions.repo, call)}
    purpose = next((f"{text} with" for subject, text in _PURPOSES.items() if subject in subjects), "Use")
    line = f"{purpose} `{use.worked}`{_where(use)}" + (
        f", not `{use.failed}`." if use.failed != use.worked else "."
    )
    action = f"Add to {instructions.main_file}: {line}"
    return item._replace(action=action, task=f"Add `{use.worked}` to {instructions.main_file}")


def _mention_of(command: str, instructions: Instructions) -> Mention | None:
    return next((it for it, _ in instructions.commands if gist(it.command.text).text == command), None)


def _check(usage: Usage, instructions: Instructions) -> Item:
    edited, unchecked = usage.check.edited, usage.check.unchecked
    if not instructions.checks:
        seen = f"nothing to count in {_sessions(usage.sessions)}"
        return Item("No check is prescribed", seen, f"Name the test command in {instructions.main_file}.")
    subject = listed((f"`{gist(it.command.text).text}`" for it in instructions.checks), "or", most=2)
    if not edited:
        seen = f"no code was changed under this instruction in {_sessions(usage.sessions)}"
        return Item(subject, seen, "Not enough yet: look again once agents have changed code.")
    seen = f"did not run after the last edit in {unchecked} of {_sessions(edited)} that changed code"
    if unchecked >= ENOUGH_REPEATS and unchecked >= _OFTEN * edited:
        if hook := next(filter(is_stop_hook, committed_hooks(instructions.repo)), None):
            action = (
                f"See that the hook at {hook.path}:{hook.line} runs it. Transcripts show few hooks at work."
            )
            return Item(subject, seen.replace("did not run", "was not run by the agent"), action)
        action = "Run it from a Stop hook, which the agent cannot forget."
        return Item(subject, seen, action, "waste", "Run the check from a Stop hook")
    return Item(
        subject, seen, "Keep the instruction as it is." if edited >= ENOUGH_SESSIONS else _wait(edited)
    )


def _unused(usage: Usage, instructions: Instructions) -> list[Item]:
    judged = [
        *_skills(usage, instructions),
        *_scoped_rules(usage, instructions),
        *_pointers(usage, instructions),
    ]
    items = [item for item, sessions in judged if item.weight and sessions >= ENOUGH_SESSIONS]
    items += _habits(usage, instructions)
    if early := [(item, sessions) for item, sessions in judged if item.weight and sessions < ENOUGH_SESSIONS]:
        subject, sessions = listed((item.subject for item, _ in early), most=3), [it for _, it in early]
        items.append(Item(subject, f"on offer in only {_span(sessions)}", _wait(max(sessions))))
    if used := [item.subject for item, _ in judged if not item.weight]:
        action = "Keep them." if used[1:] else "Keep it."
        items.append(Item(listed(used, most=3), f"in use, over {_sessions(usage.sessions)}", action))
    seen = f"nothing to count in {_sessions(usage.sessions)}"
    return items or [Item("No skill, scoped rule or pointer", seen, "Nothing to remove.")]


def _skills(usage: Usage, instructions: Instructions) -> Iterator[tuple[Item, int]]:
    """Each with the sessions that had a chance to use it."""
    paths = {name: path for path, name in reversed(instructions.skills.items())}
    for skill in (it for it in usage.skills if it.name in paths):
        seen = f"offered in {_sessions(skill.offered)}, never invoked"
        action = f"If a task called for it, say when to use it in the description in {paths[skill.name]}. "
        action += "If it is not needed, delete it."
        task = f"Reword or delete the skill `{skill.name}`"
        weight: Literal["unused", ""] = "" if skill.used else "unused"
        yield Item(f"skill `{skill.name}`", seen, action, weight, task, path=paths[skill.name]), skill.offered


def _scoped_rules(usage: Usage, instructions: Instructions) -> Iterator[tuple[Item, int]]:
    for rule in (it for it in usage.scoped_rules if it.path in instructions.scoped):
        seen = f"never loaded in {_sessions(rule.sessions)}"
        action = "If agents did work that it is about, widen its scope. Until it loads, it costs nothing."
        task = f"Check the scope of {rule.path}"
        yield (
            Item(rule.path, seen, action, "" if rule.loaded else "unused", task, path=rule.path),
            rule.sessions,
        )


def _pointers(usage: Usage, instructions: Instructions) -> Iterator[tuple[Item, int]]:
    for page in (it for it in usage.documents if it.path in instructions.pointers):
        path, line = instructions.pointers[page.path]
        seen = f"pointed to in {_sessions(page.offered)}, never opened"
        action = (
            f"If a task called for it, make {path}:{line} say when to read it. If none will, cut the line."
        )
        task = f"Reword or cut the pointer to {page.path}"
        yield Item(page.path, seen, action, "" if page.read else "unused", task, "", path, line), page.offered


def _habits(usage: Usage, instructions: Instructions) -> Iterator[Item]:
    for page in usage.documents if usage.sessions >= ENOUGH_SESSIONS else ():
        if page.read - page.edited >= _NEARLY_ALL * usage.sessions and page.path in instructions.repo.files:
            seen = f"read in {page.read} of {_sessions(usage.sessions)}"
            action = f"Put what they look for into {instructions.main_file}, and save a call in each session."
            task = f"Bring the gist of {page.path} to the start"
            yield Item(
                page.path, seen, action, "unused", task, "", *instructions.pointers.get(page.path, ("", 0))
            )


def _start(usage: Usage) -> Item:
    cost = usage.start
    if not cost.calls:
        seen = f"none of this repository's was recorded in {_sessions(usage.sessions)}"
        return Item("No start-up text", seen, "`ctxaudit context` shows what each agent loads.")
    size = count(round(cost.tokens / cost.calls), "token")
    subject = f"About {size}, sent with each of {count(cost.calls, 'model call')}"
    seen = f"{count(cost.tokens, 'token')} in {_sessions(cost.sessions)}"
    if cost.unpriced_calls < cost.calls:
        seen += f": at list prices, {_dollars(cost.cached_dollars)} cached"
        seen += f" and {_dollars(cost.uncached_dollars)} uncached"
    if cost.unpriced_calls:
        seen += f"; no price is known for the model of {count(cost.unpriced_calls, 'call')}"
    return Item(subject, seen, "`ctxaudit prune` shows how much of it need not load at the start.")
