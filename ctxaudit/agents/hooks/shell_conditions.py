"""The conditions of `[[ ... ]]`, `[ ... ]` and `test`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ctxaudit.agents.hooks import regexes
from ctxaudit.agents.hooks.shell_expansion import OPERATORS, Expander
from ctxaudit.agents.hooks.shell_words import Part, Word, bare
from ctxaudit.agents.hooks.world import HOLE, Lost

_NUMERIC = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
_BINARY = frozenset(("=", "==", "!=", "=~", "<", ">", "-nt", "-ot", "-ef", *_NUMERIC))
_CONNECTIVES = {"-a": "&&", "-o": "||"}


@dataclass
class Condition:
    expander: Expander
    _pending: list[Word]

    @classmethod
    def of_arguments(cls, expander: Expander, arguments: Sequence[str]) -> "Condition":
        """The arguments of `[` are expanded already, and none is a pattern."""

        def as_word(text: str) -> Word:
            is_syntax = text in _BINARY or re.fullmatch(r"-[a-zA-Z]|[!()]", text)
            return (Part("text", _CONNECTIVES.get(text, text), quoted=not is_syntax),)

        return cls(expander, list(map(as_word, arguments)))

    def holds(self) -> bool:
        result = bool(self._pending) and self._any(True)
        if self._pending:
            raise Lost
        return result

    # Once the answer is settled the rest is still parsed, with `live` off so that nothing is guessed.
    def _any(self, live: bool) -> bool:
        result = self._all(live)
        while self._take("||"):
            result = self._all(live and not result) or result
        return result

    def _all(self, live: bool) -> bool:
        result = self._one(live)
        while self._take("&&"):
            result = self._one(live and result) and result
        return result

    def _one(self, live: bool) -> bool:
        is_binary = len(self._pending) > 2 and bare(self._pending[1]) in _BINARY
        if self._take("!"):
            return not self._one(live)
        if self._take("("):
            result = self._any(live)
            if not self._take(")"):
                raise Lost
            return result
        first = self._next()
        if is_binary:
            sign = bare(self._next()) or ""
            second = self._regex() if sign == "=~" else self._next()
            return live and self.expander.world.settle(self._binary(first, sign, second))
        flag = bare(first) or ""
        flag, operand = (flag, self._next()) if re.fullmatch(r"-[a-zA-Z]", flag) else ("-n", first)
        return live and self.expander.world.settle(self._unary(flag, self.expander.text(operand)))

    def _take(self, token: str) -> bool:
        found = bool(self._pending) and bare(self._pending[0]) == token
        del self._pending[:found]
        return found

    def _next(self) -> Word:
        if not self._pending or (self._pending[0][0].text[:1] == "(" and not self._pending[0][0].quoted):
            raise Lost
        return self._pending.pop(0)

    def _regex(self) -> Word:
        """Spaces within brackets are part of a regex."""
        parts = [*self._pending.pop(0)]
        while self._pending and _open_brackets(parts) > 0:
            parts += [Part("text", " "), *self._pending.pop(0)]
        return tuple(parts)

    def _binary(self, left: Word, sign: str, right: Word) -> bool | None:
        text = self.expander.text(left)
        if sign == "=~":
            pattern = regexes.from_posix(self.expander.text(right, re.escape), extended=True)
            return self._search(pattern, text)
        if sign in ("=", "==", "!="):
            same = matches(self.expander, right, text)
            return None if same is None else same != (sign == "!=")
        numbers = text.strip(), self.expander.text(right).strip()
        if sign in _NUMERIC and all(re.fullmatch(r"-?\d{1,9}", number) for number in numbers):
            return bool(OPERATORS[_NUMERIC[sign]](*map(int, numbers)))
        return None

    def _search(self, pattern: str, text: str) -> bool | None:
        regex = regexes.usable(_case_flag(self.expander) + pattern, text)
        if not regex:
            self.expander.variables["BASH_REMATCH"] = [HOLE]
            return None
        found = regex.search(text)
        groups = (found.group(0), *found.groups()) if found else ()
        self.expander.variables["BASH_REMATCH"] = [group or "" for group in groups]
        return bool(found)

    def _unary(self, flag: str, text: str) -> bool | None:
        if flag in ("-n", "-z"):
            return None if text and not text.strip(HOLE) else bool(text) == (flag == "-n")
        if flag == "-t" or not text:
            return False
        repo = self.expander.world.workspace.repo
        path = self.expander.world.repository_path(text, self.expander.value("PWD"))
        if path not in repo.files and path not in repo.folders:
            return None
        tests = {"-e": repo.exists, "-r": repo.exists, "-f": repo.is_file, "-d": repo.is_dir}
        test = repo.is_executable if flag == "-x" else tests.get(flag)
        return test(path) if test and path is not None else None


def matches(expander: Expander, pattern: Word, text: str) -> bool | None:
    if bare(pattern) == "*":
        return True
    return regexes.finds(f"{_case_flag(expander)}^{expander.glob(pattern)}$", text)


def _case_flag(expander: Expander) -> str:
    return "(?i)" if "nocasematch" in expander.options else ""


def _open_brackets(parts: Sequence[Part]) -> int:
    text = "".join(part.text for part in parts if part.kind == "text" and not part.quoted)
    return text.count("(") - text.count(")")
