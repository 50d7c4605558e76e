# The stage graph. docs/pipeline.md explains it. Stages of your own can follow these.
#
# One stage covers all bases. Its outputs persist, and its record says which of them are still current.
# The `src/` lines are the only statement of the code that a stage uses: the records hash the same folders.
stages:
  methods:
    cmd: exec sh .dvc/stage.sh methods
    deps:
      - versions.json
      - params.yaml # as a file, since its key `methods` is optional
      - methods
      - src/comite/experiment
      - src/comite/study
    outs:
      - data/methods: &kept {persist: true}
      - data/records/methods.json: *kept

  ingest:
    cmd: exec sh .dvc/stage.sh ingest
    deps:
      - versions.json
      - data/raw
      - recipes
      - src/comite/core
      - src/comite/papers/brazil
      - src/comite/study
      - src/comite/tables
    params: [ingest, folds]
    outs:
      - data/ingested: *kept
      - data/records/ingest.json: *kept

  validate:
    cmd: exec sh .dvc/stage.sh validate
    deps:
      - versions.json
      - data/ingested
      - expectations
      - src/comite/study
      - src/comite/tables
    outs:
      - data/validated: *kept
      - data/records/validate.json: *kept

  normalise:
    cmd: exec sh .dvc/stage.sh normalise
    deps:
      - versions.json
      - data/ingested
      - data/validated
      - src/comite/study
    outs:
      - data/normalised: *kept
      - data/records/normalise.json: *kept

  folds:
    cmd: exec sh .dvc/stage.sh folds
    deps:
      - versions.json
      - data/ingested
      - data/normalised
      - src/comite/core
      - src/comite/experiment
      - src/comite/study
    params: [ingest, folds]
    outs:
      - data/folds: *kept
      - data/records/folds.json: *kept

  # From here on, the `folds` parameters reach a stage through data/folds, whose files state them.
  pools:
    cmd: exec sh .dvc/stage.sh pools
    deps:
      - versions.json
      - data/ingested
      - data/normalised
      - data/folds
      - src/comite/core
      - src/comite/experiment
      - src/comite/pools
      - src/comite/study
      - src/comite/tables
      - src/comite/trees
    params: [pools]
    outs:
      - data/pools: *kept
      - data/records/pools.json: *kept

  tune:
    cmd: exec sh .dvc/stage.sh tune
    deps:
      - versions.json
      - data/ingested
      - data/normalised
      - data/folds
      - data/pools
      - src/comite/core
      - src/comite/experiment
      - src/comite/pools
      - src/comite/selection
      - src/comite/study
      - src/comite/tables
      - src/comite/trees
    params: [pools, tune, evaluate.proposed, evaluate.knora, evaluate.selectors]
    outs:
      - data/tuned: *kept
      - data/records/tune.json: *kept

  evaluate:
    foreach: ${evaluate}
    do:
      cmd: exec sh .dvc/stage.sh evaluate@${key}
      deps:
        - versions.json
        - data/methods/${key}.json
        - data/ingested
        - data/normalised
        - data/folds
        - data/pools
        - data/tuned
        - src/comite/auto
        - src/comite/core
        - src/comite/experiment
        - src/comite/papers/ablation.py
        - src/comite/pools
        - src/comite/pruning
        - src/comite/selection
        - src/comite/stacking
        - src/comite/study
        - src/comite/tables
        - src/comite/trees
      params:
        - pools
        - tune
        - evaluate.${key}
      outs:
        - data/predictions/${key}: *kept
        - data/records/evaluate-${key}.json: *kept

  fit:
    cmd: exec sh .dvc/stage.sh fit
    deps:
      - versions.json
      - params.yaml # as a file, since its key `fit` is optional
      - data/raw
      - recipes
      - data/methods
      - data/ingested
      - data/validated
      - data/folds
      - data/predictions
      - data/records/ingest.json
      - src/comite/auto
      - src/comite/core
      - src/comite/experiment
      - src/comite/models
      - src/comite/papers
      - src/comite/pools
      - src/comite/pruning
      - src/comite/selection
      - src/comite/stacking
      - src/comite/study
      - src/comite/tables
      - src/comite/trees
    outs:
      - models: *kept
      - data/fitted: *kept
      - reports/rows: *kept
      - data/records/fit.json: *kept

  score:
    cmd: exec sh .dvc/stage.sh score
    deps:
      - versions.json
      - params.yaml
      - batches
      - expectations
      - models
      - data/fitted
      - src/comite/auto
      - src/comite/core
      - src/comite/experiment
      - src/comite/models
      - src/comite/pools
      - src/comite/pruning
      - src/comite/selection
      - src/comite/stacking
      - src/comite/study
      - src/comite/tables
      - src/comite/trees
    outs:
      - data/batches: *kept
      - data/scored: *kept
      - reports/batches.json: *kept
      - data/records/score.json: *kept

  report:
    cmd: exec sh .dvc/stage.sh report
    deps:
      - versions.json
      - data/methods
      - data/ingested
      - data/validated
      - data/folds
      - data/pools
      - data/tuned
      - data/predictions
      - data/fitted
      - data/records
      - reports/batches.json
      - reports/rows
      - src/comite/core
      - src/comite/experiment
      - src/comite/papers
      - src/comite/prose.py
      - src/comite/report
      - src/comite/study
    params: [ingest, folds, pools, tune, evaluate, report]
    outs:
      - reports/summary.md: &in_git {persist: true, cache: false}
      - reports/answers.json: *in_git
      - reports/figures: *in_git
      - reports/brief.md: *kept
      - reports/index.html: *kept
      - reports/graphics: *kept
      - reports/tables: *kept
      - reports/plots: *kept
      - reports/record.json: *kept
    metrics:
      - reports/metrics.json: *in_git

plots:
  - reports/plots/margin: {x: size, y: [with_margin, without_margin], x_label: members, y_label: accuracy}
  - reports/plots/size: {template: scatter, x: size, y: accuracy, x_label: members}
