"""What our tasks do differently from lmms-eval's own task classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

from datasets import DatasetDict
from lmms_eval.api.instance import TokenCounts
from lmms_eval.api.task import ConfigurableTask, _resolve_hf_datasets_cache_dir

from vgcure_dataset import Row, Stored, score
from vgcure_dataset.analysis.results.caveats import loss_of
from vgcure_dataset.answers.scoring import score_reply
from vgcure_dataset.core import registry
from vgcure_dataset.core.reply import Reply, Usage
from vgcure_dataset.core.row import config_of
from vgcure_dataset.evaluation.protocol import with_finish_reason

from .source import dataset, one_line_errors
from .task_files import CONFIG_KEY


def _loggable(text: str) -> str:
    """Half of a surrogate pair would stop the log from being written. UTF-8's "?" for it would read as a question."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass
class Counts(TokenCounts):
    """lmms-eval's token counts, which it logs, with how the reply ended."""

    finish_reason: str | None = None
    budget: int | None = None
    left_out: str | None = None
    crops: int | None = None

    def to_dict(self) -> dict[str, object]:
        return Usage.of(vars(self)).known()


class OurTask(ConfigurableTask):
    _users_settings: frozenset[str] = frozenset()

    def download(self, dataset_kwargs: Any = None) -> None:
        """The files that the card names. lmms-eval's own loading would resolve a Hub id again, or fail offline."""
        with one_line_errors():
            rows = dataset().load(self.DATASET_NAME, split="test", cache_dir=_resolve_hf_datasets_cache_dir())
        wanted = self.config.metadata[CONFIG_KEY]
        if wanted != self.DATASET_NAME:  # a subset, which has the rows of many tasks
            own = [place for place, name in enumerate(rows["id"]) if config_of(name) == wanted]
            rows = rows.select(own).flatten_indices(keep_in_memory=True)  # backends read its table
        self.dataset = DatasetDict(test=rows)
        self.dataset_no_image = self.dataset.remove_columns(["image"])

    def set_config(self, key: str, value: Any, update: bool = False) -> None:
        if key == "num_fewshot" and value:
            raise SystemExit("Error: these tasks are zero-shot; leave out --num_fewshot, or try VGCURE_PROMPT=reason.")
        if key == "generation_kwargs":
            self._users_settings |= frozenset(value)
        super().set_config(key, value, update)

    def leave_settings_to(self, usual_settings: Callable[[Mapping[str, Any]], Mapping[str, Any]]) -> None:
        """Let a backend replace those generation settings that the user did not give."""
        settings = self.config.generation_kwargs
        ours = {name: settings.pop(name) for name in list(settings) if name not in (*self._users_settings, "until")}
        settings.update(usual_settings(ours))

    def level_baselines(self, count: int) -> dict[str, float | None]:
        """What each of the task's own baselines gets on its first rows, in a metric such as the level."""
        task = registry.tasks()[self.config.metadata[CONFIG_KEY]]
        scale = next((metric for metric in task.metrics_under() if metric.top), None)
        if not scale:
            return {}
        rows = [Stored(row, dataset().wording(task.config)) for row in islice(self.eval_docs_no_media, count)]
        return {
            name: scale.of(scale.terms(score(one.row, reply_to(one)), one.row) for one in rows)
            for name, reply_to in task.baselines.items()
        }

    def override_metric(self, metric_name: str) -> None:
        """--predict_only would leave out of the log what `vgcure score` needs. Scoring costs nothing, so it stays."""

    def build_all_requests(self, **options: Any) -> None:
        """--cache_requests would give back the prompts of another build or condition."""
        super().build_all_requests(**options | {"cache_requests": False})

    def apply_filters(self) -> None:
        """Keep every repeat, where lmms-eval keeps the first, and work out which replies were cut off."""
        budget, docs = self.config.generation_kwargs.get("max_new_tokens"), self.eval_docs_no_media
        self.losses: list[tuple[str | None, Usage]] = []
        self.usages: dict[str, Sequence[Usage]] = {}  # by row id
        for request, row in zip(self.instances, docs.select([r.doc_id for r in self.instances]), strict=True):
            usages = [
                with_finish_reason(Usage.of(counts and vars(counts)), reply, budget, row)
                for reply, counts in zip(request.resps, request.token_counts, strict=True)
            ]
            self.usages[row["id"]] = usages
            request.token_counts = [Counts(*usage) if usage.known() else None for usage in usages]
            texts = request.resps = [_loggable(reply or "") for reply in request.resps]
            request.filtered_resps["none"] = texts[0] if len(texts) == 1 else texts

    def process_results(self, doc: Row, results: Sequence[Any], full_docs: object = None) -> dict[str, Any]:
        texts = results[0] if isinstance(results[0], list) else results
        usages = self.usages[doc["id"]]
        replies = list(map(Reply, texts, usages))
        scores = [score_reply(doc, reply) for reply in replies]
        self.losses += zip(map(loss_of, replies, scores), usages, strict=True)
        return self.config.process_results(doc, scores, usages)


@cache
def with_our_task(base: type) -> type:
    return type(base.__name__, (OurTask, base), {})
