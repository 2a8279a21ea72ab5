# Written by build_scripts/write_tasks.py; do not edit.
group: primer_all
task:
  - primer_neighbors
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
