"""What a heading promises. It supports or overrules what a section's blocks show, and is no proof alone."""

from functools import lru_cache
from typing import Literal

from ctxaudit.base.lists import words
from ctxaudit.prose.mood import mood_of
from ctxaudit.prose.wordlists import WordList, words_in

Promise = Literal["description", "guidance"]

_GUIDANCE = WordList("""
    rule, rules, principios, princípios, principes, 원칙*, 原則*, boundary, decision, priority, priorities,
    preferred, options, parameters, prioridad, priorización, priorizacion, convention, conventions,
    guideline, guidelines, standards, style, policy, policies, principles, practices, constraints,
    invariants, boundaries, requirements, prerequisites, required, gotcha, gotchas, pitfalls, caveats,
    quirks, troubleshooting, debugging, issues, limitations, lessons, decisions, rationale, why, when,
    before, after, how to, adding, creating, writing, checklist, steps, never, always, must, don't, do not,
    avoid, protected, forbidden, generated, off-limits, security, safety, naming, template, format, setup,
    dependency management, commands, usage, glossary,
    terminology, review, commit, commits, release, reglas, convenciones,
    requisitos, regras, convenções, règles, prérequis, regeln, konventionen, regole, правила, требования,
    增加*, 添加*, 步骤*,
    规则*, 规范*, 约定*, 注意*, 禁止*, 原则*, ルール*, 規約*, 方針*, 手順*, 규칙*, 컨벤션*, 주의*
""")
_DESCRIPTION = WordList("""
    overview, about, introduction, summary, description, purpose, what this is, what is, what it does,
    architecture, architectural, structure, layout, organization, organisation, map, tree, hierarchy, stack,
    technologies, technology, tech, dependencies, libraries, frameworks, features, capabilities, components,
    modules, packages, crates, layers, services, subsystems, directories, folders, classes, key files,
    important files, core files, main files, entry points, endpoints, routes, data flow, request flow,
    data model, domain model, models, concepts, pages, screens, design patterns, database schema,
    how it works, abstractions, interface, interfaces, implementations, integrations, tools, ci/cd,
    descripción, descripcion, qué es, que es, modelo de datos, resumen, arquitectura, estructura, tecnologías,
    funcionalidades, características, visão geral, o que é, modelo de dados, descrição, arquitetura,
    estrutura, tecnologias, aperçu, présentation, vue d'ensemble, fonctionnalités, überblick, übersicht,
    projektübersicht, architektur, struktur, projektstruktur, panoramica, architettura, struttura, обзор,
    описание, архитектура, структура, стек, 概述*, 概览*, 简介*, 架构*, 架構*, 结构*, 結構*, 技术栈*, 技術棧*,
    功能*, 模块*, 依赖*, 概要*, アーキテクチャ*, 構成*, 構造*, スタック*, 機能*, 개요*, 아키텍처*, 구조*,
    스택*, 기능*
""")
_WORK = WordList("""
    test, tests, testing, build, git, branch, workflow, process, pattern, patterns, strategy, approach, notes,
    tips, guide, reference
""")
_TESTING = WordList("tests, testing")
# Headings made of these words sort instructions by topic. Any other word may limit where they apply.
_TOPICS = words("""
    a about additional agent agents ai and architecture assistant behavior behaviour best build checks claude
    code coding commands commit commits common conventions core critical dev development docs documentation
    essential final for general git global gotchas guidance guide guidelines important instruction
    instructions key main mandatory memory misc notes of other overview policy pr practices principles project
    pull quality quick reference remember reminder reminders repo repository requests requirements rule rules
    security standards structure style summary test testing tests the tips to workflow workflows working
""")
_PROJECT = words("the project product proyecto projeto projet projekt progetto проект")
_NUMBERING = "0123456789.) "
_ORDERS = ("instruction", "ban", "ask-first")
_COMMANDS = WordList("commands, comandos, commandes, befehle, команды, 命令*, コマンド*, 명령*")
_SAFETY = WordList("""
    security, safety, secrets, guardrails, mandatory, forbidden, seguridad, segurança, sécurité, sicherheit,
    безопасность, 安全*, セキュリティ*, 보안*
""")
_VERIFYING = WordList(
    "verification, definition of done, quality gates, verificación, verificação, 验证*, 検証*"
)


@lru_cache(maxsize=4096)
def promise_of(title: str) -> Promise | None:
    if _GUIDANCE.found_in(title) or mood_of(title.lstrip(_NUMBERING), "") in _ORDERS:
        return "guidance"
    is_the_project = _PROJECT.issuperset(words_in(title.lstrip(_NUMBERING)) or [""])
    return "description" if is_the_project or _DESCRIPTION.found_in(title) else None


def is_about_the_work(title: str) -> bool:
    """Under such a heading, a statement of how things are done is meant to be followed."""
    return _WORK.found_in(title)


def is_about_testing(title: str) -> bool:
    return _TESTING.found_in(title)


def limits_in(title: str) -> frozenset[str]:
    """The words that may tie what follows to one case, such as "staging" in "Staging rules"."""
    return frozenset(words_in(title.lstrip(_NUMBERING))) - _TOPICS


def is_about_commands(title: str) -> bool:
    return _COMMANDS.found_in(title)


def is_about_safety(title: str) -> bool:
    return _SAFETY.found_in(title)


def is_about_verifying(title: str) -> bool:
    return _VERIFYING.found_in(title)
