"""A call without the programs that only start it."""

from ctxaudit.documents.launchers import started_by
from ctxaudit.documents.shell import unwrapped
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.model import Call


def launched(call: Call) -> Call:
    """The call that is left once its launchers, and wrappers such as `env`, are taken off."""
    words, folder = call
    for _ in range(8):
        words = unwrapped(words)[-1] or words
        if not (started := started_by(words)):
            break
        words, folder = started.words, join(folder, started.folder)
    return Call(words, folder)
