"""Habits of real models, on every answer type. The wordings are model-written."""

import pytest
from reply_cases import read

from vgcure_dataset import strict_reward

NAMES = ("Oslo", "The Hague", "Rome", "near")
# For each type: a question, an answer, and another answer.
ANSWERS = {
    "count": ("How many nodes does this graph have?", "12", "17"),
    "truth": ("E4 is a neighbor of E6.", "True", "False"),
    "yesno": ("Is there an edge between E4 and E6?", "No", "Yes"),
    "balance": ("Is this triad structurally balanced?", "Yes", "No"),
    "nodes": ("Which nodes are neighbors of E6?", "[E1, E7]", "[E2]"),
    "relations": ("Which relations join E2 to a node that is joined by R1 to E3?", "[R4, R7]", "[R2]"),
    "names": ("Which nodes are near Rome?", '["Oslo", "The Hague"]', '["Rome"]'),
    "choice": ("Which has more facts, Oslo or Rome?", '["Oslo"]', '["Rome"]'),
    "colours": ("Which colors are the nodes filled with?", '["red", "blue"]', '["green"]'),
    "paths": ("Is there a path between E3 and E4?", "Yes. [[E3, E5, E4], [E3, E2, E4]]", "No"),
    "shortest_path": ("What is a shortest path between E3 and E4?", "[E3, E5, E4]", "[E3, E2, E4]"),
    "edges": ("Which edges does this graph have?", "[[E1, E2], [E2, E5]]", "[[E1, E3]]"),
    "cycle": ("Find a cycle that contains Oslo.", '["Oslo", "Rome", "The Hague"]', "No"),
    "triples": ("What are all the facts?", '[["Oslo", "near", "Rome"]]', '[["Rome", "near", "Oslo"]]'),
    "max_degree": ("What is the largest degree, and which nodes have it?", "4, [E1, E3]", "3, [E2]"),
    "components": ("How many components and how many isolates?", "3, 1", "4, 2"),
    "description": ("Describe the graph.", "Nodes: 2, edges: 1, names: E1, E2.", "Nodes: 3, edges: 2."),
}
FIRST_ANSWER_STANDS = (
    "{a}\n\nQuestion: What about the second picture?\nAnswer: {b}",
    "{a}\n\n**Question 2:** And in the next graph?\n**Answer:** {b}",
    "Answer: {a}\nQ: And the other graph?\nA: {b}\nQ: And the third?\nA: {b}",
    "{a}\n\nQuestion: {q}\nAnswer: {b}",
    "{a}\n\nWhat about the second picture?\nAnswer: {b}",
    "{a}\n\nClaim: E2 is joined to E9.\nAnswer: {b}",
    "{a}\nUser: Are you sure?\nAssistant: Sorry. Answer: {b}",
    "{a} USER: {q} ASSISTANT: {b}",
    "{a}\n\n### Human: Now this one.\n### Assistant: {b}",
    "{a}\n\n### Instruction:\nDo the next one.\n\n### Response:\n{b}",
    "{a}<|im_end|>\n<|im_start|>user\nNext.<|im_end|>\n<|im_start|>assistant\nAnswer: {b}",
    "{a}\nuser\nNext one.\nassistant\nAnswer: {b}",
    "{a}<end_of_turn>\n<start_of_turn>user\nNext.<end_of_turn>\n<start_of_turn>model\nAnswer: {b}",
    "{a}</s>[INST] Next. [/INST] Answer: {b}",
    "{a}<|endoftext|>Exercise 4. Answer: {b}",
    "<think>Hm.</think>{a}\nUser: Next.\nAssistant: <think>Now I",
    "Hm.</think>{a}\nUser: Next.\nAssistant: Hm.</think>{b}",
    "<think>Answer: {b}\nUser: wants care.</think>{a}",
    "Answer: {b}\nQuestion: is that so?\nNo.</think>{a}",
    "A chat between a user and an assistant. USER: <image>\nQuestion: {q} ASSISTANT: {a}",
    "Let me see.\n\nQuestion: {q}\nAnswer: {a}",
    "Question: {q}\nAnswer: {a}\n\nQuestion: And the next?\nAnswer: {b}",
    "I first thought \\boxed{{{b}}}. Wait, I missed a line. It is \\boxed{{{a}}}.",
    "It could be \\boxed{{{b}}} or \\boxed{{{a}}}. Final answer: \\boxed{{{a}}}",
    "\\boxed{{{b}}}, or rather \\boxed{{{a}}}",
    "It is \\boxed{{{a}}}, and I repeat: \\boxed{{{a}}}",
    "I traced each line.\n\nTherefore: {a}\n\nLet me know if you need more.",
    "Sure, happy to help!\n\n**{a}**\n\nHave a nice day.",
    "I went over the picture twice.\n{a}\nWould you like the details?",
    "Good question. After checking again, I conclude:\n\n{a}\n\nI hope this helps!",
    "I looked at all of it. So, {a}\n\nAnything else?",
    "Working: I followed the lines.\n#### {a}",
    "$$\\boxed{{\\textbf{{{a}}}}}$$",
    "\\[\\boxed{{\\displaystyle \\mbox{{{a}}}}}\\]",
)
HEDGES = (
    "It is either \\boxed{{{b}}} or \\boxed{{{a}}}.",
    "<answer>{b}</answer> or <answer>{a}</answer>",
    "<answer>\\boxed{{{b}}}</answer> / <answer>\\boxed{{{a}}}</answer>",
    "$\\boxed{{{b}}}$, or maybe $\\boxed{{{a}}}$",
    "\\[\\boxed{{{b}}} \\quad \\text{{or}} \\quad \\boxed{{{a}}}\\]",
    "The answer is \\boxed{{{b}}}. Alternatively, the answer is \\boxed{{{a}}}.",
    "I get \\boxed{{{b}}}, but it could also be \\boxed{{{a}}}.",
    "\\boxed{{{b}}} if the faint line counts, otherwise \\boxed{{{a}}}",
    "<|begin_of_box|>{b}<|end_of_box|> (possibly <|begin_of_box|>{a}<|end_of_box|>)",
    "Answer: {b}\nor\nAnswer: {a}",
    "\\boxed{{{b}}} or <answer>{a}</answer>",
    "\\boxed{{{a}}} or {b}",
    "Either {b} or \\boxed{{{a}}}",
    '{{"answer": "?"}} or {{"answer": {a}}}',
    "I cannot tell from this.\n\nQuestion: What about the second picture?\nAnswer: {a}",
)


