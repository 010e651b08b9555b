"""What shell words turn into, given the variables."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ctxaudit.agents.hooks import regexes
from ctxaudit.agents.hooks.shell_words import Part, Word, word
from ctxaudit.agents.hooks.world import HOLE, Exit, Lost, World, bounded

_PARAMETER = re.compile(
    r"(?P<length>#(?=.))?(?P<name>\w+|[@*#?$!])(?:\[(?P<index>[^\]]*)\])?"
    r"(?P<operator>:?[-+=?]|##?|%%?|//?|,,|\^\^|)(?P<operand>.*)",
    re.DOTALL,
)
_CALCULATION = re.compile(r"(-?\d{1,9})(?:([-+]|[<>]=?|[=!]=)(-?\d{1,9}))?")
_MAX_TRIMMED = 2000
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass
class Expander:
    world: World
    variables: dict[str, list[str]]
    """A plain variable is an array of one. `@` holds the arguments."""
    options: set[str]
    output_of: Callable[[str], str]

    def value(self, name: str) -> str:
        return next(iter(self.variables.get(name, ())), "")

    @property
    def separators(self) -> str:
        return self.value("IFS") if "IFS" in self.variables else " \t\n"

    def text(self, parts: Word, escape: Callable[[str], str] = str) -> str:
        """With no splitting. `escape` makes quoted parts stand for themselves in a pattern."""
        texts = ((" ".join(self._values(part)), part.quoted) for part in parts)
        return bounded("".join(escape(text) if quoted else text for text, quoted in texts))

    def glob(self, parts: Word) -> str:
        return regexes.from_glob(self.text(parts, re.escape))

    def fields(self, words: Iterable[Word]) -> list[str]:
        found: list[str | None] = []
        for parts in words:
            found.append(None)
            for part in parts:
                first, *others = self._pieces(part)
                if first is not None:
                    found[-1] = bounded((found[-1] or "") + first)
                found += others
                self.world.step(len(others))
        return [text for text in found if text is not None]

    def calculate(self, expression: str) -> str:
        text = "".join(self.text(word(expression)).split())
        if change := re.fullmatch(r"(\w+)(?:\+\+|\+=(\d+))", text):
            before = self.calculate(change[1])
            after = self.calculate(f"{before}+{change[2] or 1}")
            self.variables[change[1]] = [after]
            return after if change[2] else before
        found = _CALCULATION.fullmatch(re.sub(r"[A-Za-z_]\w*", lambda name: self.value(name[0]) or "0", text))
        if not found and re.search(r"(?<![<>=!])=(?!=)|\+\+|--", text):
            raise Lost
        if not found:
            return HOLE
        return str(int(OPERATORS[found[2] or "+"](int(found[1]), int(found[3] or 0))))

    def _pieces(self, part: Part) -> list[str | None]:
        """The first piece joins the field before it. None adds nothing."""
        values = self._values(part)
        if part.quoted:
            return [*values] or [None]
        if part.kind == "text":
            return [part.text + HOLE if re.search(r"[*?]|\{.*,", part.text[:200]) else part.text]
        separators = self.separators
        text = separators[:1].join(values)
        pieces = re.split(f"[{re.escape(separators)}]", text) if separators else [text]
        return [piece or None for piece in pieces]

    def _values(self, part: Part) -> list[str]:
        match part.kind:
            case "command":
                return [self.output_of(part.text).rstrip("\n")]
            case "arithmetic":
                return [self.calculate(part.text)]
            case "parameter":
                return self._parameter(part.text)
        return [part.text]

    def _parameter(self, source: str) -> list[str]:
        found = _PARAMETER.fullmatch(source)
        if not found or (found["operand"] and not found["operator"]):
            return [HOLE]
        name, index, sign = found["name"], found["index"], found["operator"]
        is_list = "@" in (name, index) or "*" in (name, index)
        values = self._look_up(name, index, is_list)
        text = " ".join(values)
        if found["length"]:
            return [HOLE if HOLE in text else str(len(values if is_list else text))]
        if sign.lstrip(":") in ("-", "=", "+", "?"):
            return self._with_default(name, values, sign, found["operand"])
        if not values and not is_list and "u" in self.options:
            raise Exit(1)
        if sign:
            return [self._edited(text, sign, found["operand"])]
        return values if "@" in (name, index) else [self.separators[:1].join(values)]

    def _look_up(self, name: str, index: str | None, is_list: bool) -> list[str]:
        arguments = self.variables["@"]
        if name in ("@", "*", "#"):
            return [str(len(arguments))] if name == "#" else arguments
        if name in tuple("123456789"):
            if not arguments:
                self.world.trace.unset_variables.setdefault(name, self.world.place)
            return arguments[int(name) - 1 : int(name)]
        if name not in self.variables:
            self.world.trace.unset_variables.setdefault(name, self.world.place)
        values = self.variables.get(name, [])
        if is_list or index is None:
            return values if is_list else values[:1]
        position = self.calculate(index)
        return [HOLE] if HOLE in position + "".join(values) else values[int(position) :][:1]

    def _with_default(self, name: str, values: list[str], sign: str, operand: str) -> list[str]:
        text = "".join(values)
        is_set = self.world.settle(None if text == HOLE else bool(text if sign[0] == ":" else values))
        if is_set != sign.endswith("+"):
            return values
        if sign.endswith("?"):
            raise Exit(1)
        other = [self.text(word(operand))]
        if sign.endswith("="):
            self.variables[name] = other
        return other

    def _edited(self, text: str, sign: str, operand: str) -> str:
        if sign in (",,", "^^"):
            return text.lower() if sign == ",," else text.upper()
        if sign[0] == "/":
            old, new = [*re.split(r"(?<!\\)/", operand, maxsplit=1), ""][:2]
            replacement = self.text(word(new)).replace("\\", "\\\\")
            return regexes.substitute(self.glob(word(old)), replacement, text, int(sign == "/"))
        regex = regexes.usable(self.glob(word(operand)), text)
        if not regex or len(text) > _MAX_TRIMMED:
            return HOLE
        self.world.step(len(text) // 10)
        cuts = range(len(text) + 1)
        for cut in cuts if sign in ("#", "%%") else reversed(cuts):
            removed, kept = (text[:cut], text[cut:]) if sign[0] == "#" else (text[cut:], text[:cut])
            if regex.fullmatch(removed):
                return kept
        return text
