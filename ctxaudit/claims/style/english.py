"""How style rules are worded in English, and in code. The notation is explained in `wording`."""

from ctxaudit.claims.style.wording import banned, stated, wanted, yes_or_no
from ctxaudit.toolchain.linters.topics import Topic as T

_COLUMNS = "(char(acter)?s?|col(umn)?s?)"
_ALL = "(all|every|each|public|exported)"
_AT_MOST = r"(max(imum)?|under|below|at most|less than|fewer than|exceed(s|ing)?|limit(ed)?|[<≤>]=?)"
_LINES = "(lines|loc)"

LAYOUT = (
    stated(
        T.LINE_LENGTH,
        f"""line (length|width|limit)s? … #( {_COLUMNS})? | print width … # | column (limit|width) … #
        | max (width|len) … #
        | # {_COLUMNS} (max(imum)? |per |/|soft |hard )?lines?( (length|width|limit))?
        | # line (length|width) | lines? … # {_COLUMNS} | # col(umn)?s? (limit|width|wrap) | # print width
        | wrap … #( {_COLUMNS}) | ~# char(acter)?s?( (limit|width|wide))? | ~# col(umn)?s?
        | ~wrap(ped)? at # | ~lines? [<≤]=? # | ~# width | ~width:? #""",
    ),
    wanted(
        T.INDENT,
        """# spaces? (for |of |per )?indent(ation|s|ing)?( level)? | indent(ation|s|ed|ing)? … # spaces?
        | indent (size|width) … # | # space tabs? | ~# spaces? | ~tab (width|size) … #
        | ~indent(ation)?: #""",
    ),
    wanted(T.INDENT, "two spaces? (for )?indent(ation|s)? | indent(ation|s)? … two spaces | ~two spaces?", 2),
    wanted(
        T.INDENT, "four spaces? (for )?indent(ation|s)? | indent(ation|s)? … four spaces | ~four spaces?", 4
    ),
    wanted(
        T.INDENT,
        """tabs? (for |based )?indent(ation|s|ed|ing)?
        | indent(ation|s|ed|ing)?\\W{0,3}(is|with|uses?|using)? tabs?
        | tabs,? \\(?(not|over|instead of|never) spaces | use tabs\\W{1,4}true | hard tabs | ~tabs""",
        "tab",
    ),
    wanted(
        T.INDENT,
        "spaces,? \\(?(not|over|instead of|never) tabs | spaces for indent(ation)? | use tabs\\W{1,4}false",
        "space",
    ),
    banned(T.INDENT, "tab characters | ~tabs", "space"),
    wanted(
        T.QUOTES,
        "single quot(es?|ed)( strings?)? | single quote\\W{1,4}true | quotes?:\\W{0,3}single",
        "single",
    ),
    wanted(
        T.QUOTES,
        "double quot(es?|ed)( strings?)? | single quote\\W{1,4}false | quotes?:\\W{0,3}double",
        "double",
    ),
    wanted(T.JSX_QUOTES, "single quotes (for|in) jsx( attributes)? | jsx single quotes?", "single"),
    wanted(T.JSX_QUOTES, "double quotes (for|in) jsx( attributes)? | jsx double quotes?", "double"),
    yes_or_no(T.SEMICOLONS, "semi colons? | ~semis?"),
    yes_or_no(T.TRAILING_COMMAS, "trailing commas? | dangling commas?"),
    wanted(
        T.ARROW_PARENS,
        "arrow (function )?paren(s|theses)\\W{1,4}always | always … arrow parens",
        "always",
    ),
    wanted(T.ARROW_PARENS, "always parenthesi[sz]e arrow", "always"),
    stated(
        T.ARROW_PARENS,
        "arrow (function )?paren(s|theses)\\W{1,4}(avoid|as needed) | no arrow parens",
        "avoid",
    ),
    wanted(
        T.LINE_ENDINGS,
        "lf\\)? (line )?endings? | line endings? … lf | unix( style)? line endings | ~lf",
        "lf",
    ),
    wanted(
        T.FINAL_NEWLINE,
        """(final|trailing) newlines? | newlines? at (the )?(eof|end of (the |every |each )?files?)
        | files? … ends? with an? (single )?newline | end … files with an? (single )?newline""",
    ),
    banned(T.TRAILING_SPACE, "trailing (white)? spaces?"),
    wanted(T.BRACES, "(always use|use|require) (curly )?braces | braces (are )?required"),
    banned(T.BRACES, "(single|one|1) line `?if`?( statements?|s) | braceless `?if`?( statements?|s)?"),
    wanted(T.STYLE_GUIDE, "pep 8", "pep8"),
    wanted(T.STYLE_GUIDE, "airbnb", "airbnb"),
    wanted(T.STYLE_GUIDE, "psr 12", "psr12"),
    stated(
        T.FILE_LENGTH,
        f"files? … {_AT_MOST} ~?# {_LINES} | # {_LINES} (max )?per file | file (length|size) … # {_LINES}",
    ),
    stated(
        T.FUNCTION_LENGTH,
        f"""functions? … {_AT_MOST} ~?# {_LINES} | methods? … {_AT_MOST} ~?# {_LINES}
        | # {_LINES} (max )?per (function|method) | (function|method) length … #( {_LINES})?""",
    ),
    stated(T.COMPLEXITY, f"(cyclomatic|mccabe|max(imum)?) complexity … # | complexity {_AT_MOST} #"),
    stated(T.PARAMETERS, f"{_AT_MOST} # (positional )?param(eter)?s | {_AT_MOST} # arg(ument)?s"),
    stated(T.NESTING, f"nesting( depth)? … # levels | {_AT_MOST} # levels of nesting | nesting depth … #"),
)

