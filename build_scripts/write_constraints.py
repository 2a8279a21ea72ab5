"""Write constraints.txt from the versions that are installed. Run it after ``make test`` has passed with them."""

import re
import tomllib
from importlib import metadata
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).parent.parent
HEADER = "# The tested versions, which `make` installs. To refresh them, see docs/developing.md.\n"


def direct_dependencies() -> list[str]:
    """Theirs are left to pip, as some, such as torch's CUDA libraries, differ between platforms."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    return sorted({re.split(r"[^\w.-]", requirement)[0].lower() for requirement in requirements})


if __name__ == "__main__":
    # A local label, such as +cpu, names a build that the package index does not have.
    pins = [f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in direct_dependencies()]
    (ROOT / "constraints.txt").write_text(HEADER + "".join(pins), encoding="utf-8")
