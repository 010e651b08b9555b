"""What a call costs. A call that was made is never counted as free for want of a price."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import genai_prices

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.records import Tokens
from ctxaudit.experiment.spec import Price

_REGIONS = {"us": 1.1}
"""Anthropic's surcharge on all tokens for `inference_geo`, which the price table lacks."""
_SOME_TOKENS = Tokens(input=1000, output=1000)


@dataclass(frozen=True, slots=True)
class Usage:
    model: str
    tokens: Tokens
    written_for_an_hour: int = 0
    searches: int = 0
    premiums: Mapping[str, str] = field(default_factory=dict)
    """`speed`, `service_tier` and `inference_geo`, where they are not the standard ones."""


class Charge(NamedTuple):
    dollars: float
    note: str = ""
    lacking: str = ""
    """What has no known price. `dollars` is then only the least that the call can have cost."""


@dataclass(frozen=True, slots=True)
class Tariff:
    model: str
    """The experiment's."""
    given: Price | None = None
    is_needed: bool = False
    """The user has set a limit on cost."""

    @property
    def is_known(self) -> bool:
        return bool(self.given) or _listed(Usage(self.model, _SOME_TOKENS)) is not None

    def require_known(self) -> None:
        if not self.is_known:
            raise CtxauditError(
                f"the price of '{self.model}' is unknown, so a limit on cost cannot be held. "
                "Give it with --price, upgrade the genai-prices package, or leave the limit out."
            )

    def charge(self, usage: Usage, asked: str) -> Charge:
        """At the price of the model that answered, else of the one asked for, else of the experiment's."""
        for model in dict.fromkeys((usage.model, asked, self.model)):
            if self.given and self.model in (model, asked):
                return Charge(_at(self.given, usage.tokens))
            if (dollars := _listed(replace(usage, model=model))) is not None:
                note = f"`{usage.model}` has no list price, and is counted at that of `{model}`."
                return Charge(dollars, note if model != usage.model else "")
        if not usage.premiums:
            return Charge(0, lacking=usage.model)
        premiums = ", ".join(f"{name}: {value}" for name, value in usage.premiums.items())
        standard = self.charge(replace(usage, premiums={}), asked)
        return Charge(standard.dollars, lacking=f"{usage.model} with {premiums}")


def _at(price: Price, tokens: Tokens) -> float:
    parts = (
        (tokens.input - tokens.cache_read - tokens.cache_write, price.input),
        (tokens.cache_read, price.cache_read),
        (tokens.cache_write, price.cache_write),
        (tokens.output, price.output),
    )
    return sum(number * (price.input if rate is None else rate) for number, rate in parts) / 1e6


def _listed(usage: Usage) -> float | None:
    tokens, variant = usage.tokens, dict(usage.premiums)
    surcharge = _REGIONS.get(variant.pop("inference_geo")) if "inference_geo" in variant else 1
    counts = genai_prices.Usage(
        input_tokens=tokens.input,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
        cache_write_1h_tokens=min(usage.written_for_an_hour, tokens.cache_write) or None,
        output_tokens=tokens.output,
        web_searches=usage.searches or None,
    )
    model = usage.model.partition("[")[0]
    try:
        standard = genai_prices.calc_price(counts, model).total_price
        total = (
            genai_prices.calc_price(counts, model, price_context=variant).total_price if variant else standard
        )
    except (LookupError, ValueError):
        return None
    # For a variant that it lacks, the table quietly gives the standard price.
    if not (total and surcharge) or (variant and total == standard):
        return None
    return float(total) * surcharge
