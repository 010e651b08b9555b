"""Text that pruning moves, and text that it keeps."""

from ctxaudit import Config, audit
from ctxaudit.prune import prune
from ctxaudit.repo.overlay import Overlay
from tests.support import repo_with

NAMES = ("api", "models", "workers", "views", "billing", "search", "mail", "reports", "admin", "jobs")
SOURCES = {f"src/{name}/index.ts": "" for name in NAMES}
LIST = "".join(
    f"- `src/{name}/` - {name} module, {name} types, {name} helpers, shared {name} constants\n"
    for name in NAMES
)
OVERVIEW = f"## Project structure\n\n{LIST}"
OPENING = "# Shop\n\nAn online shop for loose-leaf tea.\n"
RULES = "## Conventions\n\n- Always store amounts as whole cents.\n- Never use floats for money.\n"
STEPS = "".join(
    f"{n}. Open the release board and tick stage {n} once its report has arrived.\n" for n in range(1, 16)
)
RELEASES = f"## Releasing\n\n{STEPS}"
ROWS = "".join(f"| {n} | {250 * n} | {475 + 50 * n} | {930 + 83 * n} |\n" for n in range(1, 40))
RATES = f"## Shipping rates\n\n| Zone | Grams | Standard | Express |\n|---|---|---|---|\n{ROWS}"
LOCAL = "## Billing (`src/billing/`)\n\n" + "".join(
    f"- Always round invoice lines of kind {n} down, and never add them up first.\n" for n in range(14)
)
BILLING = {f"src/billing/part{n}.ts": "" for n in range(14)} | {f"web/{n}.ts": "" for n in range(20)}
QUIET = Config(select=("duplicate-instruction",))


class Pruned:
    """A repository before and after. Index it for a file's new text."""

    def __init__(self, root, files, config=QUIET, **options):
        files = {"AGENTS.md": files} if isinstance(files, str) else files
        self.before, self.config, self.options = repo_with(root, {**SOURCES, **files}), config, options
        self.plan = prune(audit(self.before, config), **options)
        self.after = Overlay(self.before, self.plan.changes)

    def __getitem__(self, path):
        return self.after.read_text(path)

    def again(self):
        return prune(audit(self.after, self.config), **self.options)
