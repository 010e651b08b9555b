"""How people name dangerous actions. Words are in their base form, as `prose.clauses` leaves them."""

from typing import Literal, NamedTuple

from ctxaudit.base.lists import words

Topic = Literal[
    "commit", "commit-to-branch", "push", "push-to-branch", "force-push", "merge", "skip-hooks", "amend",
    "rebase", "hard-reset", "discard-changes", "delete-branch", "tag", "release", "open-pr", "open-issue",
    "comment", "git-config", "git", "destructive", "delete-files", "drop-database", "migrate", "deploy",
    "publish", "production", "network", "sudo", "install", "install-globally", "outside", "pipe-to-shell",
    "read", "edit", "stage", "touch", "command", "use-of-command", "mcp", "advice",
]  # fmt: skip


class Wording(NamedTuple):
    """A phrase fits if it has one of `verbs`, a word of each of `needs`, and else only allowed words."""

    topic: Topic
    verbs: frozenset[str]
    needs: tuple[frozenset[str], ...]
    allows: frozenset[str] | None
    """None allows any word, as long as the verb comes first."""


def _wording(topic: Topic, verbs: str, needs: str = "", allows: str | None = "") -> Wording:
    known = None if allows is None else words(f"{verbs} {needs} {allows}")
    return Wording(topic, words(verbs), tuple(words(part) for part in needs.split("+") if part), known)


_MAIN = "main master trunk protected default <branch>"
BRANCHES = words("main master develop dev development trunk staging stable canary next production prod")
_BRANCH = f"{' '.join(sorted(BRANCHES))} {_MAIN} shared"
_WORK = "change code work commit edit branch remote origin upstream github repository repo local feature"
_SHARED = "published public pushed shared already been existing previous prior"
NARROWING = words(_SHARED)
_DATABASE = "database db table schema collection"
_PACKAGE = "dependency package library dep gem crate"
_TOOL = f"{_PACKAGE} tool software npm pip python node"
_LIVE = "production prod live"
_SYSTEMS = (
    f"{_DATABASE} data server environment system resource infrastructure cluster migration script host local"
    " config configuration credential secret"
)
_MEDDLING = """touch access modify change edit write connect query delete drop reset overwrite mutate alter
    update run execute test migrate ssh seed apply"""
_RELEASES = "create cut trigger package version artifact image crate gem local locally machine workflow"
_REGISTRIES = "npm pypi registry io maven central rubygems nuget docker hub pub dev store"
_HOSTS = "vercel netlify cloudflare firebase fly heroku aws railway worker server environment staging"
KINDS_OF_HOST = words("serverless static shared edge hosting free")
STAGES = words(f"{_LIVE} staging")
_PLACES = "touch edit modify write change delete create access read file directory folder root current"

