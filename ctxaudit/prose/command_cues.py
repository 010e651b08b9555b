"""What the words around a command say of it: what it is for, and whether it is claimed to exist here."""

import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.commands import PLACEHOLDER, Mention, mentions_in
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.sentences import lead_in, sentence_at
from ctxaudit.prose.wordlists import WordList, without_code

_PURPOSES = {
    "setup": WordList("""
        setup, set up, install, installs, installation, bootstrap, instalar, セットアップ*, インストール*,
        安装*, 설치*, установ*
    """),
    "build": WordList("build, builds, building, compile, compiles, ビルド*, 构建*, 编译*, 빌드*, сборк*"),
    "test": WordList("test, tests, testing, specs, pruebas, testes, テスト*, 测试*, 測試*, 테스트*, тест*"),
    "lint": WordList("lint, lints, linter, linters, linting, リント*, 静的解析*, 代码检查*, 린트*, линт*"),
    "typecheck": WordList("""
        typecheck, typechecks, typechecking, types, type check, type checks, type checking, type checker,
        型チェック*, 类型检查*, 타입 체크*, 타입 검사*
    """),
}
_NEGATION = WordList(
    "no, not, never, don't, doesn't, cannot, avoid, neither, nor, nunca, não, kein, keine, не, нет"
)
_GONE = WordList("""
    removed, deleted, deprecated, obsolete, formerly, previously, replaced, replaces, renamed, wrong, bad,
    incorrect, nonexistent, undefined, broken, fails, used to, no longer, the old, no such, is missing,
    not exist, doesn't exist, don't exist, not work, doesn't work, won't work, is not, isn't, are not, aren't,
    not defined, not available, not configured, not set up, not implemented, do not use, don't use, nicht,
    pas, no existe, não existe, ❌*, 🚫*, ✗*, ない*, ません*, 禁止*, 廃止*, 削除*, 不要*, 没有*, 不存在*,
    已删除*, 废弃*, 없*, 금지*, 않*
""")
_NOT_YET = WordList("""
    planned, future, todo, tbd, proposed, upcoming, eventually, roadmap, scaffolded, to be created,
    to be added, to be implemented, not yet, coming soon, is added, are added, will be, once it, once the,
    once a, when implemented, when added, 予定*, 今後*, 计划*, 待实现*, 예정*
""")
_CONDITIONAL = WordList("""
    equivalent, or similar, whichever, whatever, typically, usually, depending on, if available, if present,
    if it exists, if exists, if one exists, if defined, if configured, if applicable, if any, if there,
    when available, when present, where available, if using, if you use, if you have, if a task, if a script,
    if the project, if a project, when the project, where the project, if the repo, if a repo, when the repo,
    where the repo, where a repo, if the repository, if a repository, あれば*, 如果有*, 如有*
""")
_ELSEWHERE = WordList("""
    consumer, consumers, downstream, upstream, sibling, your project, your app, your repo, your repository,
    your own, user's, users run, target project, target repo, target repository, generated project,
    generated projects, generated app, generated apps, new project, other repo, another repo, separate repo,
    another repository, separate repository, their project, on the server, on the vps, in the container,
    inside the container
""")
_CREATION = WordList("""
    create, creates, write, writes, save, add, generate, generates, scaffold, copy, download, cat,
    作成*, 创建*
""")
_EXAMPLE = WordList("example, examples, like, e.g, such as, for instance, etc, 例*, 예:*")
_VERIFYING = WordList("""
    run, pass, passes, passing, green, verify, validate, check, ensure, confirm, execute, ejecutar, rodar,
    pasando, pasen, passando, passem,
    実行*, 確認*, 运行*, 通过*, 验证*, 실행*, 통과*, запус*
""")
_POINTS_TO_COMMANDS = WordList("""
    command, commands, development, developing, contributing, contributor, workflow, instructions,
    conventions, コマンド*, 命令*, 開発*, 开发*, 명령*
""")
_READING = WordList("see, read, refer, consult, follow, described, documented, 参照*, 参考*, 见*, 참고*, см")
_UPKEEP = WordList("update, updates, updated, updating, edit, in sync, up to date, 更新*")
_PLACE = WordList("""
    from, inside, within, under, directory, dir, folder, package, packages, workspace, workspaces, each,
    per, cd
""")
_REJECTED = ("instead of", "rather than")
_STAND_INS = words("""
    foo bar baz xxx x y xyz my your name example sample some something script file filename path target task
    command cmd recipe package pkg module service change changes
""")
_STAND_IN_OPENINGS = words("my your some example foo")
_SAMPLE_LANGUAGES = words("js jsx ts tsx javascript typescript py python ruby php go")
_JOINERS = str.maketrans("/._-", "    ")
_LABEL_WORDS = 3
_CAPTION_WORDS = 12
_REACH = 1000