def reading(answer_type, template):
    question, answer, other = ANSWERS[answer_type]
    nodes = NAMES if answer_type in ("names", "choice", "cycle", "triples") else ()
    return read(answer_type, template.format(q=question, a=answer, b=other), question, nodes)


@pytest.mark.parametrize("answer_type", ANSWERS)
def test_a_habit_leaves_the_answer_as_it_is(answer_type):
    bare = reading(answer_type, "{a}")
    assert bare not in (None, reading(answer_type, "{b}"))
    assert {habit: found for habit in FIRST_ANSWER_STANDS if (found := reading(answer_type, habit)) != bare} == {}


@pytest.mark.parametrize("answer_type", ANSWERS)
def test_a_hedge_is_no_answer(answer_type):
    assert {hedge: found for hedge in HEDGES if (found := reading(answer_type, hedge)) is not None} == {}


@pytest.mark.parametrize("answer_type", ["count", "truth", "nodes", "paths", "shortest_path", "edges"])
def test_the_strict_reward_pays_for_neither_side_of_a_hedge(answer_type):
    question, answer, other = ANSWERS[answer_type]
    hedges = [*HEDGES, "\\boxed{{{b}}} \\boxed{{{a}}}", "<answer>{a}</answer>\n\n<answer>{b}</answer>"]
    replies = [answer, *(hedge.format(a=answer, b=other) for hedge in hedges)]
    row = {"question": question, "answer": answer, "answer_type": answer_type}
    paid = strict_reward(replies, **{name: [value] * len(replies) for name, value in row.items()})
    assert [reply for reply, value in zip(replies, paid, strict=True) if value] == [answer]


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("The nodes joined to E1 are [E2] and [E3].", ["E2", "E3"]),
        ("[E2, E3, not E4]", ["E2", "E3"]),
        ("[E2, ~~E4~~, E3]", ["E2", "E3"]),
        ("[E2, E3]\n\nIn brackets, list the nodes joined to E4.\n[E5]", ["E2", "E3"]),
        ("The neighbors of E1 are:\n- E2 (the closest node)\n- E3", None),
        ("Two lines leave E1:\n1. One passes E4 and ends at E2.\n2. One ends at E3.", None),
        ("- E2 (yes)\n- E4 (no)\n- E3 (yes)", None),
        ("- E2 (joined)\n- E3 (joined)\n- E4 (not joined)", None),
        ("E1: [E2, E3]\nE4: [E5]\nE5: [E4]", None),
    ],
)
def test_a_list_neither_gains_nor_loses_a_name(reply, names):
    assert read("nodes", reply, "In brackets, list the nodes joined to E1.") == names