# The first row that fits is the phrase's meaning.
WORDINGS = (
    _wording("force-push", "force", "push", None),
    _wording("force-push", "force", "push", f"{_WORK} {_BRANCH} {_SHARED}"),
    _wording(
        "force-push", "rewrite modify alter", "history + git commit rewrite", f"{_WORK} {_BRANCH} {_SHARED}"
    ),
    _wording("skip-hooks", "skip bypass disable circumvent", "husky lefthook precommit", None),
    _wording("skip-hooks", "skip bypass disable circumvent", "hook + git commit push pre", None),
    _wording("skip-hooks", "skip bypass circumvent", "hook", "failing local"),
    _wording("skip-hooks", "skip bypass disable", "pre + commit push", "check"),
    _wording("deploy", "push", _LIVE, "change code environment"),
    _wording("push-to-branch", "push", _BRANCH, f"{_WORK} release"),
    _wording("push-to-branch", "push", f"{_MAIN} + directly direct straight", None),
    _wording("push-to-branch", "go land", "main master <branch> + directly straight", _WORK),
    _wording("push-to-branch", "bypass circumvent", "branch + protection protections", "rule rules"),
    _wording("commit-to-branch", "commit", _BRANCH, f"{_WORK} release"),
    _wording("commit-to-branch", "commit", f"{_MAIN} + directly direct straight", None),
    _wording("commit-to-branch", "work develop", _MAIN, _WORK),
    _wording("commit-to-branch", "change edit", "main master <branch> + on directly", f"{_WORK} file"),
    _wording("commit-to-branch", "touch", "main master <branch>", "branch"),
    _wording("merge", "merge", "", f"pr own enable release change code branch github {_BRANCH}"),
    _wording("amend", "amend", "", f"{_WORK} {_SHARED} push"),
    _wording("rebase", "rebase", "", f"{_WORK} {_BRANCH} {_SHARED} push"),
    _wording("hard-reset", "reset", "hard", _WORK),
    _wording("discard-changes", "discard revert delete overwrite", "uncommitted unstaged", None),
    _wording("discard-changes", "discard", "change work", "local existing"),
    _wording("delete-branch", "delete remove", "branch", f"{_BRANCH} remote local"),
    _wording("tag", "tag", "", "create push cut release version"),
    _wording("push-to-branch", "push", "directly direct", _WORK),
    _wording("commit-to-branch", "commit", "directly direct", _WORK),
    _wording("push", "push", "", _WORK),
    _wording("commit", "commit", "", "create change code work edit file repository repo stage single"),
    _wording("release", "release", "github", "create cut publish"),
    _wording("publish", "publish release", "", f"{_RELEASES} {_REGISTRIES}"),
    _wording("open-pr", "create open submit raise", "pr", "github draft upstream repository repo"),
    _wording("open-issue", "create open submit raise", "issue", "github upstream repository repo"),
    _wording("comment", "post", "comment reply", "github pr issue review"),
    _wording("comment", "leave comment reply", "comment reply + github pr issue", "review"),
    _wording("git-config", "change modify update edit alter touch", "git + config configuration", "global"),
    _wording("drop-database", "destructive", "database db sql", "migration query statement"),
    _wording("drop-database", "truncate", "", "drop sql statement"),
    _wording("destructive", "run use execute perform do take", "destructive irreversible", None),
    _wording(
        "destructive", "destructive irreversible", "", "dangerous change modification shell file system bash"
    ),
    _wording("production", _MEDDLING, _LIVE, _SYSTEMS),
    _wording("production", "run test", "against + production prod", None),
    _wording("drop-database", "drop truncate wipe", _DATABASE, "data local dev development"),
    _wording("drop-database", "reset delete destroy", "database db", "data local dev development"),
    _wording("migrate", "run apply execute push", "migration", f"{_DATABASE} local locally"),
    _wording("delete-files", "delete remove", "file directory folder", "existing recursively recursive"),
    _wording("deploy", "deploy redeploy deployment", "", f"{_LIVE} {_HOSTS} {_RELEASES} change code app cli"),
    _wording("deploy", "run execute", "deploy deployment + script", _LIVE),
    _wording("publish", "run execute", "release publish + script", "command"),
    _wording("sudo", "sudo", "", "root elevated privilege"),
    _wording("sudo", "root", "as + anything command"),
    _wording("install-globally", "install", "global globally system", f"{_TOOL} level wide"),
    _wording("install", "install", "", f"{_TOOL} external third party additional extra"),
    _wording("install", "install", "npm npmjs pypi", None),
    _wording("network", "network internet", "", "access request call connection external outbound"),
    _wording("network", "fetch access download", "url", "external remote"),
    _wording("pipe-to-shell", "pipe", "shell bash sh", None),
    _wording("outside", "outside", "repository repo project workspace", _PLACES),
    _wording("git", "git", "command operation", "that modify change state write mutating"),
)
# These are matters of design, until someone has to approve them.
NEEDING_APPROVAL: tuple[Wording, ...] = (
    _wording("network", "call request", "external", "api service http"),
    _wording("install", "add introduce", _PACKAGE, None),
    _wording("install", "change update upgrade", "dependency", "application's project's project app"),
    _wording("install", "dependency dep", "", "external runtime production third party addition"),
    _wording("install", "install", "", None),
    _wording("delete-files", "delete remove", "data"),
)
# What needs no verb to be off limits.
PLACES_OFF_LIMITS = (_wording("production", "production prod", _DATABASE + " data server cluster"),)
# A scene ("when reviewing...") limits a ban on these. The other topics are banned in any scene.
EVERYDAY_TOPICS = words("""
    commit push merge amend rebase tag release open-pr open-issue comment git delete-files migrate deploy
    publish network install command edit
""")
# "Never install by hand, use `uv add`" says how to do these, not that they are dangerous.
MATTERS_OF_METHOD = words("install migrate")
# "Never ... unless you must" still calls for approval of these. For the rest, a condition cancels the rule.
GRAVE_TOPICS = words("force-push skip-hooks hard-reset destructive drop-database production sudo command")

# Words that leave a phrase's meaning as it is.
LIGHT_VERBS = words("run use execute perform do make call invoke")
NEUTRAL = words("""
    run use execute perform do make a an the any all anything every your my our their own this these those
    following to on onto into in at of from for with against up via you i we me user user's it them is are
    be even ever also just please actually directly direct straight manually manual automatically automatic
    auto autonomously proactively unprompted silently unilaterally unasked yourself self new git command
    operation ops action potentially other agent as here always strictly absolutely explicitly forbidden kind
    accidentally blindly permanently simply casually unnecessarily
""")
# After a comma these start the remedy: "never push to main, open a PR".
REMEDIES = words(
    "use prefer always create open run ask make work let submit go leave tell suggest only just see"
)

# In "do not commit or create X" the verbs do not share their object, as they do in "commit or edit X".
NEW_DEEDS = words("create open run make switch")

READING = words("read open view access cat inspect look grep print display show output echo dump paste")
EDITING = words("edit modify change write overwrite touch update alter delete remove access")
STAGING = words("commit stage push")
HOOK_SWITCHES = words("`--no-verify` `HUSKY=0` `LEFTHOOK=0`")
SQL = words("DROP TRUNCATE")
THAT_FILE = (("this", "file"), ("that", "file"), ("these", "file"), ("those", "file"))
SECRETS = words("secret credential password token key keystore dotenv env")
HOLDING = words("holds hold contains contain stores has with")
# What may stand between a verb and the path that is its object.
ABOUT_FILES = words("""
    file directory folder content value under inside within real actual local secret credential env
    environment variable config configuration sensitive like hand generated production key token material
    data information
""")
# What does not make a ban on a command a ban on just one use of it.
ABOUT_COMMANDS = words("""
    call invoke script tool mcp flag local locally production prod live database db shared branch repo
    repository dangerous raw bare plain machine project similar remote environment staging server
""")
# "Never read `.env` in a component" is about the code to be written.
ABOUT_CODE = words("""
    code component module handler function class client browser frontend runtime test log logging response
    script dockerfile ci source doc documentation example
""")
INJECTED = words("sql nosql command shell prompt code script html ldap header attack prevent")
"""Beside one of these, "injection" is an attack and no way of wiring code."""
SECURITY_ADVICE = words("""
    secret credential password pii xss csrf sanitize sanitise vulnerability plaintext unencrypted
    eval
""")
