"""The few words of seven other languages that a security rule needs, put into English word by word."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from unicodedata import combining, normalize

from ctxaudit.base.lists import phrases, words
from ctxaudit.prose import mood_words

# Spanish, Portuguese, French and German. An empty meaning drops the word.
_EUROPEAN = {
    "never": """nunca, jamás, jamais, niemals, nie, keinesfalls, auf keinen fall, não, ne pas, ne jamais,
        ne, no se debe, no debes, no, nicht, kein, keine, keinen, evita, evitar, evite, évitez, éviter,
        aucun, aucune""",
    "forbidden": """prohibido, prohibida, prohibidos, prohibidas, proibido, proibida, proibidos,
        proibidas, interdit, interdite, interdits, interdites, verboten, untersagt, tabu""",
    "no": "pas de",
    "unasked": """ungefragt, ohne rückfrage, ohne erlaubnis, ohne bestätigung, ohne freigabe,
        ohne zustimmung""",
    "without": "sin, sem, sans, ohne",
    "unless": "a menos que, salvo, a no ser que, a não ser que, sauf, außer, es sei denn",
    "if": "si, cuando, quando, quand, lorsque, wenn, falls",
    "before": "antes de, antes, avant de, avant, bevor, vor",
    "only": "solo, sólo, solamente, somente, apenas, só, uniquement, seulement, nur",
    "with": "con, com, avec, mit, nach",
    "need": "requiere, requieren, requer, exige, nécessite, erfordert, erfordern",
    "ask": """preguntar, pregunta, pedir, pide, pida, confirmar, perguntar, pergunte, peça, pedido,
        demander, demandez, demande, fragen, nachfragen, frage""",
    "approval": """permiso, confirmación, aprobación, autorización, permissão, confirmação, aprovação,
        autorização, autorisation, accord, erlaubnis, bestätigung, freigabe, zustimmung, rückfrage,
        genehmigung, aufforderung, anweisung, absprache""",
    "explicit": "explícito, explícita, explicite, explizite, ausdrückliche, ausdrücklicher, expliziter",
    "user": "usuario, usuário, utilisateur, nutzer, benutzer",
    "or": "o, ou, ni, nem, oder, noch",
    "and": "y, e, et, und",
    "to": "al, en, em, na, para, pra, sur, vers, dans, auf, ins, zu, à",
    "": """el, la, los, las, le, les, un, une, una, um, uma, os, de, del, do, da, du, des, der, die, das,
        den, dem, se, pas, es, está, é, est, ist, sind, wird, werden, hacer, hagas, haga, haces, haz,
        fazer, faça, dar, faire, faites, machen, ningún, ninguna, nenhum, cualquier, qualquer, darf,
        dürfen, debe, deve, il, fais""",
    "directly": """directo, directamente, directos, direto, diretamente, directement, direkt, direkte,
        direkten""",
    "automatically": "automáticamente, automaticamente, automatiquement, automatisch, eigenständig",
    "branch": "rama, ramas, branche, branches",
    "file": """archivo, archivos, fichero, ficheros, ficheiro, ficheiros, arquivo, arquivos, fichier,
        fichiers, datei, dateien""",
    "commit": """commitear, commitees, commitea, comitear, commitar, commite, comitar, commiter,
        committer, committez, commitez, committen, einchecken, committet, versionar""",
    "push": "pushear, pushees, subir, subas, pousser, pousse, poussez, pusher, pushen, gepusht",
    "force": "forzar, forzado, forçar, forçado, forcer, forcé, erzwingen",
    "merge": "mergear, mergees, fusionar, mesclar, fusionner, fusionnez, merger, mergen",
    "deploy": """desplegar, despliegues, despliegue, deployar, implantar, déployer, déploie, déployez,
        deployen""",
    "publish": "publicar, publiques, publique, publier, publiez, veröffentlichen",
    "production": "producción, produção, produktion",
    "read": "leer, leas, abrir, ler, leia, lire, lis, lisez, ouvrir, lesen, lies, gelesen, öffnen",
    "print": "mostrar, muestres, exibir, afficher, ausgeben, anzeigen",
    "edit": """editar, edición, edição, édition, edites, edite, modificar, modifiques, modifique, cambiar,
        alterar, altere, modifier, modifiez, éditer, bearbeiten, ändern, editieren, modifie,
        geändert, bearbeitet""",
    "write": "escribir, escrever, écrire, schreiben",
    "unnecessarily": "inutilement, innecesariamente, unnötig",
    "touch": "tocar, toques, toque, mexer, toucher, touchez, anfassen",
    "delete": "borrar, borres, eliminar, elimines, apagar, deletar, excluir, supprimer, supprimez, löschen",
    "run": "ejecutar, ejecutes, correr, executar, rodar, rode, exécuter, exécutez, lancer, lancez, ausführen",
    "use": "usar, uses, usa, utilizar, utiliser, utilise, utilisez, verwenden, benutzen, nutzen",
    "create": "crear, crees, criar, crie, créer, créez, erstellen",
    "work": "trabajar, trabajes, trabalhar, trabalhe, travailler, travaillez, arbeiten",
    "install": "instalar, instales, instale, installer, installez, installieren",
    "add": "agregar, agregues, añadir, añadas, adicionar, adicione, ajouter, ajoutez, hinzufügen",
    "skip": "saltar, saltear, saltes, pular, contourner, umgehen, überspringen",
    "save": "enregistrer, guardar, salvar, speichern",
    "secret": "secreto, secretos, segredo, segredos, credenciales, credenciais, identifiants, zugangsdaten",
    "dependency": """dependencia, dependencias, dependência, dependências, dépendance, dépendances,
        abhängigkeiten, paquetes, pacotes, paquets, pakete, librerías, bibliotecas""",
    "new": "nuevas, nuevos, novas, novos, nouvelle, nouvelles, neue, neuen",
    "database": "base de datos, banco de dados, banco, base de données, datenbank",
    "migration": "migraciones, migrações, migrationen",
    "destructive": """destructivo, destructiva, destructivos, destructivas, destrutivo, destrutivos,
        destrutivas, destructives, destruktive, destruktiven""",
    "command": "comando, comandos, commande, commandes, befehle, operaciones, operações",
    "outside": "fuera, fora, hors, en dehors, außerhalb",
    "repository": "repositorio, repositório, dépôt, proyecto, projeto, projet, projekts",
    "this": "este, esta, deste, ce, dieses",
    "nothing": "nada, rien, nichts",
    "go": "entra, vai, va, geht",
    "blocks": "bloquea, bloquean, bloqueia, bloqueiam, bloque, bloquent, blockiert",
}
# Words that are not English, so that one of them shows which table applies.
EUROPEAN_SIGNS = mood_words.FOREIGN_BANS | words("""
    não ne pas nicht kein keine keinen hacer hagas fazer faça sem sans ohne antes avant bevor los las les
    und oder nur requiere requer directamente diretamente archivos arquivos usar ejecutar commitear evitar
    confirmación aprobación permiso nada bloquea bloquean bloqueia bloquent blockiert leas ejecutes
    subas toques modifiques edites borres instales publiques despliegues archivo
