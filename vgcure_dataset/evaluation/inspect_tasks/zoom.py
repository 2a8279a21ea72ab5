"""The zoom condition: the model may crop and enlarge the picture a few times before it answers."""

import base64
import io

from inspect_ai.model import ChatMessageUser, ContentImage
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolError
from inspect_ai.util import store
from PIL import Image

from ...core.row import picture_url

CROPS_KEY = "vgcure_crops"  # in a sample's store: how many crops the model was given
CROP_SIDE = 1024  # pixels, to which a crop's longer side is enlarged
ANSWER_NOW = "You cannot zoom any more. Give your answer now."


def _zoom_tool(picture: Image.Image, most: int) -> Tool:
    width, height = picture.size

    async def zoom(left: float, top: float, right: float, bottom: float) -> ContentImage:
        if store().get(CROPS_KEY, 0) >= most:  # one turn may hold several calls
            raise ToolError(ANSWER_NOW)
        if not (0 <= left <= right - 1 <= width - 1 and 0 <= top <= bottom - 1 <= height - 1):
            raise ToolError(f"The box must have 0 <= left < right <= {width} and 0 <= top < bottom <= {height}.")
        store().set(CROPS_KEY, store().get(CROPS_KEY, 0) + 1)
        crop = picture.crop((left, top, right, bottom))
        scale, file = max(1, CROP_SIDE / max(crop.size)), io.BytesIO()
        crop.resize((round(crop.width * scale), round(crop.height * scale)), Image.Resampling.LANCZOS).save(file, "PNG")
        return ContentImage(image=picture_url(file.getvalue()))

    description = (
        f"Crop the picture to a box and enlarge it. The picture is {width} pixels wide and {height} high, and (0, 0) "
        f"is its top left corner. You may zoom up to {most} times."
    )
    edges = {name: f"The box's {name} edge, in pixels of the picture." for name in ("left", "top", "right", "bottom")}
    return ToolDef(zoom, "zoom", description, edges).as_tool()


@solver
def answer_with_zoom(crops: int) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        shown = next(part for part in state.user_prompt.content_list if isinstance(part, ContentImage))
        picture = Image.open(io.BytesIO(base64.b64decode(shown.image.partition(",")[2]))).convert("RGB")
        state.tools = [_zoom_tool(picture, crops)]
        for _ in range(crops):  # a turn with a bad box counts, or a model could go on for ever
            state = await generate(state, tool_calls="single")
            if not state.output.message.tool_calls:
                return state
            if state.store.get(CROPS_KEY, 0) >= crops:
                break
        state.tool_choice = "none"
        state.messages.append(ChatMessageUser(content=ANSWER_NOW))
        return await generate(state, tool_calls="none")

    return solve
