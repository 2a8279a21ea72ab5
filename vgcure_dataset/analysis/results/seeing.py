"""Seeing against reasoning: a run's causes counted, and its score beside an exact solver's and its score from text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...core import registry
from . import measuring
from .causes import CAUSES, NEITHER, NO_ANSWER, NO_TRANSCRIPTION, REASONED, SAW, diagnose
from .scored_run import Scored, ScoredRun
from .tidy import Measurement

TITLE = "Seeing against reasoning"
NOTE = (
    "A model saw wrongly if its answer is right for the edges that it wrote down, and reasoned wrongly if those give "
    "the right answer. The transcription is a separate request, so the split is an estimate. The scores are on the "
    "pictures that have both replies."
)
ALL = "all"  # the tasks together
PICTURE, SOLVER, TEXT = "from the picture", "solver on its transcription", "from text"


class Split(NamedTuple):
    """Of one task, or of all. Scores are by the way in which they were got."""

    causes: Counter[str]
    scores: Mapping[str, Measurement]


class Seeing(NamedTuple):
    run: ScoredRun
    text_run: ScoredRun | None
    splits: Mapping[str, Split]  # under ``ALL``, and then by config

    @property
    def sentence(self) -> str:
        causes, scores = self.splits[ALL]
        picture, solver, text = scores[PICTURE], scores[SOLVER], scores.get(TEXT)
        said = f"It solves {picture.value:.0%} of {picture.n:,} problems from the picture"
        said += f", and an exact solver would get {solver.value:.0%} from its transcription"
        if text and self.text_run:
            said += f"; from text it solves {text.value:.0%}" + (f" of {text.n:,}" if text.n != picture.n else "")
            said += "" if _is_set_alike(self.run, self.text_run) else f", with the other settings of {text.run}"
        return f"{_causes_in_words(causes)} {said}."


def _causes_in_words(causes: Counter[str]) -> str:
    if not (wrong := causes.total()):
        return "It has no wrong answer."
    others = {NEITHER: "fit neither", NO_ANSWER: "gave no answer", NO_TRANSCRIPTION: "had no usable transcription"}
    rest = ", ".join(f"{causes[cause]:,} {words}" for cause, words in others.items() if causes[cause])
    return (
        f"Of its {wrong:,} wrong answers, it saw wrongly in {causes[SAW]:,} ({causes[SAW] / wrong:.0%}) and reasoned "
        f"wrongly in {causes[REASONED]:,} ({causes[REASONED] / wrong:.0%}){rest and '; '}{rest}."
    )


def _is_set_alike(run: ScoredRun, other: ScoredRun) -> bool:
    """A function's log also says which call it is of, and that is no setting."""
    settings = [replace(one.setting, options={**one.setting.options, "call": None}) for one in (run, other)]
    return settings[0] == settings[1] and run.condition.prompt == other.condition.prompt


def _text_run(run: ScoredRun, runs: Sequence[ScoredRun]) -> ScoredRun | None:
    """That of the same model on the same rows or, if there are several, the one with the same settings."""
    ids = {one.item.row["id"] for each in diagnose(run).values() for one in each}
    same = [other for other in runs if (other.condition.input, other.model) == ("text", run.model) and other.ids & ids]
    same = [other for other in same if _is_set_alike(run, other)] or same
    return same[0] if len(same) == 1 else None


def _measured(run: ScoredRun, config: str, items: Sequence[Scored]) -> Measurement | None:
    own = replace(run, tasks={config: replace(run.tasks[config], items=items)} if items else {})
    return next(iter(measuring.primary(own, measuring.task_scores(own, [config]))), None)


def _split(run: ScoredRun, text_run: ScoredRun | None, config: str) -> Split:
    """A picture for which either request failed is left out of each score, and widens its interval."""
    each = diagnose(run)[config]
    lost = [one.solver for one in each if one.solver and not one.has_both_replies]
    whole = [one for one in each if one.has_both_replies]
    scores = {
        PICTURE: _measured(run, config, [*(one.item for one in whole), *lost]),
        SOLVER: _measured(run, config, [one.solver for one in each if one.solver]),
    }
    if text_run and config in text_run.tasks:
        ids = {one.item.row["id"] for one in whole}
        from_text = [one for one in text_run.tasks[config].items if one.row["id"] in ids]
        scores[TEXT] = _measured(text_run, config, [*from_text, *lost])
    return Split(Counter(one.cause for one in each if one.cause), {way: one for way, one in scores.items() if one})


def _together(splits: Sequence[Split]) -> Split:
    """A mean of fewer tasks could not stand beside the others."""
    ways = [way for way in splits[0].scores if all(way in split.scores for split in splits)]
    means = {way: measuring.mean(ALL, [split.scores[way] for split in splits]) for way in ways}
    return Split(sum((split.causes for split in splits), Counter()), means)


def seeing(runs: Sequence[ScoredRun]) -> Iterator[Seeing]:
    """For each run that has both answers and transcriptions."""
    for run in filter(diagnose, runs):
        text_run = _text_run(run, runs)
        splits = {config: _split(run, text_run, config) for config in diagnose(run)}
        yield Seeing(run, text_run, {ALL: _together(list(splits.values())), **splits})


def measurements(found: Seeing) -> Iterator[Measurement]:
    """With each cause, and each way of scoring, as a metric."""
    count, every = len(found.splits) - 1, sum(bool(task.solve) for task in registry.tasks().values())
    together = ALL if count == every else f"{count} of {every} tasks"
    for config, (causes, scores) in found.splits.items():
        part = (("task", together if config == ALL else found.run.tasks[config].task.title.lower()),)
        yield from (Measurement(found.run.name, "", cause, causes[cause], "count", part) for cause in CAUSES)
        yield from (replace(one, run=found.run.name, task="", metric=way, slice=part) for way, one in scores.items())
