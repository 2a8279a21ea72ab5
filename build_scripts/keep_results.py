"""Keep one model's replies in ``results/``, with the provenance of each of its runs.

    python build_scripts/keep_results.py NAME RUN...

Only ids, replies and how each ended are kept. A log also holds its rows, some of which are other people's data.
"""

import json
import lzma
import sys
from pathlib import Path
from typing import Any

import vgcure_dataset

FOLDER = Path(__file__).parent.parent / "results"


def main(name: str, *runs: str) -> None:
    each = [vgcure_dataset.results(run) for run in runs]
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(FOLDER / f"{name}.jsonl.xz", "wt", encoding="utf-8") as file:
        for results in each:
            for row_id, reply, ending in results.rows[["id", "reply", "finish_reason"]].itertuples(index=False):
                print(json.dumps({"id": row_id, "response": reply, "finish_reason": ending}), file=file)
    provenance: list[Any] = [results.json()["provenance"] for results in each]
    for settings in (run["settings"] for run in provenance if "adapter" in run["settings"]):
        settings["adapter"] = Path(settings["adapter"]).name  # its whole path means nothing on another machine
    (FOLDER / f"{name}.json").write_text(json.dumps(provenance, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
