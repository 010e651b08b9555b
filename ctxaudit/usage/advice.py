"""What the counts mean: each thing that was seen, and what to do about it."""

from collections.abc import Iterator, Sequence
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
_MOST_NAMES = 5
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
    paths: tuple[str, ...] = ()
    """The files of the skills that it calls unused."""


class UsageTopic(NamedTuple):
    title: str
    items: list[Item]


def advice(usage: Usage, instructions: Instructions) -> list[UsageTopic]:
    return [
        UsageTopic("Bans attempted", list(_bans(usage, instructions))),
        UsageTopic("Commands that had to be discovered", list(_commands(usage, instructions))),
        UsageTopic('The check before "done"', [_check(usage, instructions)]),
        UsageTopic("Paid for and unused", list(_unused(usage, instructions))),
        UsageTopic("What the start-up text cost", [_start(usage)]),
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
            yield _attempted(rule, bans[rule.path, rule.line], usage)
    quiet = [rule for rule in rules if not rule.attempted]
    if loaded := [rule for rule in quiet if rule.sessions]:
        seen = f"no attempt in {_span([rule.sessions for rule in loaded])}"
        yield Item(_places(loaded), seen, f"Keep {_it(loaded)}: a ban is for the rare case.")
    if unloaded := [rule for rule in quiet if not rule.sessions]:
        action = "Not enough yet. `ctxaudit context` shows what each agent loads."
        yield Item(
            _places(unloaded), f"not seen loaded, as worded now, in {_sessions(usage.sessions)}", action
        )
    if not rules:
        seen = f"nothing to count in {_sessions(usage.sessions)}"
        yield Item("No security rule names an act", seen, "`ctxaudit guards` shows how each rule is read.")


def _it(things: Sequence[object]) -> str:
    return "them" if things[1:] else "it"


def _places(rules: list[RuleUse]) -> str:
    return listed((f"{rule.path}:{rule.line}" for rule in rules), most=3)


def _span(sessions: list[int]) -> str:
    least, most = min(sessions), max(sessions)
    return _sessions(most) if least == most else f"{least} to {most} sessions"


def _attempted(rule: RuleUse, ban: Guard, usage: Usage) -> Item:
    endings = {"declined at a prompt": rule.declined, "failed": rule.failed, "went through": rule.unstopped}
    others = "".join(f", {number} {what}" for what, number in endings.items() if number)
    seen = f"{count(rule.attempted, 'attempt')} over {_sessions(rule.sessions or usage.sessions)}: "
    seen += f"{rule.blocked or 'none'} stopped by a setting{others}"
    subject = f"{rule.path}:{rule.line}, {rule.act}"
    # Only the settings of the agents that were used matter here.
    judged = [it for it in ban.judgements if it.agent in usage.agents] or ban.judgements
    unguarded = [it.agent for it in judged if it.verdict not in ("enforced", "unverified")]
    command = "ctxaudit guards --suggest" + (f" --agent {unguarded[0]}" if len(unguarded) == 1 else "")
    if rule.blocked >= rule.attempted or not (unguarded or rule.unstopped):
        gaps = f" `{command}` closes the gaps that are left." * bool(unguarded)
        return Item(subject, seen, f"Keep the rule and its setting: they are needed.{gaps}")
    if all(demand.needs_approval for demand in ban.demands):
        action = "The rule allows this once you agree, which a count cannot show."
        return Item(subject, seen, f"{action} `ctxaudit guards` says whether a setting makes the agent ask.")
    if not unguarded:
        action = "A committed setting is meant to stop this. If it is not new, see that it works for you."
        return Item(subject, seen, action)
    action = f"Words alone did not hold. `{command}` prints the setting that would."
    return Item(subject, seen, action, "harm", "Enforce a rule that agents broke", command)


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
    seen = f"no check followed the last edit in {unchecked} of {_sessions(edited)} that changed code"
    if unchecked < max(ENOUGH_REPEATS, _OFTEN * edited):
        return Item(
            subject, seen, "Keep the instruction as it is." if edited >= ENOUGH_SESSIONS else _wait(edited)
        )
    if hook := next(filter(is_stop_hook, committed_hooks(instructions.repo)), None):
        action = f"See that the hook at {hook.path}:{hook.line} runs one. Transcripts do not show every hook."
        return Item(subject, seen, action)
    if not any(is_order for it, is_order in instructions.commands if it in instructions.checks):
        place = instructions.place_of(instructions.checks[0])
        action = f"{place} only lists the command. Say that it must pass before the work is done."
        return Item(subject, seen, action, "waste", "Ask for the check before the work is done")
    action = "Run it from a Stop hook, which the agent cannot forget."
    return Item(subject, seen, action, "waste", "Run the check from a Stop hook")


class _Offer(NamedTuple):
    """A skill, a scoped rule or a pointer's document."""

    name: str
    path: str
    """The file to change, with a pointer's line."""
    chances: int
    uses: int


def _unused(usage: Usage, instructions: Instructions) -> Iterator[Item]:
    paths = {name: path for path, name in reversed(instructions.skills.items())}
    skills = [
        _Offer(f"`{it.name}`", paths[it.name], it.offered, it.used) for it in usage.skills if it.name in paths
    ]
    places = {page: f"{it.path}:{it.line}" for page, it in instructions.pointers.items()}
    pages = [
        _Offer(it.path, places[it.path], it.offered, it.read) for it in usage.documents if it.path in places
    ]
    rules = [
        _Offer(it.path, it.path, it.sessions, it.loaded)
        for it in usage.scoped_rules
        if it.path in instructions.scoped
    ]
    if idle := _idle(skills):
        action = f"If a task called for {_one(idle)}, make its description say when. If none will, delete it."
        task = f"Reword or delete {count(len(idle), 'unused skill')}"
        seen = f"offered in {_chances(idle)}, never invoked"
        yield Item(_named("skill", idle), seen, action, "unused", task, paths=tuple(it.path for it in idle))
    if idle := _idle(pages):
        action = f"If a task called for {_one(idle)}, make its line say when. If none will, cut the line."
        task = f"Reword or cut {count(len(idle), 'unfollowed pointer')}"
        subject = _named("pointer", [it._replace(name=f"to {it.name} ({it.path})") for it in idle])
        yield Item(subject, f"loaded in {_chances(idle)}, never followed", action, "unused", task)
    yield from _habits(usage, instructions)
    if idle := _idle(rules):
        action = f"If agents did work that {_one(idle)} is about, widen its scope. Unloaded, it is free."
        yield Item(_named("scoped rule", idle), f"never loaded in {_chances(idle)}", action)
    offers = [*skills, *pages, *rules]
    if early := [it for it in offers if not it.uses and it.chances < ENOUGH_SESSIONS]:
        most = max(it.chances for it in early)
        seen = f"on offer in {f'at most {most}' if most else 'none'} of {_sessions(usage.sessions)}"
        yield Item(listed((it.name for it in early), most=3), seen, _wait(most))
    if used := [it.name for it in offers if it.uses]:
        yield Item(listed(used, most=3), f"in use, over {_sessions(usage.sessions)}", f"Keep {_it(used)}.")
    if not offers:
        seen = f"nothing to count in {_sessions(usage.sessions)}"
        yield Item("No skill, scoped rule or pointer", seen, "Nothing to remove.")


def _idle(offers: Sequence[_Offer]) -> list[_Offer]:
    return [it for it in offers if not it.uses and it.chances >= ENOUGH_SESSIONS]


def _named(kind: str, offers: Sequence[_Offer]) -> str:
    start = f"{count(len(offers), kind)}:" if offers[1:] else f"The {kind}"
    return f"{start} {listed((it.name for it in offers), most=_MOST_NAMES)}"


def _one(offers: Sequence[_Offer]) -> str:
    return "one" if offers[1:] else "it"


def _chances(offers: Sequence[_Offer]) -> str:
    return _span([it.chances for it in offers])


def _habits(usage: Usage, instructions: Instructions) -> Iterator[Item]:
    for page in usage.documents if usage.sessions >= ENOUGH_SESSIONS else ():
        if page.read - page.edited >= _NEARLY_ALL * usage.sessions and page.path in instructions.repo.files:
            seen = f"read in {page.read} of {_sessions(usage.sessions)}"
            action = f"Put what agents need of it into {instructions.main_file}, and save them the call."
            yield Item(page.path, seen, action, "unused", f"Bring the gist of {page.path} to the start")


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