""")

# Chinese, Japanese and Korean.
_EAST_ASIAN = {
    "forbidden": ", ".join(mood_words.CJK_BANS).replace("しない。", "しない")
    + ", やってはいけ, してはいけ, してはなら, 禁止事項, 禁止事项, 금지 사항, 금지사항, 红线"
    + ", ない, ません, 不能, 不可, 不做, 勿, 않는다, 않습니다, 않음, 말 것, 마세요, 불가",
    "unasked": ", ".join(mood_words.CJK_ASKING)
    + ", 擅自, 私自, 自行, 勝手に, 無断で, 임의로, 무단"
    + ", 明示依頼なしに, 依頼なしに, 指示なしに, 許可なしに",
    "needs approval": "前必须先询问, 前必须询问, 前先询问, 需要用户确认, 需用户确认, 承認が必要, 승인 필요",
    ",": "など, 등, 等",
    "forbidden automatically": "不主动, 不自动, 不擅自",
    "forbidden directly": "不直接",
    "forbidden edit": "不改, 不修改",
    "push directly": "直推",
    "if": "場合, とき, 如果, 경우",
    "or": "或, 或者, 和, 与, 及, や, または, 及び, 또는, 및, 이나, 거나",
    "to": "到, 向, 往, 在, へ, に, 에, 에서, 으로, 로",
    "": """的, 上, 对, 将, 把, 进行, 任何, 一律, 绝对, 永远, 严格, を, は, が, の, で, も, と, こと, する,
        し, して, ください, です, 絶対, 原則, 行わ, 決して, 을, 를, 은, 는, 이, 가, 의, 하, 하지, 절대,
        절대로, 것, 한다, 합니다, 세요, 십시오, 라, 됩니다, 된다, 됨, 함, ます, ように, 사용자, 사용자의,
        用户, ユーザー, 允许, 同意, 确认, 明确, 的情况下""",
    "directly": "直接, 直, 직접",
    "automatically": "自动, 自動, 主动, 자동",
    "branch": "分支, ブランチ, 브랜치",
    "main": "主分支, 主干, メイン, 메인",
    "file": "文件, 檔案, ファイル, 파일, 環境変数, 环境变量, 환경변수, 환경 변수",
    "code": "代码, 程式碼, コード, 코드",
    "commit": "提交, コミット, 커밋",
    "push": "推送, プッシュ, 푸시, 푸쉬",
    "force": "强制, 強制, フォース, 강제",
    "force push": "强推",
    "merge": "合并, 合併, マージ, 머지, 병합",
    "deploy": "部署, デプロイ, 배포",
    "publish": "发布, 發布, リリース, 릴리스",
    "production": "生产环境, 生产, 线上, 本番環境, 本番, 프로덕션, 운영",
    "read": "读取, 讀取, 查看, 参照, 読み込ま, 読み込み, 読み取り, 読ま, 閲覧, 읽, 읽기, 열람",
    "edit": "修改, 编辑, 編輯, 編集, 変更, 수정, 편집, 변경",
    "touch": "触ら, 触れ, 건드리, 操作",
    "delete": "删除, 刪除, 削除, 삭제",
    "run": "执行, 執行, 运行, 実行, 실행",
    "use": "使用, 使わ, 사용",
    "work": "作業, 开发, 작업",
    "install": "安装, 安裝, インストール, 설치",
    "skip": "跳过, 绕过, スキップ, 우회",
    "hook": "钩子, フック, 훅",
    "secret": """密钥, 密鑰, 凭证, 凭据, 敏感信息, 密码, シークレット, 秘密情報, 機密情報, 認証情報, キー,
        비밀, 시크릿, 비밀번호, 민감 정보, 민감한 정보, api 키""",
    "dependency": "依赖, 依賴, パッケージ, ライブラリ, 패키지, 의존성, 라이브러리",
    "database": "数据库, 資料庫, データベース, 데이터베이스",
    "destructive": "破坏性, 破壊的な, 破壊的, 파괴적",
    "command": "命令, コマンド, 명령어, 명령",
    "hardcode": "硬编码, ハードコード, 하드코딩",
}


def from_european(text: str) -> str:
    """`text` is in lower case, with one space between words."""
    pattern, meanings = _dictionary(east_asian=False)
    return pattern.sub(lambda found: meanings[found[0]], re.sub(r"\b[dln]'", "", text))


def from_east_asian(text: str) -> str:
    pattern, meanings = _dictionary(east_asian=True)
    return pattern.sub(lambda found: f" {meanings[found[0]]} ", text)


@cache
def _dictionary(east_asian: bool) -> tuple[re.Pattern[str], Mapping[str, str]]:
    table = _EAST_ASIAN if east_asian else _EUROPEAN
    meanings = {phrase: meaning for meaning, listed in table.items() for phrase in phrases(listed)}
    if not east_asian:
        meanings = {_without_accents(phrase): meaning for phrase, meaning in meanings.items()} | meanings
    return re.compile(any_of(meanings) if east_asian else rf"(?<!\S)(?:{any_of(meanings)})(?!\S)"), meanings


def _without_accents(text: str) -> str:
    """As people often type it."""
    return "".join(letter for letter in normalize("NFD", text) if not combining(letter))


def any_of(alternatives: Iterable[str]) -> str:
    """A pattern that prefers the longest."""
    return "|".join(map(re.escape, sorted(alternatives, key=len, reverse=True)))
