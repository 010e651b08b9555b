"""The HTML report in a real browser, with hostile text in everything that it shows."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.made_up import store_run
from tests.support import commit

pytestmark = pytest.mark.external

SAMPLE = Path(__file__).parents[2] / "samples/bloated"
ATTACK = (
    "</pre></style>\"'><script>window.attacked = 1</script><img src=x onerror=window.attacked=1>{{ 7*7 }}"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or "chromium")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_report_is_inert_and_fits_the_screen(cli, browser, tmp_path, scheme, width):
    root = shutil.copytree(SAMPLE, tmp_path / "<b>shop")
    commit(root)
    hostile = f"\n## {ATTACK}\n\nNever run `sudo {ATTACK}`. ![x](x.png) {'long' * 200}\n"
    commit(
        root, {"CLAUDE.md": (root / "CLAUDE.md").read_text() + hostile, "<i>/CLAUDE.md": "@gone.md"}, ATTACK
    )
    store_run(root, "Tech stack", (1, 0.8, 1))
    report = tmp_path / "review.html"
    assert cli("review", root, "--format", "html", "--output", report).code == 0

    # Without the page's own policy, so that the escaping alone is on trial.
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 800}, bypass_csp=True)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    tops = [page.locator(part).bounding_box()["y"] for part in (".bars", ".chart", ".actions")]
    assert tops == sorted(tops) and not page.locator(".passage > pre").first.is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")

    assert requests == [report.as_uri()]
    assert page.evaluate("window.attacked") is None and page.locator("script, img, a, iframe").count() == 0
    assert ATTACK in page.inner_text("main") and page.inner_text("h1") == "Review of <b>shop"
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    scrolls = "all => all.filter(it => /auto|scroll/.test(getComputedStyle(it).overflow)).length"
    assert page.locator("main *").evaluate_all(scrolls) == 0
    red = int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].partition(",")[0])
    assert (red < 128) == (scheme == "dark")
    assert page.locator(".chart path").count() == 1 and page.locator(".centred.result").count() == 1
