# Written by build_scripts/write_tasks.py; do not edit.
group: vgcure_fc
task:
  - vgcure_nnu_fc
  - vgcure_en_fc
  - vgcure_dc_fc
  - vgcure_dq_fc
  - vgcure_nq_fc
  - vgcure_nn_fc
  - vgcure_cr_fc
  - vgcure_cn_fc
  - vgcure_ra_fc
  - vgcure_srn_fc
  - vgcure_nr_fc
  - vgcure_cp_fc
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