IMPORTS = (
    wanted(
        T.IMPORT_ORDER,
        """(sort(s|ed)?|order(ed)?|organi[sz]e[sd]?|group(ed)?|alphabeti[sz]ed?) (all |the |your )?imports?
        | follow (the |this )?import order
        | ~imports? (order(ing)?|sorting|organi[sz]ation|grouping|groups)
        | imports?(?! first) … (sorted|ordered|grouped|organi[sz]ed|alphabeti(cal(ly)?|[sz]ed))
        | (standard library|stdlib|std) … third party | stdlib … external
        | imports?: … (sort|group|alphabeti)\\w{0,9} | external … internal … imports
        | imports? … external … (internal|local|relative)""",
    ),
    banned(T.UNUSED_IMPORTS, "unused imports? | unused (variables|vars|locals|code)(,| and| or|/) imports"),
    banned(
        T.WILDCARD_IMPORTS,
        "(wildcard|star|glob) imports? | (from [\\w.<>]{1,20} )?import \\*(?! as) | `\\*` imports",
    ),
    wanted(T.IMPORTS_FIRST, "imports? … (at|to) (the )?top( of (the |each )?(file|module)s?)?"),
    banned(
        T.INLINE_IMPORTS,
        """(inline|function level|in function) imports?
        | imports? (inside|within|in) (of )?(a )?(function|method)s?""",
    ),
    wanted(T.RELATIVE_IMPORTS, "absolute imports?"),
    banned(T.RELATIVE_IMPORTS, "relative imports?"),
    banned(T.IMPORT_CYCLES, "circular (imports|dependencies) | cyclic imports | import cycles"),
    wanted(
        T.TYPE_IMPORTS, "`import type[^`]{0,40}` | type (only )?imports | `type` (keyword )?(for )?imports"
    ),
    wanted(T.IMPORT_EXTENSIONS, "`?\\.js`? (file )?extensions? | explicit (file )?extensions … imports"),
    wanted(T.IMPORT_EXTENSIONS, "`?\\.ts`? (file )?extensions? … import(s| paths)"),
    wanted(T.JSON_IMPORTS, "with \\{ .?type.?: .json. \\}"),
    wanted(T.NODE_PROTOCOL, "`?node:`? (protocol|prefix)"),
    banned(T.REQUIRE, "`require(\\(\\))?` | require\\(\\) | commonjs( require)?"),
    wanted(T.DEFAULT_EXPORTS, "named exports? only | only named exports | (use|prefer) named exports"),
    banned(T.DEFAULT_EXPORTS, "default exports? | export default"),
    banned(T.BARREL_FILES, "barrel (files?|exports?|modules?)"),
    wanted(T.FUTURE_ANNOTATIONS, "from __future__ import annotations"),
    banned(
        T.BANNED_NAME,
        """import(s|ing)? (from )?`¤` | `import … from ['\"]¤['\"]` | (?<=use\\s)`¤` | (?<=never\\s)`¤`
        | (?<=no\\s)`¤`
        | (?<=of\\s)`¤` | (?<=over\\s)`¤` | (?<=than\\s)`¤` | (?<=avoid\\s)`¤`""",
    ),
)

