"""Exact token counts from Anthropic's API. Only `context --exact` comes here: it sends the text."""

from ctxaudit.agents.loaded import ExactCounts
from ctxaudit.agents.loading import Context
from ctxaudit.base.errors import CtxauditError

DEFAULT_MODEL = "claude-sonnet-5-6"


def count_exactly(context: Context, model: str | None) -> ExactCounts:
    import anthropic

    chosen = model or DEFAULT_MODEL
    try:
        with anthropic.Anthropic() as client:

            def count(text: str) -> int:
                reply = client.messages.count_tokens(
                    model=chosen, messages=[{"role": "user", "content": text}]
                )
                return reply.input_tokens

            # A message costs a few tokens beyond its text, and may not be empty.
            framing = count(".") - 1
            files = {file.path: count(file.text.strip()) - framing for file in context.loaded if file.text}
            return ExactCounts(chosen, files, count(context.listing) - framing if context.listing else 0)
    except TypeError as error:
        # The SDK's way of saying that it found no credentials.
        raise CtxauditError("--exact needs a key in ANTHROPIC_API_KEY") from error
    except anthropic.AnthropicError as error:
        raise CtxauditError(f"Anthropic's count_tokens failed: {error}") from error
