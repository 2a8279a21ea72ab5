from vgcure_dataset import score


def test_what_is_counted_comes_from_the_task_and_not_its_wording():
    def counted(config):
        row = {"id": f"{config}-er-d-0000-0", "answer_type": "count", "answer": "1", "question": "Wie viele Knoten?"}
        return score(row, "The graph has 9 nodes and 12 edges.").parsed

    assert (counted("NNu_qa"), counted("EN_qa")) == (9, 12)
