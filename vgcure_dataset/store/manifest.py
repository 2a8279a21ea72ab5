"""What a dataset holds, kept in its card's YAML header so that one rename commits a whole build."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

import yaml

from ..errors import VGCureError
from ..seeds import digest
from .schema import MINI

FORMAT_VERSION = 2
DATA_FILE = re.compile(r"data/\w+/(test|train)-[0-9a-f]{16}\.parquet")
_LOOK = ("style", "layout", "names", "font")
_PACKAGES = ("vgcure", "networkx", "numpy", "pillow", "pyarrow", "pygraphviz", "matplotlib", "deflate")


@dataclass(frozen=True)
class DataFile:
    config: str
    split: str
    path: str
    rows: int
    sha256: str


def package_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _PACKAGES}


@dataclass(frozen=True)
class SuiteRecord:
    """One suite's build. The fingerprint covers its rows and pictures, not their Parquet encoding."""

    recipe: dict[str, Any]
    fingerprint: str
    files: list[DataFile]
    statistics: dict[str, Any]
    sources: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=package_versions)

    @property
    def imported(self) -> bool:
        return "imported" in self.recipe

    @property
    def basis(self) -> str:
        """Equal for builds that ask the same questions, however their pictures look."""
        return digest({key: value for key, value in self.recipe.items() if key not in _LOOK})

    @property
    def look(self) -> str:
        """Style, layout and names, such as ``dark/force/default``; empty where there is no choice."""
        values = [self.recipe[key] for key in _LOOK if self.recipe.get(key)]
        return "/".join(value if isinstance(value, str) else value["name"] for value in values)


Manifest = dict[str, SuiteRecord]


def data_files(manifest: Manifest) -> dict[str, list[DataFile]]:
    """The files of each config, in row order."""
    files: dict[str, list[DataFile]] = {}
    for record in manifest.values():
        for file in record.files:
            files.setdefault(file.config, []).append(file)
    return files


def configs_entry(manifest: Manifest) -> list[dict[str, Any]]:
    """The header entry that datasets reads. It names each file, or a rebuild would load stale rows."""
    return [
        {"config_name": name, "data_files": [{"split": files[0].split, "path": [file.path for file in files]}]}
        | ({"default": True} if name == MINI else {})
        for name, files in data_files(manifest).items()
    ]


def manifest_entry(manifest: Manifest) -> dict[str, Any]:
    suites = {name: asdict(record) for name, record in manifest.items()}
    return {"format_version": FORMAT_VERSION, "suites": json.loads(json.dumps(suites))}


def card_text(header: Mapping[str, Any], body: str) -> str:
    from huggingface_hub import DatasetCardData  # slow to import, and workers need no card

    return f"---\n{DatasetCardData(**header).to_yaml()}\n---\n\n{body}"


def read_header(card: Path) -> dict[str, Any]:
    """The YAML header of a card file; empty if there is none that can be read."""
    from huggingface_hub import metadata_load

    try:
        return metadata_load(card) or {}
    except (OSError, ValueError, yaml.YAMLError):
        return {}


def read_manifest(header: dict[str, Any], where: str) -> Manifest | None:
    """The manifest in a header, or None if the card is not one of ours."""
    if "vgcure" not in header:
        return None
    damaged = VGCureError(f"The header of {where}/README.md is damaged; restore it, or build into a new folder.")
    try:
        version = header["vgcure"]["format_version"]
        if version > FORMAT_VERSION:
            raise VGCureError(f"{where} has format version {version}, newer than this program's; upgrade vgcure.")
        manifest = {
            name: SuiteRecord(**entry | {"files": [DataFile(**file) for file in entry["files"]]})
            for name, entry in header["vgcure"]["suites"].items()
        }
        if not all(DATA_FILE.fullmatch(file.path) for record in manifest.values() for file in record.files):
            raise damaged
    except (KeyError, TypeError, AttributeError) as error:
        raise damaged from error
    return manifest
