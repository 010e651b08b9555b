"""The words around a style rule: what rejects it, what limits it, and what adds nothing to it."""

from ctxaudit.base.lists import words
from ctxaudit.toolchain.linters.topics import SCRIPTS, Topic


def _any_of(text: str) -> str:
    """A regular expression for these phrases, as whole words where the script has any. `*` is any ending."""
    phrases = [phrase.replace("*", r"\w*") for phrase in " ".join(text.split()).split(", ")]
    spaced = [phrase for phrase in phrases if phrase[0] < "\u2000"]
    return "(?:" + "|".join((rf"\b(?:{'|'.join(spaced)})\b", *(p for p in phrases if p not in spaced))) + ")"


REJECTS_NEXT = _any_of("""
    no, not, never, nor, don't, dont, cannot, can't, avoid, avoids, avoiding, without, omit, omits, skip,
    forget, zero, ban, bans, banned, forbid*, disallow*, prohibit*, reject, rejects, remove, removes,
    eliminate, delete, minimize, minimise, instead of, rather than, over, away from, clean up, ❌, 🚫, ⛔,
    ✗, sin, nunca, evit*, não, sem, prohibido, proibido, nada de, en lugar de, en vez de, em vez de,
    jamais, pas, sans, évit*, aucun*, au lieu de, plutôt que, kein*, nie, niemals, ohne, vermeide*, statt,
    禁止, 禁用, 严禁, 不要, 不得, 不允许, 避免, 不使用, 不用, 不加, 不带, 不写, 无, 勿, 而非, 而不是, 删除,
    移除
""")
REJECTS_LAST = _any_of("""
    forbidden, banned, prohibited, disallowed, discouraged, avoided, removed, omitted, not allowed,
    not permitted, not used, an error, a warning, lint error, eslint error, are errors,
    prohibid*, proibid*, interdit*, verboten, vermeiden,
    禁止, 不可, 使わない, 使わず, しない, 避け, なし, 無し, 不要, 付けない, つけない, 省略, 削除, ではなく,
    금지, 않, 없, 지양, 말 것, 마세요, 제거, 대신
""")
REJECTS_PASSIVE = _any_of("not be, never be, cannot be, shouldn't be, mustn't be")
CHANGES = _any_of("change, edit, modify, rename, reorder, touch, remove, delete, mock, override, duplicate")
SWITCHED_OFF = _any_of("no, none, never, off, false, as needed, asneeded")
BACKS = _any_of("use, prefer, always, keep, usa, usar, utilise*, 使用")
INSISTS = _any_of("always, prefer, must, should, ✅")

REJECTING_LABEL = _any_of("""
    never, do not, don't, don'ts, dont, must not, avoid, forbidden, prohibited, banned, anti-pattern*,
    antipattern*, not to do, nunca, evitar, prohibido, proibido, interdit, éviter, verboten,
    ❌, 🚫, ⛔, 禁止, 严禁, 避免, 금지, してはいけない
""")
BACKING_LABEL = _any_of("do's, dos, do and, do &, do /, always, prefer*")
DOUBTFUL_LABEL = _any_of("""
    mistake*, pitfall*, bad, wrong, incorrect, example*, legacy, before, old, previous*, deprecated
""")
STYLE_LABEL = _any_of("""
    style*, codestyle, format*, lint*, convention*, standard*, coding, quality, indent*, typing, type safety,
    naming, imports, typescript, python, estilo, convenc*, convenç*, padr*, stil, codestil, konvention*,
    风格, 规范, 格式, 規約, スタイル, フォーマット, 스타일, 컨벤션, 규칙
""")
RULES_LABEL = _any_of("""
    style*, rule*, guid*, convention*, standard*, instruction*, practice*, 规范, 規約, 규칙
""")
INVENTORY = _any_of("""
    stack, techn*, tech, tecnolog*, overview, dependencies, architecture, structure, about, features,
    recent changes, layout, status, summary, key files, framework, ci, pipeline*,
    技术栈, 技術, 概要, 概述, 기술 스택, 개요
""")
WORK_DONE = r"(?:^|\()\W{0,6}(?:completed|changelog|recent changes|completado|concluído|已完成|完了済)"
"""Opens a heading, or its brackets, over a record of past work."""
COMMITS = _any_of("commit message*, commit format, commit convention*, conventional commit*, commit style")
OTHER_TEXT = _any_of("""
    commit, commits, pull request*, pr, prs, changelog*, changeset*, csv, translat*, i18n, locale*,
    prompt*, prose, writing, copy, tone, voice, output*, response*, reply, replies, branch*, subject,
    title*, description*, message*, email*, documentation, docs, comment*, docstring*, diagram*, mermaid,
    template*, frontmatter, front matter, generated, ui, ux, コミット, 提交, 커밋, 文档, ドキュメント,
    문서, 注释, コメント, 주석
""")
CODE = _any_of("code, coding, 代码, コード, 코드")

