# Written by build_scripts/write_tasks.py; do not edit.
task: algorithms_shortest_path
dataset_path: !function lmms_eval_tasks.settings.dataset_path__algorithms_shortest_path
dataset_name: algorithms_shortest_path
test_split: test
output_type: generate_until
doc_to_visual: !function lmms_eval_tasks.settings.doc_to_visual__algorithms_shortest_path
doc_to_text: !function lmms_eval_tasks.settings.doc_to_text__algorithms_shortest_path
doc_to_target: answer
process_results: !function lmms_eval_tasks.settings.process_results__algorithms_shortest_path
reasoning_tags: none  # our readers drop reasoning, and the log keeps it
cluster_key: graph_id
generation_kwargs:
  max_new_tokens: !function lmms_eval_tasks.settings.max_new_tokens__algorithms_shortest_path
  temperature: 0
  do_sample: false
  repetition_penalty: 1.0  # some checkpoints set one, which would count against names in the question
  until: ["<|endoftext|>"]  # the default, a blank line, would cut a reply before its answer
metadata: !function lmms_eval_tasks.settings.metadata__algorithms_shortest_path
metric_list: !function lmms_eval_tasks.settings.metric_list__algorithms_shortest_path
