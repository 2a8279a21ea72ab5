# Written by build_scripts/write_tasks.py; do not edit.
group: pictures_all
task:
  - pictures_edges
  - pictures_labelled_edges
  - pictures_nnu_qa
  - pictures_nnu_fc
  - pictures_en_qa
  - pictures_en_fc
  - pictures_dq_qa
  - pictures_dq_fc
  - pictures_nq_qa
  - pictures_nq_fc
  - pictures_cn_fc
  - pictures_cp_qa
  - pictures_cp_fc
  - pictures_nn_qa
  - pictures_nn_fc
  - pictures_cr_qa
  - pictures_cr_fc
  - pictures_ra_qa
  - pictures_ra_fc
  - pictures_srn_qa
  - pictures_srn_fc
  - pictures_nr_qa
  - pictures_nr_fc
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
