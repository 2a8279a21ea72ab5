# Written by build_scripts/write_tasks.py; do not edit.
group: algorithms_all
task:
  - algorithms_connectivity
  - algorithms_cycle
  - algorithms_topological_order
  - algorithms_shortest_path
  - algorithms_max_flow
  - algorithms_matching
  - algorithms_hamilton_path
  - algorithms_edges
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
