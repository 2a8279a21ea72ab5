# Written by build_scripts/write_tasks.py; do not edit.
group: vkgqa_all
task:
  - vkgqa_colour
  - vkgqa_existence
  - vkgqa_counting
  - vkgqa_spatial
  - vkgqa_text
  - vkgqa_degree
  - vkgqa_direction
  - vkgqa_cycle
  - vkgqa_connectivity
  - vkgqa_triples
  - vkgqa_one_hop
  - vkgqa_multi_hop
  - vkgqa_superlative
  - vkgqa_conditional
aggregate_metric_list:
  - metric: primary
    aggregation: mean
    weight_by_size: false
  - {metric: unreadable, aggregation: mean, weight_by_size: true}
  - {metric: failed, aggregation: mean, weight_by_size: true}
  - {metric: cut_off, aggregation: mean, weight_by_size: true}
  - {metric: refused, aggregation: mean, weight_by_size: true}
metadata:
  version: 3
