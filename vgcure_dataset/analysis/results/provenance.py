"""All that a paper should say of how a run's scores were got."""

from typing import Any

from ...answers.reading import READING_VERSION
from ...core.metric import LOSSES
from ...core.support.seeds import digest
from ...core.support.version import __version__
from . import measuring
from .scored_run import ScoredRun


def provenance(run: ScoredRun) -> dict[str, Any]:
    """A value is empty where the run's files do not say."""
    counts = measuring.row_counts(run)
    return {
        "model": run.model,
        "harness": f"{run.setting.harness} {run.harness_version}".strip(),
        "date": run.date,
        "settings": {name: value for name, value in {**run.setting.options, **run.sent}.items() if value is not None},
        "condition": vars(run.condition) | ({"appearance": run.appearance} if run.appearance else {}),
        "rows": run.row_count,
        "contradicted_rows_skipped": run.skipped,
        "subsets": list(run.subsets),
        "rows_fingerprint": digest(sorted({item.row["id"] for item in run.items()})),
        "build_fingerprints": run.fingerprints,
        "versions": {
            "tasks": sorted(set(run.task_versions.values())),
            "logged_by": run.vgcure_versions,
            "scored_by": __version__,
            "reading": READING_VERSION,
        },
        "protocol": run.protocol,
        "tokens": measuring.token_counts(run),
        "lost_replies": {loss.name: counts[loss.name] for loss in LOSSES},
    }
