"""The words that show a sentence's mood. All in lower case."""

from ctxaudit.base.lists import phrases, words

# At the start of a clause these give an order.
VERBS = words("""
    accept acknowledge activate adapt add adhere adjust adopt aim align allow amend analyse analyze annotate
    append apply ask assert assess assign assume attach attempt await be begin bring bump bypass calculate
    call capture catch choose cite clarify classify clone collect combine communicate compare compile
    configure confirm connect consider consolidate construct consult continue convert copy create declare
    decide define delegate delete derive describe detect determine disable discard discuss do emit enable
    encode enforce ensure enter escalate establish evaluate examine exclude execute expect explain explore
    expose extend extract favor favour fetch fill find finish fix focus follow gather generate get give go
    grep hardcode handle hide honor honour identify ignore implement include indent inform inherit
    initialise initialize inject insert inspect install instantiate introduce investigate invoke isolate
    iterate justify keep launch lean leave let leverage locate look maintain make manage maximize measure
    mention migrate minimise minimize modify move navigate notify obey omit optimize organize parse pass
    paste pause perform pick pin place prefer prepare prepend preserve prevent prioritise prioritize proceed
    produce propagate propose protect provide publish put raise re-read re-run read rebase rebuild recommend
    redact reduce refactor refer refresh refuse regenerate register reinstall reject rely remember remove
    rename repeat replace reproduce require rerun resolve respect respond restart restore restrict retain
    retrieve retry reuse revert rewrite rotate run sanitize save say see select send set show simplify skip
    specify stay stick stop strip strive submit suggest summarise summarize suppress take tell think throw
    translate treat trust try turn understand uninstall use utilize validate verify visit wait warn wrap
    write
""")
# These open a noun phrase as often as an order: "Test the change", but "Test helpers live in tests/".
NOUN_LIKE_VERBS = words("""
    access address audit branch break build cache change check clean clear close comment commit cover debug
    default deploy design document download drop edit escape export fail flag force force-push format group
    guard import label limit link lint list load log map mark match merge mirror mock monitor name note open
    order output override plan point prefix present print profile pull push query quote record reference
    release render reply report request reset return review route scan scope search separate share ship sign
    sort source split squash stage start state store structure style switch sync tag target test touch trace
    track trigger type update upgrade upload watch wire work
""")
# What follows a verb, and never the first word of a noun phrase. § stands for inline code.
OBJECT_OPENERS = words("""
    § a after against all an any anything as at before both by changes directly each early every everything
    existing first for from immediately in into it its locally new no on one only out that the their them
    these this those through to under up using via what when whether which with your
""")
# A verb that turns the words before it into a subject: "Set operations are slow".
FINITE_VERBS = words("is are was were has have lives live contains holds runs uses can will does")
# Passed over at the start of a clause.
FILLERS = words("""
    absolutely additionally also and automatically but carefully critical explicitly finally first generally
    ideally immediately important instead just manually next now only optionally or otherwise please
    proactively simply so still strictly strongly then therefore usually
""")
ADDRESSEES = words("you we agent agents ai assistant assistants claude codex copilot gemini contributors")
SUBORDINATORS = words("if when whenever that which who because since they it these those")

OBLIGATIONS = phrases("""
    must, should, shall, make sure, be sure, you need to, you have to, you'll need, is required,
    are required, is mandatory, are mandatory, is preferred, are preferred, don't forget, do not forget,
    never forget
""")
BANS = phrases("""
    must not, mustn't, must never, should not, shouldn't, should never, shall not, shall never, may never,
    you may not, agents may not, you cannot, not allowed, never allowed, not permitted, never permitted,
    forbidden, prohibited, banned, disallowed, off limits, off-limits, no circumstances, refrain from,
    not to do, be avoided, not acceptable, never acceptable
""")
# What follows "do not" without forbidding anything.
NOT_BANNED = words("forget hesitate worry need have exist know")
NO_NEED = words("need needed required necessary yet longer exists found")
BAN_MARKS = "❌🚫⛔✗✘❎🙅"
ORDER_MARKS = "✅✔✓"