WAIVES = _any_of("""
    not enforce*, not require*, not enabled, not checked, not needed, not necessary, not mandatory,
    not flagged, not caught, not catch, not yet, no longer, isn't enforced, aren't enforced, isn't enabled,
    doesn't enforce, doesn't catch, doesn't check, won't catch, is off, are off, turned off, disabled,
    is ignored, are ignored, is optional, are optional, is fine, are fine, is ok, are ok, is acceptable,
    are acceptable, no limit, no hard limit, no need
""")
HEDGES = _any_of("""
    except, exception*, unless, but, however, if, when, where, wherever, while, only, otherwise, legacy,
    existing, new, some, (?<!at )most, may, can, aim, try, ideally, about, around, roughly, soft,
    generally, usually, typically, possible, either, or, also, ≈
""")
ASIDE = _any_of("unless, because, since, so, when, whenever, where, except, which, outside, instead, even")
EXCEPTION = _any_of("except, exception*, unless, allowed, outside, other than")
RULE_CUES = (
    *("lint", "enabled", "enforce", "compiler", "tsconfig", "strict", "style", "ruff", "mypy", "clippy"),
    *("rubocop", "cop ", "cop.", "cops"),
)
"""Near one of these, inline code may be the name of a rule."""
REMEDIES = r"\bfixes:|" + _any_of("common fixes, how to fix, troubleshooting")
"""Under such a label, a line tells how to clear a tool's warning."""
SILENCING = _any_of(
    "disabl*, suppress*, ignor*, noqa, nolint, off, allow*, exempt*, relax*, silenc*, except*"
)

TOOLS = {
    ("python",): words("ruff black isort flake8 pylint mypy pyright basedpyright pycodestyle pydocstyle"),
    SCRIPTS: words("eslint prettier biome oxlint oxfmt tsc tsconfig ultracite"),
    ("go",): words("gofmt gofumpt goimports golangci errcheck"),
    ("rust",): words("rustfmt clippy"),
    ("ruby",): words("rubocop"),
    ("c",): words("clang"),
    ("kotlin",): words("ktlint"),
    ("java",): words("checkstyle"),
    ("php",): words("pint phpstan rector"),
    ("swift",): words("swiftlint swiftformat"),
    (): words("editorconfig formatter linter"),
}
LANGUAGE_NAMES = {
    ("python",): words("python py django fastapi flask pydantic pytest"),
    ("typescript",): words("typescript ts tsx"),
    SCRIPTS: words("javascript js jsx react vue svelte angular node nodejs nestjs nextjs frontend 前端"),
    ("go",): words("Go golang"),
    ("rust",): words("rust rs"),
    ("ruby",): words("ruby rails rb"),
    ("c",): words("C c++ cpp"),
    ("kotlin",): words("kotlin kt"),
    ("swift",): words("swift swiftui"),
    ("java",): words("java spring"),
    ("csharp",): words("c# csharp"),
    ("php",): words("php laravel"),
    ("dart",): words("dart flutter"),
    ("elixir",): words("elixir"),
    ("lua",): words("lua"),
    ("other",): words("""
        sql postgres postgresql database yaml yml json toml xml html css scss markdown md mdx shell bash sh
        powershell makefile makefiles dockerfile terraform hcl graphql proto protobuf erb jinja rst cmake nix
        solidity zig scala haskell gdscript glsl
        """),
}

GRAMMAR = words("""
    a an the all every each and or nor of to in on for with by via as at per from is are be been it its this
    these that we you our your not no never do don't dont must should shall always please only also etc e g
    use uses used using prefer prefers preferred favor favour follow follows following adhere stick keep
    ensure make sure write add include apply require requires required mandatory need needs have has take
    takes maintain avoid avoiding remove omit without forbidden banned prohibited disallowed allowed
    permitted stay away leave instead rather than over enforce enforces enforced enforcing enabled enable
    configured config configuration set setting settings default defaults automatically auto automatic
    handled handles checked linted strictly consistent consistently everywhere throughout anywhere
    possible where wherever whenever costs max maximum true false none yes
    usar usa use utilizar utiliser utilisez verwenden verwende nutze siempre sempre toujours immer nunca
    jamais sin sem sans kein keine ohne pas não evitar éviter de del des du la le les el los las o os para
    pour für en em con com avec mit y e et und seguir suivre máximo obligatorio obrigatório obligatoire todas
    todos
""")
"""Words that say nothing by themselves."""
STYLE_WORDS = words("""
    code codebase source project file files new style styles styling format formatting formatted lint linting
    convention conventions standard standards guide guideline guidelines rule rules compliant compliance
    limit limited under below within up exceed most longer length long line lines characters chars
    type types typing typed safety strict mode explicit proper properly error warn
    import imports naming name names named case function functions method methods código estilo
""")
"""Words that add nothing to a style rule beside them."""
HEADING_WORDS = words("""
    coding general development dev important key core basic quality best practices instructions notes
    preferences indentation whitespace spacing syntax strings quotes setting value option tools tooling
""")
"""Words that do not narrow a heading to one kind of text."""
OPEN_ENDED = words("name naming style convention length order format case restricted size type")
"""In a rule's name, these leave what it demands to its options."""
CJK_FILLERS = """
    使用 必须 采用 统一 遵循 遵守 禁止 禁用 严禁 不要 不得 避免 所有 代码 风格 规范 格式化 最大 限制
    不超过 启用 开启 命名 类型 编码 コーディング 規約 必須 統一 準拠 最大 有効 原則 コード スタイル
    フォーマット 命名規則 半角 以内 以下 従 型 使 避 코딩 컨벤션 규칙 사용 필수 금지 준수 최대 모든 코드
    스타일 합니다 한다 하세요 하지 않는다 타입 활성화 은 는 을 를 이 가 에 的 为 和 用 不
"""

