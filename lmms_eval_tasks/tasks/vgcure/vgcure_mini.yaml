# Written by build_scripts/write_tasks.py; do not edit.
group: vgcure_mini
task:
  - vgcure_mini_nnu_qa
  - vgcure_mini_nnu_fc
  - vgcure_mini_en_qa
  - vgcure_mini_en_fc
  - vgcure_mini_dc_fc
  - vgcure_mini_dq_qa
  - vgcure_mini_dq_fc
  - vgcure_mini_nq_qa
  - vgcure_mini_nq_fc
  - vgcure_mini_nn_qa
  - vgcure_mini_nn_fc
  - vgcure_mini_cr_qa
  - vgcure_mini_cr_fc
  - vgcure_mini_cn_fc
  - vgcure_mini_ra_qa
  - vgcure_mini_ra_fc
  - vgcure_mini_srn_qa
  - vgcure_mini_srn_fc
  - vgcure_mini_nr_qa
  - vgcure_mini_nr_fc
  - vgcure_mini_cp_qa
  - vgcure_mini_cp_fc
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