TYPES = (
    wanted(
        T.STRICT_TYPES,
        """(typescript|ts|mypy|pyright)\\W{1,3}(in |with |is )?strict( mode)?
        | strict (mode )?(typescript|ts|mypy|pyright) | strict\\W{1,4}true | strict type check(ing|s)
        | ~strict mode | ~`strict` | ~strict typing | ~types strict | ~strictly typed""",
    ),
    wanted(T.DECLARED_STRICTNESS, "(declare\\()?strict_types( = 1\\);?)?"),
    wanted(T.EXPLICIT_API, "explicit api( mode)? | explicit visibility( modifiers)?"),
    wanted(T.NULL_CHECKS, "strict null check(s|ing)"),
    wanted(
        T.TYPE_HINTS,
        f"""type hint(s|ing|ed)? | type annotat(ions?|ed?) | (fully|must be) typed
        | annotate {_ALL} function | add types to {_ALL} functions? | param(eter)? and return types
        | typed (function )?signatures
        | (always )?type ({_ALL} )?(functions|methods|function param(eter)?s)""",
    ),
    wanted(
        T.RETURN_TYPES,
        f"""explicit (function )?return types? | return type (annotations?|hints?)
        | return types? (on|for) {_ALL} | (declare|specify|annotate|include) return types""",
    ),
    wanted(T.EXPORT_TYPES, "exports … explicit types | explicit types … exports"),
    stated(T.IMPLICIT_ANY, "no implicit `?any`?"),
    banned(T.IMPLICIT_ANY, "implicit `?any`?"),
    banned(
        T.ANY,
        """`(as |: )?any` | ["']any["'] | any types?(?!\\s[a-z]{2,}(?<!unless)) | explicit any
        | as any(?!\\s\\w) | (?<=no\\s)any(?!\\s\\w) | (?<=avoid\\s)any(?!\\s\\w)
        | (?<=use\\s)any(?!\\s\\w) | (?<=using\\s)any(?!\\s\\w)
        | (?<=over\\s)any(?!\\s\\w)""",
    ),
    banned(T.TS_IGNORE, "(// )?@?ts ignore"),
    banned(T.TS_NOCHECK, "(// )?@?ts nocheck"),
    banned(T.NON_NULL, "non null assertions? | `!` (operator|assertions?) | force unwrap(s|ping)?"),
    banned(T.CASTS, "type (assertions|cast(s|ing)) | `as` (casts?|casting|assertions?) | force cast(s|ing)?"),
    banned(T.ENUMS, "(?<!const\\s)enums?(?! (value|member|variant|name|key|case|field))"),
    wanted(
        T.OBJECT_TYPES,
        """interfaces? (over|instead of|rather than) types?( alias(es)?)? | prefer interfaces to types
        | interfaces? for object (shapes|types)""",
        "interface",
    ),
    wanted(T.OBJECT_TYPES, "types?( alias(es)?)? (over|instead of|rather than) interfaces?", "type"),
    wanted(T.UNION_SYNTAX, "pep 604 | `\\w{1,12} \\| none` | `x \\| y` | `\\|` (for )?union(s| syntax)?"),
    banned(
        T.UNION_SYNTAX, "`(typing\\.)?optional(\\[\\w{1,12}\\])?` | `(typing\\.)?union(\\[[^`]{1,20}\\])?`"
    ),
    wanted(
        T.BUILTIN_GENERICS,
        """pep 585 | built in (generics|(collection )?types(?=\\W{1,4}list)) | ~`list\\[[^`]{1,20}\\]`
        | ~`dict\\[[^`]{1,20}\\]`""",
    ),
    banned(T.BUILTIN_GENERICS, "typing\\.(list|dict) | `list\\[[^`]{1,20}\\]` | `dict\\[[^`]{1,20}\\]`"),
)

