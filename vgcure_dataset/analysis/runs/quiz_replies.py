"""The files that people save at the end of a quiz. Each line says whose it is, so files may be joined or kept apart."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...core import Row, registry
from ...core.row import config_of
from ...core.support.errors import VGCureError
from ...evaluation.protocol import QUIZ_KEY, read_origin
from ...evaluation.responses import reply_in
from .records import Record, Records
from .reply_file import Entry, Pool, ReplyFile
from .run import Answered, Run, Setting

HARNESS = "vgcure quiz"


def read(records: Records, pool: Pool) -> ReplyFile | None:
    if QUIZ_KEY not in records.first:
        return None

    def entry(line: Record) -> Entry:
        """A person who stopped early has no reply to the questions that were left."""
        replies = () if line["response"] is None else (reply_in(line["response"]),)
        origin = read_origin(line[QUIZ_KEY], records.path)
        return Entry(str(line["id"]), replies, origin=origin, person=str(line["person"]))

    date, entries = str(records.first.get("date") or ""), list(records.map(entry))
    builds = {registry.tasks()[one.origin.config].suite: one.origin.fingerprint for one in entries if one.origin}
    return ReplyFile(entries, Setting(HARNESS, "people"), run_key=HARNESS, builds=builds, date=date)


def _refuse_shared_pairs(given: Sequence[Entry], rows: Mapping[str, Row]) -> None:
    """A pair counts if one person got both of its rows right, and a run does not know whose a reply is."""
    paired = [entry for entry in given if registry.tasks()[config_of(entry.id)].paired]
    takers = {(rows[entry.id]["graph_id"], entry.person) for entry in paired}
    if len(takers) > len({graph for graph, _ in takers}):
        raise VGCureError(
            "Several people answered the same pair of pictures, and a pair's score must be one person's; "
            "score each person's file by itself."
        )


def pool_people(run: Run, entries: Sequence[Entry], rows: Mapping[str, Row]) -> None:
    """Give each row of a run one reply from each person who answered it. ``rows`` are by ``quiz_id``."""
    given = [entry for entry in entries if entry.replies]
    if not given:
        raise VGCureError("No question of this quiz was answered; give a file that was saved after answering some.")
    _refuse_shared_pairs(given, rows)
    once = {(entry.id, entry.person): entry for entry in given}  # a file may have been saved or given twice
    for entry in once.values():
        row = rows[entry.id]
        earlier = run.answered[row["id"]].replies if row["id"] in run.answered else ()
        run.answered[row["id"]] = Answered(row, earlier + entry.replies)
    run.duplicates = len(given) - len(once)
    # A quiz is a sample, so the rows that it did not ask are not missing.
    unreached = {(entry.id, entry.person) for entry in entries} - once.keys()
    run.missing = dict(Counter(config_of(name) for name, _ in sorted(unreached)))
    people = len({person for _, person in once})
    who = "1 person" if people == 1 else f"{people} people"
    run.notes.append(f"From a quiz: {who} gave {len(once):,} replies to a sample of {len(run.answered):,} rows.")
