template:
  bootstrap: 5

reference:
  - title: Undirected graphs
    desc: Which variables are directly related, and which only look it?
  - subtitle: Find or fit a graph
    contents:
      - ggm_select
      - ggm_prune
      - ggm_fit
      - ggm_drop
      - ggm_steps
      - partial_cor
      - partial_cor_test
  - subtitle: Read a fit
    contents:
      - condep_ggm
      - summary.condep_ggm
      - coef.condep_ggm
      - plot.condep_ggm
      - anova.condep_ggm
      - simulate.condep_ggm
      - ggm_separated
      - ggm_explain
  - subtitle: Check a fit
    contents:
      - ggm_bootstrap
      - summary.condep_bootstrap
      - plot.condep_bootstrap
      - as.matrix.condep_bootstrap
      - ggm_check
  - subtitle: Graphs with categories
    contents:
      - mgm_select
      - condep_mgm
      - plot.condep_mgm
      - mgm_bootstrap
  - subtitle: Compare
    contents:
      - ggm_compare
      - plot.condep_comparison
      - ggm_differences
      - ggm_communities

  - title: Causal diagrams
    desc: What does a diagram imply, why, and do the data agree?
  - subtitle: Make, save and draw a diagram
    contents:
      - as_dag
      - condep-text
      - dag_format
      - plot.condep_dag
  - subtitle: What it implies
    contents:
      - d_separated
      - dag_explain
      - dag_relatives
      - dag_separators
      - dag_adjust
      - dag_instruments
      - dag_implied
      - dag_equivalent
      - dag_edit
      - condep-pdag
      - dag_moral
  - subtitle: Diagrams and data
    contents:
      - dag_learn
      - dag_bootstrap
      - dag_test
      - dag_effects
      - plot.condep_effects
      - dag_simulate

  - title: Dependence of any shape
    desc: Which variables are related at all?
    contents:
      - dep_data
      - dep_scan
      - plot.condep_scan
      - dep_test
      - mutual_info
      - mic
      - glance.condep_mic
      - plot.condep_mic

  - title: The package as a whole
    contents:
      - condep-package
      - dep_report
      - edge_table
      - lag_table
      - condep-printing
      - condep-parallel
      - condep-limits
      - video_cor
      - reexports

articles:
  - title: Methods
    navbar: ~
    contents:
      - covariance-selection
      - d-separation
      - mutual-information
      - methods
  - title: Whole analyses
    navbar: Whole analyses
    contents:
      - real-data
      - comparing-groups
      - people-over-time
      - scan-to-effects
      - learning-a-diagram
  - title: Other ways in
    navbar: Other ways in
    contents:
      - other-packages
      - getting-started-ja
