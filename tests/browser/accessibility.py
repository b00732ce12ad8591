"""Accessibility checks with axe-core."""

from axe_playwright_python.sync_playwright import Axe

AXE_OPTIONS = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"],
    # Describing every element that passes would double the time of a run.
    "resultTypes": ["violations"],
}


def assert_no_axe_violations(page):
    results = Axe().run(page, options=AXE_OPTIONS)
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
