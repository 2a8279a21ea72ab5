"""Reading the files that a user names, and gathering them into runs that each have a name of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from ...core import registry
from ...core.row import config_of
from ...core.support.errors import VGCureError
from ...core.support.progress import progress
from ...core.support.seeds import digest
from ...dataset.store.dataset import Dataset
from ...evaluation.logs import logs_at as eval_logs_at
from ...evaluation.protocol import Origin
from . import bare_replies, eval_logs, lmms_logs, predictions, quiz_replies, scored_rows
from .matching import OUR_ID, matched_run
from .records import Records
from .reply_file import Pool, ReplyFile
from .run import Run, Setting

# To read a new kind of file, add its reader here. A reader gives None for a file of another kind, and a file that none
# of them knows is taken for bare replies. If the kind is to be found inside folders, add it to ``_files_at`` as well.
READERS: Sequence[Callable[[Records, Pool], ReplyFile | None]] = (
    eval_logs.read,
    lmms_logs.read,
    quiz_replies.read,
    predictions.read,
)

MANY_MEGABYTES = 50  # for which progress is shown
MOST_DETAILS = 2  # of its options, in a run's name


class InMemory(NamedTuple):
    """A run that was never saved: each row's reply, by its id."""

    name: str
    replies: Mapping[str, object]


Source = Path | InMemory


def source_of(name: str, run: str | Path | Mapping[str, object]) -> Source:
    if OUR_ID.fullmatch(name) or not (isinstance(run, str | Path) or hasattr(run, "items")):
        raise VGCureError(f"{name} has neither a path nor replies by id; give the runs as {{name: {{id: reply}}}}.")
    return Path(run) if isinstance(run, str | Path) else InMemory(name, run)


def _files_at(source: Source) -> list[Path]:
    """The logs at a path. If there are none, the file itself, or a folder's JSON files."""
    if isinstance(source, InMemory):
        return []
    others = chain(source.rglob("*.json"), source.rglob("*.jsonl")) if source.is_dir() else [source]
    logs = [*lmms_logs.logs_at(source), *eval_logs_at(source)]
    return logs or sorted(f for f in others if f == source or not f.name.endswith("_results.json"))


def _read_file(path: Path, given: Path, pool: Pool, reply_column: str | None) -> list[ReplyFile]:
    """What a file has of each run, of which it nearly always has one."""
    records = Records(path, given, reply_column)
    known = next(filter(None, (read(records, pool) for read in READERS)), None)
    files = [known] if known else scored_rows.read(records) or [bare_replies.read(records, pool)]
    files[0].notes += records.notes
    return files


