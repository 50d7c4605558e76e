# Every choice and seed. Top-level keys follow the stages; docs/parameters.md explains each key.
# To compare a classifier of your own, see docs/adding-methods.md.

ingest:
  liver: {file: data/raw/six/bupa.data, header: 0, names: [mcv, alkphos, sgpt, sgot, gammagt, drinks, selector]}
  pima:
    file: data/raw/six/pima-indians-diabetes.data
    header: 0
    names: [pregnancies, glucose, pressure, skin, insulin, bmi, pedigree, age, diabetes]
  sonar: {file: data/raw/six/sonar.all-data, header: 0}
  blood: {file: data/raw/six/transfusion.data, names: [recency, frequency, monetary, time, donated]}
  ionosphere: {file: data/raw/six/ionosphere.data, header: 0}
  cancer:
    file: data/raw/six/breast-cancer-wisconsin.data
    header: 0
    names: [id, thickness, size, shape, adhesion, epithelial, nuclei, chromatin, nucleoli, mitoses, diagnosis]
    id: id
  infant-mortality: {recipe: recipes/infant-mortality.yaml}
  autos: {file: data/raw/twenty-four/autos.arff}
  balance-scale: {file: data/raw/twenty-four/balance-scale.arff}
  breast-w: {file: data/raw/twenty-four/breast-w.arff}
  car: {file: data/raw/twenty-four/car.arff}
  colic: {file: data/raw/twenty-four/colic.arff}
  credit-a: {file: data/raw/twenty-four/credit-a.arff}
  credit-g: {file: data/raw/twenty-four/credit-g.arff}
  diabetes: {file: data/raw/twenty-four/diabetes.arff}
  ecoli: {file: data/raw/twenty-four/ecoli.arff}
  flags: {file: data/raw/twenty-four/flags.arff}
  glass: {file: data/raw/twenty-four/glass.arff}
  hayes-roth: {file: data/raw/twenty-four/hayes-roth.arff}
  heart-c: {file: data/raw/twenty-four/heart-c.arff}
  iris: {file: data/raw/twenty-four/iris.arff}
  labor: {file: data/raw/twenty-four/labor.arff}
  segment: {file: data/raw/twenty-four/segment.arff}
  soybean: {file: data/raw/twenty-four/soybean.arff}
  tic-tac-toe: {file: data/raw/twenty-four/tic-tac-toe.arff}
  vehicle: {file: data/raw/twenty-four/vehicle.arff}
  vote: {file: data/raw/twenty-four/vote.arff}
  wine: {file: data/raw/twenty-four/wine.arff}
  zoo: {file: data/raw/twenty-four/zoo.arff}

folds:
  dissertation:
    bases: [liver, pima, sonar, blood, ionosphere, cancer, infant-mortality]
    repeats: 10
    folds: 10
    seed: 2013
  pruning:
    bases: [autos, balance-scale, breast-w, car, colic, credit-a, credit-g, diabetes, ecoli, flags, glass,
            hayes-roth, heart-c, ionosphere, iris, labor, segment, sonar, soybean, tic-tac-toe, vehicle, vote,
            wine, zoo]
    repeats: 1
    folds: 10
    seed: 2013
  beyond:
    enabled: false
    bases: [liver, pima, sonar, blood, ionosphere, cancer, infant-mortality, autos, balance-scale, breast-w,
            car, colic, credit-a, credit-g, diabetes, ecoli, flags, glass, hayes-roth, heart-c, iris, labor,
            segment, soybean, tic-tac-toe, vehicle, vote, wine, zoo]
    repeats: 1
    repeats_by_base: {liver: 10, pima: 10, sonar: 10, blood: 10, ionosphere: 10, cancer: 10}
    folds: 10
    seed: 2013
  own: # `comite add` puts your tables here
    bases: []
    seed: 2013

pools:
  dissertation:
    rotated: {n_members: 36, n_folds: 2, train_on: rest}
    bagged: {n_members: 36}
    tree: {confidence: 0.25, min_leaf: 2}
  pruning:
    bagged: {n_members: 200}
    tree: {confidence: 0.25, min_leaf: 2}
  beyond:
    rotated: {n_members: 36, n_folds: 2, train_on: rest}
    bagged: {n_members: 36}
  own:
    rotated: {n_members: 36, n_folds: 2, train_on: rest}
    bagged: {n_members: 36}

tune:
  dissertation: {k: [5, 10, 15], tuning: leave-one-out, max_queries: 5000}
  beyond: {k: [5, 10, 15]}
  own: {k: [5, 10, 15]}

evaluate:
  proposed:
    dissertation: {methods: [proposed], fusion: vote, metric: euclidean}
    beyond: {methods: [proposed]}
    own: {methods: [proposed]}
  knora:
    dissertation: {methods: [knora-u-w, knora-u, knora-e, knora-e-w], fusion: vote, metric: euclidean}
    beyond: {methods: [knora-u-w]}
    own: {methods: [knora-u-w]}
  selectors:
    dissertation:
      methods: [ola, lca, a-priori, a-posteriori, mcb, des-fa, oracle]
      fusion: vote
      metric: euclidean
    beyond: {methods: [meta-des]}
  ablation:
    dissertation: {methods: [dynamic-cut, static-cut, prefix-oracle]}
  epr:
    dissertation: {methods: [epr-cg], size: 11, rows: training}
    pruning:
      methods: [epr-cg, epr-ic, epr-uwa, epr-com, epr-con, forward-cg, backward-cg, forward-ic, backward-ic]
      size: 31
      rows: training
    beyond: {methods: [epr-cg], size: 11}
    own: {methods: [epr-cg], size: 11}
  baselines:
    dissertation: {methods: [bagging, stacking, random-forest, adaboost], n_members: 36}
    pruning: {methods: [bagging]}
    beyond: {methods: [bagging, random-forest-500, extra-trees-500, histogram-boosting, svm]}
    own: {methods: [majority, logistic, bagging, random-forest, adaboost, histogram-boosting]}
  auto:
    beyond: {methods: [auto, auto-selection]}
    own: {methods: [auto]}

fit: # pins a base's model, such as `loans: {method: logistic}`, or asks for one, such as `iris: {}`

report:
  alpha: 0.05
