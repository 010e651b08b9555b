"""The report as one HTML file, with its intervals plotted."""

from collections.abc import Sequence

from ctxaudit.experiment import wording
from ctxaudit.experiment.reporting import parts
from ctxaudit.experiment.reporting.plots import interval_plots
from ctxaudit.experiment.results import Run
from ctxaudit.output.html import render


def report_page(runs: Sequence[Run]) -> str:
    return render([__package__], "report.html", runs=runs, parts=parts, plots_of=interval_plots, ab=wording)
