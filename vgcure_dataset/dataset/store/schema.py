"""The columns of the Parquet files."""

import json

import pyarrow as pa

GRAPHS = "graphs"  # the config with one row for each picture, in a suite that stores them once
MINI = "mini"  # the subset that is a dataset's default config

IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
# Only the picture is declared: datasets infers the rest, and older versions reject newer feature types.
_METADATA = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}

COLUMNS = {
    "id": (pa.string(), "A unique name. It stays the same if the dataset is rebuilt, even in another drawing style"),
    "image": (IMAGE, "The picture, an embedded PNG or JPEG; convert it to RGB"),
    "question": (pa.string(), "The question or claim alone"),
    "prompt": (pa.string(), "The whole text sent to the model"),
    "answer": (pa.string(), "The right answer, as text"),
    "answer_type": (pa.string(), "The form of the answer, which decides how a reply is read and scored"),
    "task": (pa.string(), "The task's code, such as `NR`"),
    "format": (pa.string(), "`qa` (a question) or `fc` (a claim to check)"),
    "category": (pa.string(), "The task's group in its paper"),
    "variant": (pa.string(), "The condition or kind of question within a config; empty in VGCure"),
    "graph_id": (pa.string(), "The same in all rows about one graph"),
    "structure": (pa.string(), "The generator or source of the graph"),
    "directed": (pa.bool_(), "Whether edges are arrows"),
    "num_nodes": (pa.int32(), "The number of nodes"),
    "num_edges": (pa.int32(), "The number of edges"),
    "avg_degree": (pa.float64(), "The mean number of edges at a node"),
    "graph": (pa.string(), "JSON: `directed`, `nodes`, and `edges` as `[source, relation, target]`"),
    "graph_b": (pa.string(), "The second graph, if the picture shows two, and otherwise null"),
    "geometry": (
        pa.string(),
        "JSON: the positions of nodes, edges and labels. Null if unknown, and in VGCure, whose config `graphs` has it",
    ),
    "contradicted": (pa.bool_(), "True for an imported claim whose label its own record contradicts"),
}

LIGHT_COLUMNS = [name for name in COLUMNS if name not in ("image", "geometry")]  # those that are quick to read
QUESTION_SCHEMA = pa.schema([(name, kind) for name, (kind, _) in COLUMNS.items()], _METADATA)
GRAPH_COLUMNS = (
    "graph_id",
    "image",
    "graph",
    "structure",
    "geometry",
    "directed",
    "num_nodes",
    "num_edges",
    "avg_degree",
)
GRAPHS_SCHEMA = pa.schema([(name, COLUMNS[name][0]) for name in GRAPH_COLUMNS], _METADATA)


def schema_of(config: str) -> pa.Schema:
    return GRAPHS_SCHEMA if config == GRAPHS else QUESTION_SCHEMA
