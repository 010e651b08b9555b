"""The rule codes that Ruff shares with Flake8 and its plugins."""

from ctxaudit.toolchain.linters.model import Meaning
from ctxaudit.toolchain.linters.topics import Topic as T

CODES: dict[str, tuple[Meaning, ...]] = {
    "A001": (T.SHADOWED_BUILTINS,),
    "ANN001": (T.TYPE_HINTS,),
    "ANN201": (T.RETURN_TYPES,),
    "ARG001": (T.UNUSED_PARAMETERS,),
    "B006": (T.MUTABLE_DEFAULTS,),
    "B904": (T.RAISE_FROM,),
    "BLE001": (T.BROAD_EXCEPT,),
    "D103": (T.DOCSTRINGS,),
    "DTZ005": (T.NAIVE_DATETIMES,),
    "E711": (T.NONE_COMPARISON,),
    "E721": (T.TYPE_COMPARISON,),
    "E722": (T.BARE_EXCEPT,),
    "E731": (T.ASSIGNED_LAMBDAS,),
    "ERA001": (T.COMMENTED_CODE,),
    "F401": (T.UNUSED_IMPORTS,),
    "F403": (T.WILDCARD_IMPORTS,),
    "F841": (T.UNUSED_VARIABLES,),
    "G004": (T.LOGGED_F_STRINGS,),
    "I001": (T.IMPORT_ORDER,),
    "N801": ((T.CLASS_NAMES, "pascal"), (T.TYPE_NAMES, "pascal")),
    "N802": ((T.FUNCTION_NAMES, "snake"),),
    "N806": ((T.VARIABLE_NAMES, "snake"),),
    "N999": ((T.FILE_NAMES, "snake"),),
    "PLC0415": (T.INLINE_IMPORTS,),
    "PTH118": (T.PATHLIB,),
    "RET505": (T.ELSE_AFTER_RETURN,),
    "S101": (T.ASSERT,),
    "S110": (T.EMPTY_CATCH,),
    "S307": (T.EVAL,),
    "S602": (T.SHELL_TRUE,),
    "SIM115": (T.MANAGED_FILES,),
    "T201": (T.PRINT,),
    "UP006": (T.BUILTIN_GENERICS,),
    "UP007": (T.UNION_SYNTAX,),
    "UP032": (),
    "W291": (T.TRAILING_SPACE,),
    "W292": (T.FINAL_NEWLINE,),
}
PARTIAL_CODES: dict[str, tuple[Meaning, ...]] = {
    "ANN401": (T.ANY,),  # In signatures only.
    # See habits.py.
    **dict.fromkeys(("B905", "C417", "FBT001", "FIX002", "PGH003", "SLF001", "T100"), ()),
    **dict.fromkeys(("F541", "ICN001", "TC001", "TC002", "TRY400", "UP035"), ()),
    "E501": ((T.STYLE_GUIDE, "pep8"),),
    "E701": ((T.STYLE_GUIDE, "pep8"),),
    "PLC0415": (T.IMPORTS_FIRST,),  # An import may still follow other code in the module.
    "UP032": (T.INTERPOLATION,),  # Not in place of `+`.
    "PLR2004": (T.MAGIC_NUMBERS,),  # In comparisons only.
}
