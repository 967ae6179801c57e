"""Add or regenerate bundled releases from the `tensorflow` wheels on PyPI.

python scripts/bundle_release.py 2.23.0    # add a release, or replace its patch
python scripts/bundle_release.py           # regenerate every bundled release
"""

import sys
import tempfile
from pathlib import Path

from opdoc.base.errors import OpdocError
from opdoc.base.files import write_file
from opdoc.base.progress import SILENT
from opdoc.catalog import releases
from opdoc.schema.ops import Catalog
from opdoc.sources import pypi
from opdoc.sources.live import Installation


def read_release(version: str) -> Catalog:
    with tempfile.TemporaryDirectory() as scratch:
        requirement = pypi.parse(f"tensorflow=={version}")
        python = pypi.install(requirement, Path(scratch, "environment"))
        return Installation(str(python)).read(SILENT)


def main(versions: list[str]) -> None:
    catalogs = [releases.catalog(release) for release in releases.sources()]
    for version in versions or [str(source.version) for source in releases.sources().values()]:
        catalogs.append(read_release(version))
        write_file(releases.BUNDLE, releases.pack(catalogs))
        print(f"{catalogs[-1].source.name}: {len(catalogs[-1].ops):,} ops")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OpdocError as error:
        sys.exit(str(error))
