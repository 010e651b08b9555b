"""One run of the action: audit, report everywhere that the token allows, then apply the gate."""

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.base.errors import CtxauditError
from ctxaudit.changes import audit_since, base_config
from ctxaudit.github import comment
from ctxaudit.github.api import Api, ApiError, text_at
from ctxaudit.github.commits import Remote, with_git_settings
from ctxaudit.github.inputs import Change, FinishedRun, Inputs, read_inputs
from ctxaudit.output import github, markdown, sarif
from ctxaudit.output.wording import tally
from ctxaudit.repo.git import checkout_root
from ctxaudit.repo.opening import open_repository
from ctxaudit.repo.revision import commit_named
from ctxaudit.repo.writing import write_atomically

SUMMARY_MAX_BYTES = 1_000_000
_OWN_ANNOTATIONS = 3


def main(variables: Mapping[str, str]) -> int:
    try:
        inputs = read_inputs(variables)
        _trust_the_workspace(inputs.path)
        if inputs.finished_run:
            inputs = replace(inputs, change=_pull_request_of(inputs.finished_run, inputs))
            if inputs.change is None:
                return 0
        return _run(inputs, variables)
    except CtxauditError as error:
        _say("error", str(error))
        return 2


def _trust_the_workspace(path: Path) -> None:
    """In a container job it has another owner, and the checkout step's own entry for git does not last."""
    if root := checkout_root(path.resolve()):
        os.environ.update(with_git_settings(("safe.directory", str(root))))


def _pull_request_of(run: FinishedRun, inputs: Inputs) -> Change | None:
    """Nothing that the fork's run produced is read: the pull request is audited again here."""
    api = Api(inputs.api_url, inputs.token)
    try:
        for pull in api.pages(f"/repos/{inputs.repository}/pulls", head=run.branch, state="open"):
            base, number = text_at(pull, "base", "sha"), text_at(pull, "number")
            if text_at(pull, "head", "sha") == run.head and base and number.isdecimal():
                return Change(base, run.head, int(number))
    except ApiError as error:
        _say("warning", f"The pull request could not be looked up. {error}")
    else:
        _say("notice", "No open pull request ends in this commit, so there is nothing to comment on.")
    return None


def _run(inputs: Inputs, variables: Mapping[str, str]) -> int:
    report, commit = _audit(inputs)
    failure = " ".join(_failures(report, inputs))
    experiment = _experiment(inputs.ab_results) if inputs.ab_results else ""
    sys.stdout.write(github.render(report, reserved=_OWN_ANNOTATIONS))

    def page(max_bytes: int) -> str:
        appendix = (f"\n**This check fails.** {failure}\n" if failure else "") + experiment
        blob_url = f"{inputs.server_url}/{inputs.repository}/blob/{commit}"
        return markdown.render(report, blob_url, max_bytes - len(appendix.encode())) + appendix

    _append(variables["GITHUB_STEP_SUMMARY"], page(SUMMARY_MAX_BYTES))
    if inputs.sarif_file:
        # Code scanning does its own comparison, and would take a missing old finding as fixed.
        whole = audit(report.facts.repo, report.facts.config, [report.folder])
        write_atomically(inputs.sarif_file, sarif.render(whole).encode())
    outputs = _outputs(report) | {"comment-url": _comment(report, inputs, page(comment.MAX_BYTES))}
    _append(variables["GITHUB_OUTPUT"], "".join(f"{name}={value}\n" for name, value in outputs.items()))
    if failure:
        _say("error", failure)
    return int(bool(failure))


def _audit(inputs: Inputs) -> tuple[Report, str]:
    """The report, and the commit that its line numbers belong to."""
    checkout, folder = open_repository(inputs.path)
    if not checkout.is_git:
        cause = checkout.git_refusal or "Run actions/checkout first."
        raise CtxauditError(f"{inputs.path} cannot be read as a git checkout. {cause}")
    if inputs.change is None:
        return audit(checkout, paths=[folder]), commit_named(checkout.root, "HEAD")
    base, head = Remote(checkout, inputs.server_url, inputs.token).sides(
        inputs.change.base, inputs.change.head
    )
    return audit_since(head, base, base_config(base), [folder]), head.commit


def _experiment(folder: Path) -> str:
    """The report of the run in the folder, or of the latest run under it."""
    from ctxaudit.experiment.folders import runs_at
    from ctxaudit.experiment.reporting.markdown import report_page
    from ctxaudit.experiment.results import load_run

    if not (runs := runs_at(folder)):
        raise CtxauditError(f"ab-results: {folder} holds no run of `ctxaudit ab`")
    page = report_page([load_run(runs[-1])])
    is_short = len(page.encode()) <= comment.MAX_BYTES // 2
    return f"\n{page}" if is_short else "\nThe `ab` report is too long to attach.\n"


def _tokens_added(report: Report) -> int:
    changes = report.comparison.tokens if report.comparison else ()
    return max((change.added for change in changes if change.added), default=0)


def _failures(report: Report, inputs: Inputs) -> Iterator[str]:
    if failing := [finding for finding in report.findings if finding.reaches(inputs.fail_on)]:
        yield f"`fail-on` is `{inputs.fail_on}`, which {tally(failing)} reached."
    if inputs.max_added_tokens is not None and (added := _tokens_added(report)) > inputs.max_added_tokens:
        yield f"It adds {added:,} tokens to every start; `max-added-tokens` is {inputs.max_added_tokens:,}."


def _outputs(report: Report) -> dict[str, object]:
    return {
        "findings": len(report.findings),
        "errors": sum(finding.severity == "error" for finding in report.findings),
        "fixed": len(report.comparison.fixed) if report.comparison else 0,
        "tokens-added": _tokens_added(report),
    }


def _comment(report: Report, inputs: Inputs, page: str) -> str:
    """The comment's URL, if there is one. Failing to comment never fails the job."""
    number, comparison = inputs.change and inputs.change.pull_request, report.comparison
    if not (inputs.comment and number and comparison):
        return ""
    has_news = any(
        (
            report.findings,
            comparison.edited,
            comparison.deleted,
            comparison.waivers,
            _tokens_added(report),
            inputs.ab_results,
        )
    )
    api = Api(inputs.api_url, inputs.token)
    own = comment.Comment(
        api, inputs.repository, number, report.folder, inputs.bot_login, bool(comparison.waivers)
    )
    try:
        return " ".join((own.publish(page, bool(report.findings), create=has_news) or "").split())
    except ApiError as error:
        if error.is_refusal:
            _say("notice", "This token cannot comment, as on any fork. The report is in the job summary.")
        else:
            _say("warning", f"No comment was posted; the report is in the job summary. {error}")
        return ""


def _say(level: str, message: str) -> None:
    sys.stdout.write(github.annotation(level, message, title="ctxaudit"))


def _append(path: str, text: str) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)
