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
      - src/comite/bases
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
      - src/comite/bases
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
      - src/comite/study/artifacts.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/stages/folds.py
    params: [folds]
    outs:
      - data/folds: *kept
      - data/records/folds.json: *kept

  pools:
    cmd: exec sh .dvc/stage.sh pools
    deps:
      - versions.json
      - data/normalised
      - data/folds
      - src/comite/pools
      - src/comite/trees
      - src/comite/study/artifacts.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/stages/pools.py
    params: [folds, pools]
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
      - src/comite/pools
      - src/comite/selection
      - src/comite/trees
      - src/comite/study/artifacts.py
      - src/comite/study/params.py
      - src/comite/study/seeds.py
      - src/comite/study/stages/tune.py
    params: [folds, pools, tune, evaluate.proposed, evaluate.knora, evaluate.selectors]
    outs:
      - data/tuned: *kept
      - data/records/tune.json: *kept

  evaluate:
    # DVC cannot fill a list from a foreach, so each family fills the same slots.
    # One that has no use for a slot repeats something that all families use.
    foreach:
      proposed: &selection
        {pools: data/pools, tuned: data/tuned, code: selection, also: pools, and: pools, pool_params: pools, tune_params: tune}
      knora: *selection
      selectors: *selection
      ablation:
        {pools: data/pools, tuned: data/folds, code: selection, also: pools, and: pools, pool_params: pools, tune_params: tune}
      epr:
        {pools: data/pools, tuned: data/folds, code: pruning, also: pools, and: pools, pool_params: pools, tune_params: folds}
      baselines:
        {pools: data/pools, tuned: data/folds, code: pools, also: pools, and: pools, pool_params: pools, tune_params: folds}
      auto:
        {pools: data/folds, tuned: data/folds, code: auto, also: selection, and: pruning, pool_params: folds, tune_params: folds}
    do:
      cmd: exec sh .dvc/stage.sh evaluate@${key}
      deps:
        - versions.json
        - data/normalised
        - data/folds
        - ${item.pools}
        - ${item.tuned}
        - src/comite/${item.code}
        - src/comite/${item.also}
        - src/comite/${item.and}
        - src/comite/pools
        - src/comite/trees
        - src/comite/study/artifacts.py
        - src/comite/study/params.py
        - src/comite/study/seeds.py
        - src/comite/study/stages/evaluate.py
      params:
        - folds
        - ${item.pool_params}
        - ${item.tune_params}
        - evaluate.${key}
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
      - src/comite/study/statistics.py
    params: [folds, pools, tune, evaluate, report]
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
