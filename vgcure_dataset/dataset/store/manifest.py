"""What a dataset holds, kept in its card's YAML header so that one rename commits a whole build."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from importlib import metadata
from itertools import chain
from pathlib import Path
from types import UnionType
from typing import Any

import yaml

from ...core.release import OURS
from ...core.support.errors import VGCureError
from ...core.support.seeds import digest
from ...core.support.version import __version__
from .schema import MINI

FORMAT_VERSION = 3
CARD = "README.md"
ADDED_SPLITS = ("train", "validation")  # that a test suite may have beside its own
STATISTICS = ("pictures", "replaced", "left_out", "mean_nodes", "mean_edges", "mean_bytes", "mean_pixels")
DATA_FILE = re.compile(r"data/\w+/(test|train|validation)-[0-9a-f]{16}\.parquet")
_EXAMPLE = r"data/example-[0-9a-f]{16}\.png"  # the picture on the card
OUR_FILE = re.compile(f"{DATA_FILE.pattern}|{_EXAMPLE}")
_APPEARANCE = ("style", "layout", "names", "font")
_PACKAGES = ("networkx", "numpy", "pillow", "pyarrow", "pygraphviz", "matplotlib", "deflate")


@dataclass(frozen=True)
class DataFile:
    config: str
    split: str
    path: str
    rows: int
    sha256: str


def package_versions() -> dict[str, str]:
    return {"vgcure": __version__} | {name: metadata.version(name) for name in _PACKAGES}


@dataclass(frozen=True)
class SuiteRecord:
    """One suite's build. The fingerprint covers its rows and pictures, not their Parquet encoding.

    If the files hold only a subset of the build, ``full_counts`` has the rows of each config in the whole build. The
    recipe and the fingerprint are then the whole build's too, as runs on either have the same rows under the same ids.
    """

    recipe: dict[str, Any]
    fingerprint: str
    files: list[DataFile]
    statistics: dict[str, Any]
    sources: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=package_versions)
    full_counts: dict[str, int] = field(default_factory=dict)

    @property
    def imported(self) -> bool:
        return "imported" in self.recipe

    @property
    def prompts_by(self) -> str:
        """Whose words stand round an import's questions; empty if it is not one."""
        return str(self.recipe.get("prompts_by", OURS)) if self.imported else ""

    @property
    def split(self) -> str:
        return self.files[0].split

    @property
    def configs(self) -> set[str]:
        return {file.config for file in self.files}

    def revision(self, config: str) -> int:
        """Its task's ``revision`` when these rows were built."""
        return self.recipe.get("revisions", {}).get(config, 0)

    @property
    def questions_id(self) -> str:
        """Equal for builds that ask the same questions, however their pictures look."""
        return digest({key: value for key, value in self.recipe.items() if key not in _APPEARANCE})

    @property
    def appearance(self) -> str:
        """Style, layout and names, such as ``dark/force/default``; empty where there is no choice."""
        values = [self.recipe[key] for key in _APPEARANCE if self.recipe.get(key)]
        return "/".join(value if isinstance(value, str) else value["name"] for value in values)


Manifest = dict[str, SuiteRecord]


def build_name(suite: str, added_split: str = "") -> str:
    """A build's key in a manifest, such as ``ladder`` or ``ladder.train``."""
    return f"{suite}.{added_split}" if added_split else suite


def suite_of(build: str) -> str:
    return build.partition(".")[0]


def is_added_split(build: str) -> bool:
    return build != suite_of(build)


def data_files(manifest: Manifest) -> dict[str, list[DataFile]]:
    """The files of each config, in row order."""
    files: dict[str, list[DataFile]] = {}
    for record in manifest.values():
        for file in record.files:
            files.setdefault(file.config, []).append(file)
    return files


def by_split(files: Iterable[DataFile]) -> dict[str, list[DataFile]]:
    found: dict[str, list[DataFile]] = {}
    for file in files:
        found.setdefault(file.split, []).append(file)
    return found


def configs_entry(manifest: Manifest) -> list[dict[str, Any]]:
    """The header entry that datasets reads. It names each file, or a rebuild would load stale rows."""
    return [
        {
            "config_name": name,
            "data_files": [{"split": split, "path": [f.path for f in own]} for split, own in by_split(files).items()],
        }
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
    try:
        block = re.match(r"(?s)\s*---\n(.*?)\n---[ \t]*(?:\n|$)", card.read_text(encoding="utf-8-sig"))
        # The Hub's own loader is pure Python, and ten times as slow.
        header = block and yaml.load(block[1], getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except (OSError, ValueError, yaml.YAMLError):
        return {}
    return header if isinstance(header, dict) else {}


def data_paths(folder: Path) -> set[str]:
    """The files in a folder that are named as our data files are."""
    found = (path.relative_to(folder).as_posix() for path in folder.glob("data/*/*.parquet"))
    return set(filter(DATA_FILE.fullmatch, found))


def pictures_on(card: Path) -> set[str]:
    """The path of the example picture that a card shows, if there is a card and it shows one."""
    text = card.read_text(encoding="utf-8", errors="replace") if card.exists() else ""
    return set(re.findall(f'^<img src="({_EXAMPLE})"', text, re.MULTILINE))


def lost_card(where: str) -> VGCureError:
    return VGCureError(
        f"The card {where}/{CARD} is missing or its header is damaged, and nothing else records what the data files "
        "are; restore it, or build into a new folder with --out (the same options give the same rows)."
    )


def _all_are(kind: type | UnionType, values: Iterable[object]) -> bool:
    return all(isinstance(value, kind) for value in values)


def misrecorded(recipe: Mapping[str, Any]) -> list[str]:
    """The keys of a recipe's appearance whose values are not of the type that readers of a card expect."""
    wrong = [key for key in _APPEARANCE if key != "font" and not isinstance(recipe.get(key, ""), str)]
    match recipe.get("font") or None:
        case None | {"name": str(), "sha256": str()}:
            return wrong
    return [*wrong, "font"]


def _is_sound(record: SuiteRecord) -> bool:
    texts = [record.fingerprint, *record.sources, *record.statistics]
    texts += chain(*record.recipe["wording"].items(), *record.versions.items())
    texts += [text for file in record.files for text in (file.config, file.split, file.sha256)]
    counts = [*(file.rows for file in record.files), *record.recipe.get("revisions", {}).values()]
    counts += record.full_counts.values()
    numbers = [figures[name] for figures in record.statistics.values() for name in STATISTICS]
    named = [DATA_FILE.fullmatch(file.path) and f"/{file.config}/{file.split}-" in file.path for file in record.files]
    has_types = _all_are(str, texts) and _all_are(int, counts) and _all_are(int | float, numbers)
    return has_types and bool(named) and all(named) and not misrecorded(record.recipe)


def read_manifest(header: dict[str, Any], where: str) -> Manifest | None:
    """The manifest in a header, or None if the card is not one of ours."""
    if "vgcure" not in header:
        return None
    try:
        version = header["vgcure"]["format_version"]
        if version > FORMAT_VERSION:
            raise VGCureError(f"{where} has format version {version}, newer than this program's; upgrade vgcure.")
        manifest = {
            name: SuiteRecord(**entry | {"files": [DataFile(**file) for file in entry["files"]]})
            for name, entry in header["vgcure"]["suites"].items()
        }
        listed = {entry["config_name"] for entry in header["configs"]}
        if not manifest or not all(map(_is_sound, manifest.values())) or listed - data_files(manifest).keys():
            raise lost_card(where)
    except (KeyError, TypeError, AttributeError) as error:
        raise lost_card(where) from error
    return manifest
