site_name: VGCure
site_description: Measure whether a vision-language model can read a graph, and teach it to
use_directory_urls: false  # so that the built pages can be opened as files

theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another site
extra_css: [style.css]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start: index.md
  - Results: results.md
  - Guides:
      - guides/api-model.md
      - guides/local-weights.md
      - guides/compare.md
      - guides/own-data.md
      - guides/train.md
      - guides/add-a-suite.md
      - guides/publish.md
      - guides/own-loop.md
      - guides/published-tables.md
      - guides/quiz.md
  - Reference:
      - reference/suites.md
      - Gallery of tasks: reference/gallery.md
      - reference/ladder.md
      - reference/primer.md
      - reference/twins.md
      - reference/algorithms.md
      - reference/real-pictures.md
      - reference/vna-vkgqa.md
      - Commands: reference/commands.md
      - reference/running.md
      - reference/metrics.md
      - reference/statistics.md
      - reference/reading.md
      - reference/report.md
      - reference/building.md
      - reference/verifying.md
      - reference/training.md
      - reference/suite-interface.md
      - reference/formats.md
      - reference/performance.md
  - Contributing:
      - developing.md
      - adding-a-rule.md
