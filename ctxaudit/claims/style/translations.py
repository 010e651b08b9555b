"""Common style rules in Chinese, Japanese, Korean, Spanish, Portuguese, French and German, in that order."""

from ctxaudit.claims.style.wording import banned, stated, wanted, yes_or_no
from ctxaudit.toolchain.linters.topics import Topic as T

ROWS = (
    stated(
        T.LINE_LENGTH,
        """行(宽|长度?|最大长度) … #( 个?字符)? | [每单]行 … # 个?(字符|列)
        | 行の?(長さ?|幅|最大) … #( 文字)? | 1?行 … # 文字 | (줄|라인|행) 길이 … # 자? | 한 줄 … # 자
        | líneas? … # caracteres | longitud (máxima )?de línea … # | linhas? … # (caracteres|colunas)
        | # caracteres por (línea|linha) | lignes? … # caractères | longueur (maximale )?de ligne … #
        | zeilenlänge … #( zeichen)? | # zeichen pro zeile""",
    ),
    wanted(
        T.INDENT,
        """缩进 … # 个?空格 | # 个?空格缩进 | ~# 个?空格 | インデント … #( (スペース|文字|つ))?
        | ~# スペース | ~スペース # | 들여쓰기 … #( (칸|스페이스|spaces?))? | # (칸|스페이스) 들여쓰기
        | (indentación|sangría) … # espacios | ~# espacios | indentação … # espaços | ~# espaços
        | indentation … # espaces | ~# espaces | einrückung … # (leerzeichen|spaces) | ~# leerzeichen""",
    ),
    wanted(
        T.INDENT,
        "tab 缩进 | 缩进 … (tab|制表符) | インデント … タブ | タブインデント | 탭 들여쓰기 | 들여쓰기 … 탭",
        "tab",
    ),
    wanted(
        T.QUOTES,
        """单引号 | シングルク[ォオ]ー(ト|テーション) | (작은|홑|단일) 따옴표 | 싱글 쿼트
        | comillas simples | aspas simples | guillemets simples | einfache anführungszeichen""",
        "single",
    ),
    wanted(
        T.QUOTES,
        """双引号 | ダブルク[ォオ]ー(ト|テーション) | (큰|쌍) 따옴표 | 더블 쿼트 | comillas dobles
        | aspas duplas | guillemets doubles | doppelte anführungszeichen""",
        "double",
    ),
    yes_or_no(
        T.SEMICOLONS,
        "分号 | セミコロン | 세미콜론 | punto y coma | ponto e vírgula | points? virgules? | semikolons?",
    ),
    yes_or_no(
        T.TRAILING_COMMAS,
        """(尾随|末尾|尾)逗号 | (末尾の?|トレイリング)カンマ | 후행 (쉼표|콤마) | comas? final(es)?
        | vírgulas? fina(l|is) | virgules? finales?""",
    ),
    wanted(
        T.IMPORT_ORDER,
        """(导入|import) 的?顺序 | (导入|import) 排序 | 标准库 … 第三方
        | import (の|文の)?(順序?|整理|ソート|並び順) | インポートの?(順序?|整理)
        | 標準ライブラリ … サードパーティ | (import|임포트) 순서 | (import|임포트) 정렬
        | orden de (imports|importaci(ón|ones)) | imports ordenados | ordem d(e|os) imports
        | ordre des imports | imports triés | import reihenfolge | importe? sortier(en|t)""",
    ),
    banned(
        T.UNUSED_IMPORTS,
        """未使用[的の]? (导入|import|インポート) | 미사용 (import|임포트) | 사용하지 않는 (import|임포트)
        | imports (no usados|sin usar|no utilizados) | imports não (usados|utilizados)
        | imports inutilisés | ungenutzten? import[es]""",
    ),
    banned(
        T.UNUSED_VARIABLES,
        """未使用[的の]?(变量|変数) | (미사용|사용하지 않는) 변수
        | variables (no usadas|sin usar|no utilizadas|inutilisées) | variáveis não (usadas|utilizadas)
        | ungenutzten? variablen""",
    ),
    wanted(
        T.STRICT_TYPES,
        """~严格模式 | ~strict (模式|モード|모드|modus) | ~厳格モード | ~엄격 모드
        | ~modo (estricto|estrito|strict) | ~mode strict | typescript (estricto|estrito)""",
    ),
    wanted(
        T.TYPE_HINTS,
        """类型(注解|提示|标注) | 型(ヒント|アノテーション|注釈) | 타입 (힌트|힌팅|어노테이션)
        | anotaciones de tipos? | anotações de tipos? | annotations de types?
        | typ (annotationen|hinweise)""",
    ),
    banned(
        T.ANY,
        """any (类型|型|타입|typ) | any(?=\\s?[\u3040-\ud7af]) | (?<=[用止免]\\s)any | (?<=[用止免])any
        | (tipo|type|usar|de) any(?!\\s\\w)""",
    ),
    banned(T.BARE_EXCEPT, "裸の? except:?"),
    banned(T.MAGIC_NUMBERS, "魔法数字 | マジックナンバー | 매직 넘버 | números mágicos"),
)