ERRORS = (
    banned(T.BARE_EXCEPT, "bare except(s|:|ions?)? | `except:`"),
    banned(T.BROAD_EXCEPT, "except exception:? | (broad|blind|blanket) except(s|ions?)?"),
    wanted(T.BROAD_EXCEPT, "catch specific exceptions?( types)?"),
    wanted(T.THROWN_ERRORS, "throw (only )?`?error`? (objects|instances) | only throw `?error`?"),
    banned(T.THROWN_ERRORS, "throw(ing)? (plain |raw )?(strings|literals)"),
    wanted(T.FLOATING_PROMISES, "handle (all )?promise rejections | always await promises"),
    banned(T.EMPTY_CATCH, "empty catch( blocks?| clauses?)? | except( exception)?: pass"),
    wanted(T.RAISE_FROM, "`raise … from \\w{1,9}` | exception chaining | chain exceptions"),
    banned(T.FLOATING_PROMISES, "(floating|unhandled|unawaited) promises?"),
    wanted(
        T.UNCHECKED_ERRORS,
        "(check|handle) (all|every) (returned )?errors? | always (check|handle) (returned )?errors?",
    ),
    banned(T.UNCHECKED_ERRORS, "ignore (returned )?errors | unchecked errors"),
    banned(T.BLANK_ERRORS, "(discard|ignore) … errors? … `_` | `_ = err`"),
    banned(T.UNCHECKED_ASSERTIONS, "(discard|ignore) (an? )?type assertion | unchecked type assertions?"),
    wanted(T.ERROR_WRAPPING, "wrap(ping)? errors … %w | errors\\.(is|as)"),
    banned(T.UNWRAP, "`\\.?unwrap(\\(\\))?` | \\.?unwrap\\(\\) | ~unwraps?"),
    banned(T.EXPECT, "`\\.?expect(\\(\\))?` | \\.?expect\\(\\)"),
    banned(T.PANIC, "panic!(\\(\\))?"),
    banned(T.UNSAFE, "`unsafe` | unsafe (code|blocks?|rust)"),
)

