"""Quick Jump against Material's search, in Chromium, both served on loopback."""

import shutil
import threading
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.measure import report
from opdoc.render.site.server import listen

# Milliseconds from each key to the frame in which the results have changed.
_WATCH = """selector => {
  window.delays = [];
  let pressed = null;
  addEventListener("keydown", () => { pressed ??= performance.now(); }, true);
  new MutationObserver(() => {
    if (pressed === null || !document.querySelector(selector)) return;
    const since = pressed;
    pressed = null;
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - since)));
  }).observe(document.querySelector(selector.split(" ")[0]), { childList: true });
}"""


def _delays(browser: Any, site: Path, selector: str, query: str) -> list[float]:
    with listen(site, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.evaluate(_WATCH, selector)
        page.keyboard.press("s")
        for number, key in enumerate(query, 1):
            page.keyboard.press(key)
            page.wait_for_function(f"delays.length >= {number}", timeout=120_000)
        delays: list[float] = page.evaluate("delays")
        page.close()
        server.shutdown()
    return delays


def measure(scratch: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first, *later = _delays(browser, scratch / "site", "#jump-results li", "inverse of a matrix")
        (material,) = _delays(browser, scratch / "mkdocs" / "tuned", ".md-search-result__list li", "i")
    ours = (scratch / "site/assets/opdoc/search-index.js").stat().st_size / 1e6
    theirs = (scratch / "mkdocs/tuned/search/search_index.json").stat().st_size / 1e6
    report("Material's search, first result", f"{material:.0f} ms, index of {theirs:.1f} MB")
    report(
        "Quick Jump, first result",
        f"{first:.0f} ms, index of {ours:.2f} MB",
        f"{material / first:.0f}× as fast",
    )
    report(
        "Quick Jump, later keys",
        f"median {sorted(later)[len(later) // 2]:.0f} ms, slowest {max(later):.0f} ms",
    )