def announcement(document: Document, block: Block) -> str:
    """The text that a block stands under, as far as it can bear on a command."""
    return lead_in(document, block)[-_REACH:]


def caption(document: Document, mention: Mention) -> str:
    """The words that go with a command: its sentence, its table row, or its comment."""
    if mention.block.kind == "code":
        return mention.comment
    start, end = _sentence_around(document, mention)
    return mention.block.text[start:end]


def _sentence_around(document: Document, mention: Mention) -> tuple[int, int]:
    block, position = mention.block, mention.span.start if mention.span else 0
    start, end = 0, len(block.text)
    if block.kind != "row" and mention.span and (sentence := sentence_at(document, block, position)):
        start, end = sentence.start, sentence.start + len(sentence.text)
    return max(start, position - _REACH), min(end, position + _REACH)


def called(document: Document, mention: Mention) -> list[str]:
    """The subjects that a command's caption names. An aside in a long sentence is about something else."""
    text = caption(document, mention)
    return purposes(re.sub(r"\([^()`]*\)", "", text) if text.count(" ") > _CAPTION_WORDS else text)


def purposes(text: str) -> list[str]:
    """The subjects that a text speaks of."""
    spaced = text.translate(_JOINERS)
    return [subject for subject, cue in _PURPOSES.items() if cue.found_in(spaced)]


def labelled_purposes(document: Document) -> Iterator[str]:
    """Those of lines like "Test: `frob --all`", whose program we do not know."""
    for block in document.blocks:
        if block.spans and " " in block.spans[0].text and not mentions_in(document, block):
            label = block.text[: block.spans[0].start].strip()
            if label.endswith((":", "：", "|")) and len(label.split()) <= _LABEL_WORDS:
                yield from purposes(label)


def is_disclaimed(document: Document, mention: Mention) -> bool:
    """Whether the text says that the command is gone, is to come, may not exist, or belongs elsewhere."""
    block = mention.block
    near = f"{caption(document, mention)} {announcement(document, block)}"
    if is_negated(document, mention) or _GONE.found_in(near):
        return True
    if block.kind != "code" and _NOT_YET.found_in(block.text[:_REACH]):
        return True
    wider = " ".join([near, *(section.title for section in block.section.lineage() if section.level > 1)])
    return any(cue.found_in(wider) for cue in (_NOT_YET, _CONDITIONAL, _ELSEWHERE))


def is_negated(document: Document, mention: Mention) -> bool:
    """A negation governs what follows it: "never run `x`", but not "`x` skips what is not staged"."""
    block, span = mention.block, mention.span
    before = " ".join(mention.comment.split()[:2])
    if span:
        start = _sentence_around(document, mention)[0]
        before = without_code(block.text[start : span.start]).lower()
    if before.startswith(("if ", "when ")):
        before = before.partition(",")[2] or before
    return before.rstrip().endswith(_REJECTED) or _NEGATION.found_in(
        f"{before} {announcement(document, block)}"
    )