IDIOM = (
    banned(
        T.UNUSED_VARIABLES,
        "unused (local )?(variables?|vars?|locals) | unused imports(,| and| or|/) (variables|vars|locals)",
    ),
    stated(
        T.UNUSED_VARIABLES,
        "unused (var|param|arg) … (`_`|underscore) | (`_`|underscore) … unused (var|param|arg)\\w{0,7}",
    ),
    wanted(
        T.DOCSTRINGS,
        f"""doc (string|comment)s? (are )?(required|mandatory) | doc (string|comment)s? (for|on) {_ALL}
        | (have|needs?|requires?|add|include|write) (a )?docstrings?
        | (have|needs?|requires?) (a )?doc comments? | document … with docstrings
        | document {_ALL} (public |exported )?(api|function|item|symbol)s?
        | (public|exported) (api|function|item|symbol)s? (must|should) be documented | pep 257""",
    ),
    wanted(T.DOCSTRING_STYLE, "google( style| format)? docstrings? | docstrings? … google", "google"),
    wanted(T.DOCSTRING_STYLE, "numpy( style| format)? docstrings? | docstrings? … numpy(doc)?", "numpy"),
    banned(T.PRINT, "`print(\\(\\))?` | print\\(\\) | print (statements|calls) | println!(\\(\\))?"),
    banned(T.PRINT, "(?<=of\\s)print(?!\\s\\w) | (?<=not\\s)print(?!\\s\\S)"),
    banned(T.CONSOLE, "(?<=of\\s)console(?![\\s.]\\w)"),
    banned(T.CONSOLE, "console\\.(log|\\*)(\\(\\)|s)? | console (statements|logs|calls) | `console`"),
    banned(T.DEBUGGER, "`debugger;?` | debugger statements?"),
    banned(T.EVAL, "`eval` | eval\\(\\)"),
    banned(T.VAR, "`var` | ~(?<![:.])var"),
    wanted(
        T.CONST,
        """const (over|instead of|rather than) let
        | (prefer|use) `const`(?! (assert|enum|obj|arrow|for\\s(?!var))) | `const` by default
        | prefer const(?!\\s\\w)""",
    ),
    wanted(T.STRICT_EQUALITY, "`===` | (use|prefer|with|always) === | strict equality"),
    banned(T.STRICT_EQUALITY, "`==` | loose equality"),
    wanted(
        T.INTERPOLATION,
        """f strings?
        | template (literals|strings) … (concatenation|interpolation)
        | (use|prefer) template (literals|strings)""",
    ),
    banned(T.LOGGED_F_STRINGS, "f strings? (in|for) log(ging|ger|s)?"),
    wanted(T.LOGGED_F_STRINGS, "lazy (%s? )?(formatting|interpolation) (in|for) log(ging|ger|s)?"),
    wanted(T.PATHLIB, "pathlib(\\.path)?"),
    banned(T.PATHLIB, "os\\.path"),
    banned(T.MUTABLE_DEFAULTS, "mutable default(s| arg(ument)?s?| values| parameters)?"),
    wanted(T.ARROW_CALLBACKS, "arrow functions for callbacks"),
    wanted(T.OPTIONAL_CHAINS, "optional chaining | (use|prefer) `\\?\\.`"),
    wanted(T.NULLISH, "nullish coalescing | (use|prefer) `\\?\\?`"),
    banned(T.FOR_EACH, "(array)?\\.?foreach(\\(\\))?"),
    banned(T.NESTED_TERNARIES, "nested ternar(y|ies)"),
    banned(T.MAGIC_NUMBERS, "magic (numbers|values)"),
    wanted(
        T.HOOK_DEPENDENCIES,
        """exhaustive dep(s|endencies)
        | (include|list|specify) all (hook |effect )?dependencies(?! in\\s(?!use|the\\sdep|hook|dep))
        | (complete|correct) dependency arrays?""",
    ),
    wanted(T.HOOK_RULES, "rules of hooks | hooks … at the top level"),
    banned(T.HOOK_RULES, "call hooks (conditionally|inside (loops|conditions))"),
    banned(T.IMG_ELEMENT, "<img /?> | `img` tags?"),
    wanted(T.IMG_ELEMENT, "(use|prefer) next/image"),
    banned(T.INDEX_KEYS, "(array )?ind(ex|ices|exes) (as|for) (a |the )?(react )?keys?"),
    banned(
        T.PARAMETER_REASSIGNMENT, "reassign(ing)? (function )?param(eter)?s | param(eter)? reassign(ment)?"
    ),
    wanted(T.PROPERTY_PROMOTION, "(constructor )?property promotion | promoted (constructor )?properties"),
    wanted(T.FROZEN_STRINGS, "frozen string literals?(: true)?"),
    wanted(T.NONE_COMPARISON, "compare (to|with) none with `is` | `is( not)?` for none"),
    banned(T.NONE_COMPARISON, "`[=!]= none`"),
    wanted(T.TYPE_COMPARISON, "isinstance(\\(\\))?`?,? (over|not|instead of|rather than) `?type(\\(\\))?"),
    banned(T.ASSIGNED_LAMBDAS, "assign(ing)? (a )?lambdas? | lambda assignments?"),
    banned(T.COMMENTED_CODE, "commented out code"),
    wanted(T.NAIVE_DATETIMES, "(time zone|tz) aware datetimes?"),
    banned(T.NAIVE_DATETIMES, "naive datetimes?"),
    banned(T.SHADOWED_BUILTINS, "shadow(ing)? (python )?built ins?"),
    banned(T.ASSERT, "`assert`(?= in production) | assert statements"),
    banned(T.SHELL_TRUE, "`shell=true` | shell=true"),
    wanted(T.MANAGED_FILES, "context managers? (for|to open) files?"),
    banned(T.ELSE_AFTER_RETURN, "else after (a )?return"),
    banned(T.UNUSED_PARAMETERS, "unused (function )?(param(eter)?s|arg(ument)?s)"),
    wanted(T.FOR_OF, "for\\.{0,3} of … (index(ed)?|c style|classic)( for)? loops?"),
    banned(T.NAMESPACES, "(typescript|ts) namespaces? | `namespace` | ~namespaces"),
    wanted(T.EXHAUSTIVE_SWITCHES, "exhaustive switch(es)? | switch(es| statements) (must be|are) exhaustive"),
    banned(T.FALLTHROUGH, "(switch|case) fall through | fall through (in )?(switch|cases?)"),
    wanted(T.COMMENT_PERIODS, "comments (must |should )?end (with|in) (a )?periods?"),
    wanted(T.CONTEXT_FIRST, "context(\\.context)? (is|as) (the )?first (param(eter)?|arg(ument)?)"),
)

ROWS = (*LAYOUT, *IMPORTS, *TYPES, *ERRORS, *IDIOM)
