# Written by build_scripts/write_tasks.py; do not edit.
group: vgcure_quick
task:
  - vgcure_quick_ladder_neighbors
  - vgcure_quick_twins_lines
  - vgcure_quick_twins_arrows
  - vgcure_quick_twins_labels
aggregate_metric_list:
  - metric: primary
    aggregation: mean
    weight_by_size: false
  - {metric: unreadable, aggregation: mean, weight_by_size: true}
  - {metric: failed, aggregation: mean, weight_by_size: true}
  - {metric: cut_off, aggregation: mean, weight_by_size: true}
  - {metric: refused, aggregation: mean, weight_by_size: true}
metadata:
  version: 2
