"""What each release changed, and the ops that are gone."""

from collections import Counter, defaultdict
from functools import partial
from itertools import pairwise

from opdoc.catalog import releases
from opdoc.diff.compare import RULES, Builds
from opdoc.render.site.site import Files, Page, Site
from opdoc.schema.rules import SEVERITIES


def files(site: Site) -> Files:
    if site.has_history:
        yield "changes/index.html", partial(_overview, site)
        yield (
            "changes/removed.html",
            partial(site.page, "removed.html", "Removed ops", removed=site.chronicle.removed),
        )
        for before, release in pairwise(releases.sources()):
            yield f"changes/{release}.html", partial(_release, site, before, release)


def _overview(site: Site) -> Page:
    counts = {
        release: Counter(key for change in changes for key in (change.severity, change.rule))
        for release, changes in reversed(site.chronicle.changes.items())
    }
    return site.page("releases.html", "Changes", counts=counts, removed=site.chronicle.removed)


def _release(site: Site, before: str, release: str) -> Page:
    by_rule = defaultdict(list)
    for change in site.chronicle.changes[release]:
        by_rule[change.rule].append((change.op, change.words))
    rules = sorted(
        (rule for rule in RULES.values() if rule.id in by_rule),
        key=lambda rule: SEVERITIES.index(rule.severity),
    )
    builds = Builds(releases.sources()[before], releases.sources()[release])
    return site.page("release.html", f"Changes in {release}", builds=builds, rules=rules, by_rule=by_rule)