def _read_sources(sources: Sequence[Source], pool: Pool, reply_column: str | None) -> Iterator[list[ReplyFile]]:
    """The files of each source."""
    found = list(map(_files_at, sources))
    megabytes = {path: path.stat().st_size // 10**6 if path.exists() else 0 for path in chain(*found)}
    total = sum(megabytes[path] for path in chain(*found))
    with progress("Reading megabytes", total, total > MANY_MEGABYTES) as advance:
        for source, paths in zip(sources, found, strict=True):
            if isinstance(source, InMemory):
                yield [bare_replies.in_memory(*source, pool, reply_column)]
                continue
            files = []
            for path in paths:
                files += _read_file(path, source, pool, reply_column)
                advance(megabytes[path])
            if not any(file.entries for file in files):
                raise VGCureError(
                    f"{source} holds no replies to VGCure tasks; run lmms-eval with --log_samples --output_path DIR."
                )
            yield files


def _builds(file: ReplyFile) -> Mapping[str, str]:
    origin = file.entries[0].origin
    return {**file.builds, registry.tasks()[origin.config].suite: origin.fingerprint} if origin else {}


def _label(setting: Setting, rivals: Iterable[Setting]) -> str:
    """A model's name, with its owner only if a rival has the same name from another, and with any adapter."""
    path = Path(setting.model)
    is_shared = any(Path(rival.model).name == path.name and Path(rival.model) != path for rival in rivals)
    adapter = setting.options.get("adapter")
    return "/".join(path.parts[-2 if is_shared else -1 :]) + (
        f" + {Path(str(adapter)).name}" if adapter and Path(str(adapter)) != path else ""
    )


@dataclass
class _RunFiles:
    """The files of one run, and the source that the first of them came from."""

    source: Source
    files: list[ReplyFile] = field(default_factory=list)

    def _is_on_the_same_builds(self, file: ReplyFile, origin: Origin) -> bool:
        """By the fingerprints of the suites that they share or, if they share none, by their dataset folder."""
        theirs = _builds(file)
        ours = {suite: fingerprint for joined in self.files for suite, fingerprint in _builds(joined).items()}
        if shared := ours.keys() & theirs.keys():
            return all(ours[suite] == theirs[suite] for suite in shared)
        return any(first.dataset == origin.dataset for joined in self.files if (first := joined.entries[0].origin))

    def can_take(self, file: ReplyFile) -> bool:
        """A run has one build of each suite. Where rows are never asked again, it has each row once."""
        if (origin := file.entries[0].origin) and not self._is_on_the_same_builds(file, origin):
            return False
        return file.may_repeat or {entry.id for entry in file.entries}.isdisjoint(
            entry.id for joined in self.files for entry in joined.entries
        )

    def add(self, file: ReplyFile) -> None:
        if file.replaces:
            task = config_of(file.entries[0].id)
            self.files = [earlier for earlier in self.files if config_of(earlier.entries[0].id) != task]
        self.files.append(file)

    def model(self, rivals: Iterable[Setting]) -> str:
        """The model's name if a log gives it, and otherwise that of the file or folder."""
        if isinstance(self.source, InMemory):
            return self.source.name
        if self.files[0].setting.model:
            return _label(self.files[0].setting, rivals)
        if self.source.is_dir():
            return self.source.resolve().name
        return self.source.resolve().parent.name if len(self.files) > 1 else self.source.stem


def _how_asked(file: ReplyFile) -> Hashable:
    """What must be the same in all the files of one run."""
    origin = file.entries[0].origin
    asked = origin and (origin.input, origin.prompt, origin.zoom, origin.task_version - origin.revision)
    return digest(asdict(file.setting)), asked


def _joined(sources: Sequence[Source], pool: Pool, reply_column: str | None) -> list[_RunFiles]:
    runs: list[_RunFiles] = []
    alike: dict[Hashable, list[_RunFiles]] = defaultdict(list)
    for number, (source, files) in enumerate(zip(sources, _read_sources(sources, pool, reply_column), strict=True)):
        # Files that are named one by one may join each other, but two folders never do.
        folder = number if isinstance(source, Path) and source.is_dir() else None
        for file in (file for file in files if file.entries):
            candidates = alike[folder, file.run_key or object(), _how_asked(file)]
            run = next((run for run in candidates if run.can_take(file)), None)
            if not run:
                run = _RunFiles(source)
                candidates.append(run)
                runs.append(run)
            run.add(file)
        runs[-1].files[0].notes += [note for file in files if not file.entries for note in file.notes]
    return runs


def _add_differing_options(runs: Sequence[Run]) -> None:
    options = [run.setting.options for run in runs]
    differing = [key for key in dict.fromkeys(chain(*options)) if len({str(own.get(key)) for own in options}) > 1]
    for run, own in zip(runs, options, strict=True):
        if details := [f"{key}: {shorten(str(own[key]), 40, placeholder='...')}" for key in differing if key in own]:
            run.name += f" ({', '.join(details[:MOST_DETAILS])})"


def _tell_apart(runs: Sequence[Run], sources: Sequence[Source]) -> None:
    """Add to each run's name whatever sets it apart from the others."""
    appearances_differ = len({run.appearance for run in runs if run.appearance}) > 1
    for run in runs:
        if details := ", ".join(filter(None, [run.appearance if appearances_differ else "", run.condition.details])):
            run.name += f" ({details})"
    for name in {run.name for run in runs}:
        _add_differing_options([run for run in runs if run.name == name])
    repeated = Counter(run.name for run in runs)
    for number, (run, source) in enumerate(zip(runs, sources, strict=True), 1):
        if repeated[run.name] > 1:
            run.name += f" [{number}: {source.name}]"


def read_runs(
    sources: Sequence[Source],
    datasets: Sequence[str | Path] = (),
    names: Sequence[str] = (),
    reply_column: str | None = None,
) -> list[Run]:
    """The runs at some paths or in memory. The other arguments are the user's options of those names."""
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise VGCureError(f"Two runs are named {repeated[0]!r}; give each a --name of its own.")
    named = [Dataset.open(location) for location in datasets]
    if not named and (nearby := Dataset.nearby()):
        named = [nearby]
    pool = Pool()
    joined = _joined(sources, pool, reply_column)
    settings = [one.files[0].setting for one in joined]
    runs = []
    for number, one in enumerate(joined):
        # Bare ids do not say which style they were asked in, so for them the order of the datasets does.
        first = one.files[0].entries[0]
        has_its_own = len(named) == len(joined) and not (first.row or first.origin)
        own = [named[number]] if has_its_own else named
        runs.append(matched_run(one.model(settings), one.files, own, pool, is_named=bool(datasets)))
        one.files.clear()  # so that the next run can have their memory
    if names and len(names) != len(runs):
        raise VGCureError(f"There are {len(runs)} runs and {len(names)} names; give one --name for each run.")
    _tell_apart(runs, [one.source for one in joined])
    for run, name in zip(runs, names, strict=False):
        run.name = name
    return runs


def read_one_run(logs: Sequence[Path], dataset: Dataset) -> Run:
    """The logs of some commands that are known to continue each other."""
    pool = Pool()
    files = [file for path in logs for file in _read_file(path, path, pool, None) if file.entries]
    run = matched_run(_label(files[0].setting, ()), files, [dataset], pool, is_named=False)
    _tell_apart([run], logs[:1])
    return run
