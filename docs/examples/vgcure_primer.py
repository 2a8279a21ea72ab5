"""The primer as an endless `verifiers` environment. With this file's folder on PYTHONPATH, run:

vf-eval vgcure-primer -n 20 --model MODEL --client.base-url URL --no-push \
    --env.agent.harness.id null --env.agent.runtime.type subprocess
"""

import base64
import io
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

import vgcure_dataset
from vgcure_dataset.rewards import REWARD_COLUMNS

__all__ = ["Problems"]


class Data(vf.TaskData):
    row: dict[str, object]


class Problem(vf.Task[Data]):
    @vf.reward()
    async def right(self, trace: vf.Trace) -> float:
        columns: dict[str, Any] = {name: [value] for name, value in self.data.row.items()}
        return vgcure_dataset.strict_reward([trace.last_reply], cut_off=[trace.is_truncated], **columns)[0]


class Problems(vf.Taskset[Problem]):
    INFINITE = True

    def load(self) -> Iterator[Problem]:
        for row in vgcure_dataset.problems("primer_neighbors", prompt="reason", chat=False):
            row["image"].save(png := io.BytesIO(), "PNG")
            url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
            content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": row["prompt"]}]
            data = Data(prompt=[vf.UserMessage(content=content)], row={name: row[name] for name in REWARD_COLUMNS})
            yield Problem(data, self.config.task)