_QUOTES = "string strings literals quote quotes"
_SIGNATURES = (
    "signature signatures parameter parameters params arguments return returns values public complete full"
)
COMPANIONS = {
    Topic.INDENT: "indent indentation indented spaces space tabs tab width",
    Topic.QUOTES: f"{_QUOTES} single double",
    Topic.SEMICOLONS: "statement statements end ends terminate trailing",
    Topic.TRAILING_COMMAS: "multiline multi es5",
    Topic.LINE_ENDINGS: "unix windows crlf",
    Topic.BRACES: "if else control statements structures blocks bodies even single flow",
    Topic.IMPORT_ORDER: "standard library stdlib third party local first then alphabetically sorted",
    Topic.UNUSED_VARIABLES: "prefix prefixed underscore _ intentionally",
    Topic.TYPE_IMPORTS: "when importing",
    Topic.IMPORT_EXTENSIONS: "relative local esm",
    Topic.REQUIRE: "es esm module modules export commonjs syntax",
    Topic.DEFAULT_EXPORTS: "exports",
    Topic.STRICT_TYPES: "checking checks compiler",
    Topic.TYPE_HINTS: _SIGNATURES,
    Topic.RETURN_TYPES: _SIGNATURES,
    Topic.ANY: "unknown narrow narrowing guards generics specific proper type types",
    Topic.TS_IGNORE: "comment comments",
    Topic.TS_NOCHECK: "comment comments",
    Topic.UNION_SYNTAX: "syntax union unions modern",
    Topic.BUILTIN_GENERICS: "syntax modern",
    Topic.BARE_EXCEPT: "clauses blocks catch specific exceptions",
    Topic.DOCSTRINGS: "public classes modules apis api items exported",
    Topic.CONSOLE: "statements calls production committed",
    Topic.PRINT: "statements calls production",
    Topic.VAR: "declare variables const let",
    Topic.CONST: "let variables",
    Topic.STRICT_EQUALITY: "compare comparisons equality",
    Topic.INTERPOLATION: f"{_QUOTES} interpolation concatenation",
    Topic.PATHLIB: "path paths operations",
    Topic.DECLARED_STRICTNESS: "declare top",
    Topic.UNWRAP: "production",
    Topic.ASSERT: "production",
    Topic.NONE_COMPARISON: "compare comparisons checks",
}
"""Words that only spell out a topic's rule."""

CASES = {
    "upper": "(?:upper|screaming)[ _-]?(?:snake)?[ _-]?case|upper_snake|screaming_snake|all[ _]caps",
    "snake": "(?:lower_)?snake[ _-]?case|スネークケース",
    "pascal": "pascal[ _-]?case|upper[ _-]?camel[ _-]?case|capwords|パスカルケース|大驼峰",
    "camel": "(?:lower)?camel[ _-]?case|キャメルケース|小驼峰",
    "kebab": "kebab[ _-]?case|ケバブケース",
}
NAMED_THINGS = {
    Topic.FUNCTION_NAMES: "functions?|methods?|funciones|funções|fonctions|funktionen|函数|方法|関数|함수",
    Topic.VARIABLE_NAMES: "variables?|vars|variáveis|variablen|变量|変数|변수",
    Topic.CLASS_NAMES: "class(?:es)?|structs?|clases|klassen|类(?!型)|クラス|클래스",
    Topic.TYPE_NAMES: "types?|interfaces?|enums?|traits?|类型|型|타입",
    Topic.CONSTANT_NAMES: "constants?|constantes|konstanten|常量|定数|상수",
    Topic.FILE_NAMES: "file ?names?|files?|archivos|arquivos|fichiers|dateien|文件|ファイル|파일",
}