def may_select_a_folder(document: Document, mention: Mention, names: set[str]) -> bool:
    """Whether the words around a command speak of where it runs, or hold a word of a folder's name."""
    block = mention.block
    near = block.text[:_REACH] if block.kind != "code" else "\n".join(re.findall(r"#.*", block.text[:_REACH]))
    titles = [section.title for section in block.section.lineage() if section.level > 1]
    said = " ".join([near.replace(mention.text, ""), mention.comment, announcement(document, block), *titles])
    return _PLACE.found_in(said) or not names.isdisjoint(re.findall(r"[a-z0-9]+", said.lower()))


def is_example(document: Document, mention: Mention) -> bool:
    return _EXAMPLE.found_in(
        f"{caption(document, mention)} {announcement(document, mention.block)} {mention.block.section.title}"
    )


def has_placeholder(word: str) -> bool:
    """Whether some part of it is marked as one: `{app}`, `<app>`, `[app]`, `$APP`, `APP`, `your-app`."""
    return bool(re.search(rf"[{{\[${PLACEHOLDER}]|(?:^|[/:.=_-])(?:your[-_]|[A-Z]{{3,}}(?![a-z]))", word))


def is_stand_in(name: str) -> bool:
    """Whether a name is there to be replaced: `my-script`, `path/to/file.py`, `TARGET`."""
    stem = name.rpartition("/")[2].partition(".")[0] or name
    words = re.split(r"[-_:]", stem.lower())
    if is_placeholder(stem) or "path/to" in name or has_placeholder(name) or re.search(r"[A-Z]{3}", name):
        return True
    return words[-1] in _STAND_INS or words[0] in _STAND_IN_OPENINGS


def is_created(document: Document, mention: Mention, path: str) -> bool:
    """Whether the document has its reader make or fetch this file, or has just shown it as a sample."""
    file_name = path.rpartition("/")[2]
    sample = _first_sample(document, mention.block.section)
    if path.removeprefix("./") == file_name and sample and sample.line < mention.block.line:
        return True
    return _is_written(document, file_name)


@fact
def _first_sample(document: Document, section: Section) -> Block | None:
    return next((block for block in section.blocks if block.language in _SAMPLE_LANGUAGES), None)


@fact
def _is_written(document: Document, file_name: str) -> bool:
    lines = (line for line in document.lines if file_name in line)
    return any(
        _CREATION.found_in(line.partition(file_name)[0][-_REACH:]) or _is_label(line, file_name)
        for line in lines
    )


def _is_label(line: str, file_name: str) -> bool:
    """A comment that names the file whose text follows."""
    words = line.split(maxsplit=2)
    return len(words) == 2 and words[0] in ("#", "//") and words[1].endswith(file_name)


def pointers(document: Document, subject: str) -> Iterator[str]:
    """The documents that this one sends its reader to for a subject's command, as written."""
    for block in document.blocks:
        if block.kind == "code" or (".md" not in block.text and not block.links):
            continue
        sends = bool(block.links) or _READING.found_in(f"{block.text} {announcement(document, block)}")
        if not sends and _UPKEEP.found_in(block.text):
            continue  # A document to be maintained, not consulted.
        title = block.section.title if sends and block.section.level > 1 else ""
        said = " ".join([block.text, title, *(link.target for link in block.links)])
        if re.search(r"\.md\W{0,3} for ", block.text) or not (
            sends or block.text.count(" ") <= _CAPTION_WORDS
        ):
            said = re.sub(r"[\w./-]{1,200}\.md", "", said)  # What is said of a document outweighs its name.
        said = said.replace("`", " ").translate(_JOINERS)
        if subject in purposes(said) or _POINTS_TO_COMMANDS.found_in(said):
            yield from (link.target.partition("#")[0] for link in block.links)
            yield from (word for word in re.split(r"[^\w./-]+", block.text) if word.endswith((".md", ".mdc")))


def asks_for_a_check(document: Document) -> bool:
    """Whether some line tells the agent to run tests, a linter or a type checker, even with no command."""
    asking = (line for line in document.lines if _VERIFYING.found_in(line))
    return any(subject in ("test", "lint", "typecheck") for line in asking for subject in purposes(line))
