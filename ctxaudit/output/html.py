"""HTML pages: one file each, with no script and no requests. Whatever is put into one stays text."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from ctxaudit.output.layout import Command
from ctxaudit.output.terminal import visible


def render(packages: Sequence[str], template: str, **values: Any) -> str:
    """Templates are looked for in these packages, and extend this one's page.html."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "ctxaudit.output")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if _is_text(value) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"inline": _inline, "number": "{:,}".format}
    environment.globals |= values
    return environment.get_template(template).render()


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not isinstance(value, Markup)


def _inline(text: str) -> Markup:
    """Escaped text, with what stands between backticks as code."""
    if isinstance(text, Command):
        return Markup("<code>{}</code>").format(visible(text))
    text = visible(text)
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else piece for index, piece in enumerate(pieces)
    )