ASKING = phrases("""
    ask first, ask before, ask me, ask the user before, ask the user first, ask user before,
    ask for approval, ask for permission, ask for confirmation, always ask, confirm before, confirm first,
    confirm with, check with the user, check with me, check in before, only on request, stop and ask
""")
CONSENT = words("""
    approval approvals approve approved approves ask asked asking asks authorisation authorization
    authorized authorizes confirm confirmation confirmed confirming confirms consent direction directed
    go-ahead instructed instruction instructions instructs ok okay permission request requested requests
    says sign-off signoff tells told
""")
# "Without ..." and "unless ..." take any word of consent; "get ..." and "requires ..." take only these.
APPROVALS = words("approval authorisation authorization confirmation consent go-ahead permission sign-off")
ASKERS = words("user user's human explicit explicitly")
CONDITIONS = words("without unless until except")
NEEDS = words("get obtain seek need needs require requires requiring required request wait await")

EXAMPLE_OPENERS = (
    "for example",
    "for instance",
    "example",
    "e.g",
    "例如",
    "示例",
    "例:",
    "例：",
    "예:",
    "예시",
)
EXAMPLE_LABELS = words("example examples e.g ejemplo ejemplos exemplo exemplos exemple exemples beispiel")
# Headings and labels whose list is a list of bans.
BAN_LABELS = phrases("""
    never, don't, don'ts, donts, do not, do nots, avoid, anti-patterns, antipatterns, anti-pattern,
    prohibitions, deny, denied, blocked, red lines, no-go
""")
MIXED_LABELS = words("do dos do's always allowed required")

# Spanish, Portuguese, French and German.
FOREIGN_BANS = words("""
    nunca jamás jamais prohibido prohibida prohibidos prohibidas proibido proibida proibidos proibidas
    interdit interdite interdits interdites niemals nie verboten untersagt keinesfalls
""")
FOREIGN_BAN_OPENERS = words("não evita evite evitar évitez éviter vermeide vermeiden kein keine keinen nicht")
FOREIGN_BAN_PHRASES = phrases("""
    ne pas, ne doit pas, ne doivent pas, no debe, no debes, no deben, no se debe, não deve, não devem,
    darf nicht, dürfen nicht, darfst nicht, auf keinen fall
""")
FOREIGN_ASKING = phrases("""
    sin permiso, sin confirmación, sin aprobación, sin autorización, sin preguntar, pregunta antes,
    pide confirmación, sem permissão, sem confirmação, sem aprovação, sem autorização, sem perguntar,
    pergunte antes, peça confirmação, sans autorisation, sans confirmation, sans accord, sans demander,
    sans demande, demander avant, demandez avant, ohne rückfrage, ohne erlaubnis, ohne bestätigung,
    ohne freigabe, ohne zustimmung, ohne ausdrückliche, vorher fragen, vorher nachfragen
""")
FOREIGN_OBLIGATIONS = words("""
    siempre debe debes deben sempre deve devem toujours doit doivent devez immer muss müssen musst soll
    sollen
""")
FOREIGN_VERBS = words("""
    usa usar utiliza utilizar utilize ejecuta ejecutar ejecute añade agrega crea crear escribe sigue mantén
    asegúrate verifica executar rode rodar adicione crie criar escreva siga mantenha verifique prefira faça
    utilisez utiliser utilise lancez lancer exécutez exécuter ajoutez ajouter créez créer écrivez suivez
    vérifiez vérifier préférez préférer verwende verwenden nutze benutze führe füge erstelle schreibe prüfe
    halte beachte bitte
""")

# Chinese, Japanese and Korean, matched anywhere in the text.
CJK_BANS = phrases("""
    禁止, 严禁, 嚴禁, 不要, 不得, 不准, 不许, 不允许, 不允許, 不应, 不應, 不可以, 切勿, 请勿, 請勿, 绝不,
    絕不, 绝对不, 永远不, 永不, 避免, 厳禁, ないで, てはいけ, てはなら, ではいけ, ないこと, しない。, 避け,
    금지, 하지 마, 지 말, 지 마세요, 지 않는다, 면 안, 서는 안
""")
CJK_ASKING = phrases("""
    未经, 未經, 除非用户, 除非明确, 先询问, 先确认, 用户确认, 用户同意, 征得, 明确要求, 明确授权, 許可なく,
    許可なし, 確認なし, 承認なし, 指示がない限り, 指示なし, 確認を取, 承認を得, 許可を得, ユーザーに確認,
    승인 없이, 허락 없이, 확인 없이, 요청 없이, 승인 후, 먼저 물어, 사용자 확인, 명시적 요청,
    명시적으로 요청
""")
CJK_ORDERS = phrases("""
    必须, 必須, 务必, 務必, 应该, 应当, 應該, 请, 請, 确保, 確保, 始终, 优先, 一律, ください, すること,
    必ず, べき, ましょう, 하세요, 하십시오, 해야, 반드시, 할 것, 항상, 합시다
""")
