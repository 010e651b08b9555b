"""List prices, by the token. The table comes with its package, so no network is needed."""

from functools import lru_cache
from typing import NamedTuple

from ctxaudit.agents.transcripts import Tokens

_SAMPLE = 1000
"""Few enough tokens to stay below any surcharge for long prompts."""


class Rates(NamedTuple):
    uncached: float
    cache_read: float
    cache_write: float
    output: float

    def dollars(self, tokens: Tokens) -> float:
        return sum(rate * number for rate, number in zip(self, tokens, strict=True))


@lru_cache(maxsize=256)
def rates_of(model: str) -> Rates | None:
    from genai_prices import Usage, calc_price

    samples = (
        Usage(input_tokens=_SAMPLE),
        Usage(input_tokens=_SAMPLE, cache_read_tokens=_SAMPLE),
        Usage(input_tokens=_SAMPLE, cache_write_tokens=_SAMPLE),
        Usage(output_tokens=_SAMPLE),
    )
    try:
        prices = [calc_price(sample, model.partition("[")[0]).total_price for sample in samples]
    except (LookupError, ValueError):
        return None
    return Rates(*(float(price) / _SAMPLE for price in prices)) if any(prices) else None
