"""report.html in a real browser, from a local file."""

import shutil

import pytest

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report away from its folder; the test fails on any script error or request."""
    page, problems = browser.new_page(offline=True), []
    url = (tmp_path / "report.html").as_uri()
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url != url and problems.append(request.url))

    def opened(stored):
        shutil.copy(stored.folder / "report.html", tmp_path)
        page.goto(url)
        return page

    yield opened
    page.close()
    assert problems == []


def test_the_verdict_comes_first_and_every_figure_loads(open_report, demo):
    page = open_report(demo)
    assert page.locator("h1 + section").inner_text().startswith("Best")
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == len(list((demo.folder / "figures").iterdir()))
    assert min(widths) > 0
    assert demo.results["provenance"]["command"] in page.locator("#reproduce").inner_text()


def test_columns_sort_as_numbers_both_ways(open_report, demo):
    table = open_report(demo).locator("#largest-rocchio")
    for descending in (True, False):
        table.get_by_role("button", name="test").click()
        counts = list(map(int, table.locator("tbody td:nth-child(3)").all_inner_texts()))
        assert (
            counts == sorted(counts, reverse=descending) != sorted(counts, reverse=not descending)
        )


def test_any_category_shows_its_curves_and_errors(open_report, demo):
    page, run = open_report(demo), demo.main_runs[-1]
    page.select_option("#run", index=len(demo.main_runs) - 1)
    for name, found in demo.diagnostics[run["name"]]["categories"].items():
        page.select_option("#category", label=name)
        errors = found["false_positives"] + found["false_negatives"]
        shown = page.locator("#diagnostics li .note").all_inner_texts()
        assert [line.split(",")[0] for line in shown] == [f"Document {e['id']}" for e in errors]
        assert f"TP {run['categories'][name]['tp']}," in page.inner_text("#legend li:last-child")
        charts = page.inner_html("#charts")
        assert "<polyline" in charts and "NaN" not in charts


def test_markup_in_labels_and_texts_stays_text(open_report, tickets, awkward_labels):
    page = open_report(tickets)
    labels = sorted(label.replace("\x07", r"\x07") for label in awkward_labels)
    assert sorted(page.locator("#category option").all_text_contents()) == labels
    assert sorted(page.locator("#largest-rocchio tbody th").all_text_contents()) == labels
    assert "<i id=x>" in page.inner_text("#diagnostics")
    assert page.locator("#x").count() == 0


def test_a_phone_does_not_scroll_sideways(open_report, demo):
    page = open_report(demo)
    page.set_viewport_size({"width": 340, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
