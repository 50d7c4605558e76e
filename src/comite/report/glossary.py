"""How the report names and describes each method."""

CEILINGS = ("oracle", "prefix-oracle")

_MEASURES = {
    "cg": "contribution gain",
    "ic": "individual contribution",
    "uwa": "uncertainty-weighted accuracy",
    "com": "complementariness",
    "con": "concurrency",
}
_SEARCHES = {
    "epr": ("EPR", "swapping"),
    "forward": ("Forward", "adding"),
    "backward": ("Backward", "removing"),
}

_METHODS = {
    "auto": ("Auto", "A mixed pool of models, with members chosen for each query."),
    "auto-no-selection": ("Auto (no selection)", "The same pool with its selection turned off."),
    "proposed": (
        "Proposed",
        "The dissertation's method: rank trees by local competence, then cut the ranking.",
    ),
    "knora-u": ("KNORA-U", "A member votes once for each neighbour that it gets right."),
    "knora-u-w": ("KNORA-U-W", "KNORA-U, with nearer neighbours counting for more."),
    "knora-e": ("KNORA-E", "Only the members that get every neighbour right vote."),
    "knora-e-w": ("KNORA-E-W", "KNORA-E, with nearer neighbours counting for more."),
    "ola": ("OLA", "The one member that is most accurate on the neighbours."),
    "lca": ("LCA", "OLA over the neighbours that a member labels as it labels the query."),
    "a-priori": ("A priori", "OLA, weighted by distance and by the members' probabilities."),
    "a-posteriori": ("A posteriori", "LCA, weighted by distance and by the members' probabilities."),
    "mcb": ("MCB", "OLA over the neighbours on which the pool behaves as it does on the query."),
    "des-fa": ("DES-FA", "KNORA-E on cleaned validation rows, with an adaptive distance."),
    "des-p": ("DES-P", "The members that beat a random guess on the neighbours vote."),
    "des-knn": ("DES-KNN", "The most diverse of the locally accurate members vote."),
    "knop": ("KNOP", "KNORA-U, with neighbours found by the members' outputs."),
    "meta-des": ("META-DES", "A second classifier learns which members to trust."),
    "oracle": ("Oracle", "A ceiling: right whenever any member is right."),
    "dynamic-cut": ("Dynamic cut", "An ablation: one group of trees, cut anew for each query."),
    "static-cut": ("Static cut", "An ablation: one group of trees, with one cut for all queries."),
    "with_margin": ("the ranking with ±M", "An ablation: the mean over all cuts, with the margin."),
    "without_margin": ("the ranking with ±1", "An ablation: the mean over all cuts, without the margin."),
    "prefix-oracle": ("Prefix oracle", "A ceiling: right whenever some cut of the ranking is right."),
    **{
        f"{search}-{measure}": (
            f"{name}-{measure.upper()}",
            f"Bagging, pruned by {step} members by {meaning}.",
        )
        for search, (name, step) in _SEARCHES.items()
        for measure, meaning in _MEASURES.items()
    },
    "single-best": ("Single best", "The one most accurate member of the pool."),
    "greedy": ("Greedy", "Members added one at a time, with replacement, by the Brier score."),
    "bagging": ("Bagging", "C4.5 trees on bootstrap samples, all voting."),
    "stacking": ("Stacking", "Five kinds of classifier under a small neural network."),
    "random-forest": ("Random Forest", "Unpruned trees that see random attributes at each split."),
    "adaboost": ("AdaBoost", "C4.5 trees on reweighted rows."),
    "random-subspace": ("Random Subspace", "Trees that each see half of the attributes."),
    "rotation-forest": ("Rotation Forest", "Trees on randomly rotated attributes."),
    "c45": ("C4.5", "One pruned tree."),
    "random-forest-500": ("Random Forest 500", "scikit-learn's random forest, with 500 trees."),
    "extra-trees-500": ("Extra Trees 500", "scikit-learn's extra trees, with 500 trees."),
    "histogram-boosting": ("Histogram boosting", "scikit-learn's histogram gradient boosting."),
    "svm": ("SVM", "A support vector machine with an RBF kernel, on scaled attributes."),
}


def title(method: str) -> str:
    return _METHODS.get(method, (method, ""))[0]


def description(method: str) -> str:
    return _METHODS.get(method, (method, ""))[1]
