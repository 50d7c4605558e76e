# The stage graph. docs/pipeline.md explains it.
#
# One stage covers all bases. Its outputs persist, and its record says which of them are still current.
# The `src/` lines are the only statement of the code that a stage uses: the records hash the same files.
stages:
  ingest:
    cmd: exec sh .dvc/stage.sh ingest
    deps:
      - versions.json
      - data/raw
      - recipes
      - src/comite/tables
      - src/comite/study/artifacts.py
      - src/comite/study/params.py
      - src/comite/study/stages/ingest.py
    params: [ingest]
    outs:
      - data/ingested: &kept {persist: true}
      - data/records/ingest.json: *kept

  validate:
    cmd: exec sh .dvc/stage.sh validate
    deps:
      - versions.json
      - data/ingested
      - expectations
      - src/comite/tables/expectations.py
      - src/comite/tables/spec.py
      - src/comite/tables/suite.py
      - src/comite/study/artifacts.py
      - src/comite/study/stages/validate.py
    outs:
      - data/validated: *kept
      - data/records/validate.json: *kept

  normalise:
    cmd: exec sh .dvc/stage.sh normalise
    deps:
      - versions.json
      - data/ingested
      - data/validated
      - src/comite/study/artifacts.py
      - src/comite/study/stages/normalise.py
    outs:
      - data/normalised: *kept
      - data/records/normalise.json: *kept

  folds:
    cmd: exec sh .dvc/stage.sh folds
    deps:
      - versions.json
      - data/normalised
      - src/comite/core/arrays.py
      - src/comite/core/splits.py
      - src/comite/study/artifacts.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/stages/folds.py
    params: [folds]
    outs:
      - data/folds: *kept
      - data/records/folds.json: *kept

  # From here on, the `folds` parameters reach a stage through data/folds, whose files state their seed.
  pools:
    cmd: exec sh .dvc/stage.sh pools
    deps:
      - versions.json
      - data/normalised
      - data/folds
      - src/comite/core
      - src/comite/pools
      - src/comite/trees
      - src/comite/study/artifacts.py
      - src/comite/study/fold.py
      - src/comite/study/fold_jobs.py
      - src/comite/study/methods.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/fold_pools.py
      - src/comite/study/stages/pools.py
    params: [pools]
    outs:
      - data/pools: *kept
      - data/records/pools.json: *kept

  tune:
    cmd: exec sh .dvc/stage.sh tune
    deps:
      - versions.json
      - data/normalised
      - data/folds
      - data/pools
      - src/comite/core
      - src/comite/pools
      - src/comite/trees
      - src/comite/study/artifacts.py
      - src/comite/study/fold.py
      - src/comite/study/fold_jobs.py
      - src/comite/study/methods.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/fold_pools.py
      - src/comite/study/families/selection.py
      - src/comite/study/stages/tune.py
      - src/comite/selection
    params: [pools, tune, evaluate.proposed, evaluate.knora, evaluate.selectors]
    outs:
      - data/tuned: *kept
      - data/records/tune.json: *kept

  evaluate:
    # DVC cannot fill a list from a foreach, so every family has the same slots.
    # Where it needs fewer, it repeats an entry.
    foreach:
      proposed: &selection
        data1: pools
        data2: tuned
        params1: pools
        params2: tune
        code1: study/families/selection.py
        code2: study/fold_pools.py
        code3: selection
        code4: core
        code5: core
      knora: *selection
      selectors: *selection
      ablation:
        <<: *selection
        data2: pools
        code1: study/families/ablation.py
      epr:
        <<: *selection
        data2: pools
        params2: pools
        code1: study/families/epr.py
        code3: pruning
      baselines:
        <<: *selection
        data2: pools
        params2: pools
        code1: study/families/baselines.py
        code3: study/families/peers.py
        code4: stacking
        code5: selection/neighbours.py
      auto:
        <<: *selection
        data1: folds
        data2: folds
        params1: evaluate.auto
        params2: evaluate.auto
        code1: study/families/auto.py
        code2: auto
        code3: selection/neighbours.py
    do:
      cmd: exec sh .dvc/stage.sh evaluate@${key}
      deps:
        - versions.json
        - data/normalised
        - data/folds
        - data/${item.data1}
        - data/${item.data2}
        - src/comite/core
        - src/comite/pools
        - src/comite/trees
        - src/comite/study/artifacts.py
        - src/comite/study/fold.py
        - src/comite/study/fold_jobs.py
        - src/comite/study/methods.py
        - src/comite/study/params.py
        - src/comite/study/seeds.py
        - src/comite/study/stages/evaluate.py
        - src/comite/${item.code1}
        - src/comite/${item.code2}
        - src/comite/${item.code3}
        - src/comite/${item.code4}
        - src/comite/${item.code5}
      params:
        - evaluate.${key}
        - ${item.params1}
        - ${item.params2}
      outs:
        - data/predictions/${key}: *kept
        - data/records/evaluate-${key}.json: *kept

  report:
    cmd: exec sh .dvc/stage.sh report
    deps:
      - versions.json
      - data/ingested
      - data/validated
      - data/pools
      - data/tuned
      - data/predictions
      - data/records
      - src/comite/report
      - src/comite/study/artifacts.py
      - src/comite/study/lineage.py
      - src/comite/study/params.py
      - src/comite/study/scores.py
      - src/comite/study/seeds.py
      - src/comite/study/spreadsheets.py
      - src/comite/experiment/statistics.py
    params: [ingest, folds, pools, tune, evaluate, report]
    outs:
      - reports/summary.md: &in_git {persist: true, cache: false}
      - reports/figures: *in_git
      - reports/index.html: *kept
      - reports/tables: *kept
      - reports/plots: *kept
      - reports/record.json: *kept
    metrics:
      - reports/metrics.json: *in_git

plots:
  - reports/plots/margin: {x: size, y: [with_margin, without_margin], x_label: members, y_label: accuracy}
  - reports/plots/size: {template: scatter, x: size, y: accuracy, x_label: members}
