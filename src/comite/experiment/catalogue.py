"""Every built-in method, declared once. Loads no heavy library."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

Definition = dict[str, Any]
"""An estimator as data: `{estimator: DOTTED.PATH, params: {...}}`. A parameter may be a definition too."""

Settings = dict[str, Any]
"""The sections of params.yaml that shape a family's results in one study, as plain data."""

Role = Literal["candidate", "baseline", "ceiling", "ablation"]
Input = Literal["table", "features", "wide", "numbers", "standardised"]

TUNED = ("proposed", "knora", "selectors")
FAMILIES = (*TUNED, "ablation", "epr", "baselines", "auto", "custom")


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    description: str
    family: str
    estimator: str | None = None  # None if it cannot label new rows
    params: dict[str, Any] = field(default_factory=dict)
    role: Role = "candidate"
    pool: str | None = None  # the stored pool that it shares: "rotated" or "bagged"
    takes: tuple[str, ...] = ()  # which of the study's `n_members` and `tree` it takes
    input: Input | None = None  # None: as its estimator's kind suggests
    calibrated: bool = False  # so a decision rule can take its probabilities at their word
    validation_size: float | None = None  # the share of training rows that the study sets aside
    is_users: bool = False  # declared in params.yaml; only such methods have the fields below
    sweep: str | None = None  # the entry of params.yaml that this is one point of
    point: dict[str, Any] = field(default_factory=dict)  # its value of each swept parameter
    files: dict[str, str] = field(default_factory=dict)  # the hashes of its source under methods/
    libraries: dict[str, str] = field(default_factory=dict)

    @property
    def is_ranked(self) -> bool:
        return self.role in ("candidate", "baseline")

    @property
    def is_tuned(self) -> bool:
        return self.pool == "rotated" and self.estimator is not None

    @property
    def definition(self) -> Definition:
        return {"estimator": self.estimator, "params": self.params}

    @property
    def fingerprint(self) -> dict[str, Any]:
        """All that shapes its results, beside the data and comite's own code."""
        return {
            name: getattr(self, name)
            for name in ("estimator", "params", "input", "validation_size", "files", "libraries")
        }

    def under(self, settings: Settings) -> "Method":
        """With the parameters that a study's settings give it, so that `definition` says all."""
        given: dict[str, Any] = {}
        options = {key: value for key, value in settings["evaluate"].items() if key != "methods"}
        if self.pool == "rotated":
            rotation = {key: value for key, value in settings["rotated"].items() if key != "n_members"}
            given = {"pool": pool_of(settings, "rotated"), **rotation, **settings["tune"], **options}
        elif self.pool == "bagged" and self.family == "epr":
            size = {"size": options["size"]} if "size" in self.takes else {}
            given = {"pool": pool_of(settings, "bagged"), "pruning_rows": options["rows"], **size}
        elif self.pool == "bagged":
            given = pool_of(settings, "bagged")["params"]
        if "n_members" in self.takes:
            given["n_members"] = options["n_members"]
        if "tree" in self.takes:
            given |= settings["tree"] if self.name == "c45" else {"estimator": _tree(settings)}
        return replace(self, params=given | self.params, validation_size=settings.get("validation_size"))


def pool_of(settings: Settings, pool: str) -> Definition:
    params = {"n_members": settings[pool]["n_members"], "estimator": _tree(settings)}
    return {"estimator": "comite.Bagging", "params": params}


def _tree(settings: Settings) -> Definition:
    return {"estimator": "comite.C45Classifier", "params": settings["tree"]}


def _selector(name: str, title: str, estimator: str, description: str, **params: Any) -> Method:
    family = name if name == "proposed" else "knora" if name.startswith("knora") else "selectors"
    return Method(name, title, description, family, f"comite.{estimator}", params, pool="rotated")


def _pruner(name: str, title: str, estimator: str, description: str, **params: Any) -> Method:
    takes = () if estimator == "SingleBest" else ("size",)
    return Method(name, title, description, "epr", f"comite.{estimator}", params, pool="bagged", takes=takes)


def _baseline(name: str, title: str, estimator: str, description: str, **fields: Any) -> Method:
    return Method(name, title, description, "baselines", estimator, role="baseline", **fields)


def _unranked(name: str, title: str, family: str, role: Role, description: str) -> Method:
    return Method(name, title, description, family, role=role, pool="rotated")


_MEASURES = {
    "cg": "contribution gain",
    "ic": "individual contribution",
    "uwa": "uncertainty-weighted accuracy",
    "com": "complementariness",
    "con": "concurrency",
}
_SEARCHES = {
    "EPR": ("replacement", "swapping"),
    "Forward": ("forward", "adding"),
    "Backward": ("backward", "removing"),
}
_SIZED, _SIZED_TREES = ("n_members",), ("n_members", "tree")

# fmt: off
CATALOGUE = {method.name: method for method in (
    _selector("proposed", "Proposed", "CompetenceCut",
              "The dissertation's method: for each row, the trees that did best on similar rows vote."),
    _selector("knora-u", "KNORA-U", "KNORAU", "A tree votes once for each similar row that it gets right."),
    _selector("knora-u-w", "KNORA-U-W", "KNORAU",
              "A tree votes for each similar row that it gets right, and nearer rows count for more.",
              weighted=True),
    _selector("knora-e", "KNORA-E", "KNORAE", "Only the members that get every neighbour right vote."),
    _selector("knora-e-w", "KNORA-E-W", "KNORAE", "KNORA-E, with nearer neighbours counting for more.",
              weighted=True),
    _selector("ola", "OLA", "OLA", "The one member that is most accurate on the neighbours."),
    _selector("lca", "LCA", "LCA", "OLA over the neighbours that a member labels as it labels the query."),
    _selector("a-priori", "A priori", "APriori",
              "OLA, weighted by distance and by the members' probabilities."),
    _selector("a-posteriori", "A posteriori", "APosteriori",
              "LCA, weighted by distance and by the members' probabilities."),
    _selector("mcb", "MCB", "MCB",
              "OLA over the neighbours on which the pool behaves as it does on the query."),
    _selector("des-fa", "DES-FA", "DESFA", "KNORA-E on cleaned validation rows, with an adaptive distance."),
    _selector("des-p", "DES-P", "DESP", "The members that beat a random guess on the neighbours vote."),
    _selector("des-knn", "DES-KNN", "DESKNN", "The most diverse of the locally accurate members vote."),
    _selector("knop", "KNOP", "KNOP", "KNORA-U, with neighbours found by the members' outputs."),
    _selector("meta-des", "META-DES", "METADES", "A second classifier learns which members to trust."),
    _selector("rank", "Rank", "Rank",
              "The one member that gets the most neighbours right, from the nearest on."),
    _selector("mla", "MLA", "MLA",
              "The one member of best local accuracy on its class, weighted by distance."),
    _selector("rrc", "RRC", "RRC",
              "The members that beat a randomised copy of a guess, near the query, vote."),
    _selector("des-kl", "DES-KL", "DESKL", "The members that are sure and right near the query vote."),
    _selector("exponential", "Exponential", "Exponential",
              "Competence grows exponentially with a member's probability for the true class."),
    _selector("logarithmic", "Logarithmic", "Logarithmic",
              "Competence is a power of a member's probability for the true class."),
    _selector("minimum-difference", "Minimum difference", "MinimumDifference",
              "Competence is the lead of the true class over the next, in a member's probabilities."),
    _selector("des-clustering", "DES-Clustering", "DESClustering",
              "Each cluster of rows has a committee of its own, of accurate and diverse members."),
    _selector("des-mi", "DES-MI", "DESMI",
              "The best members vote, with neighbours of rare classes counting more."),
    _unranked("oracle", "Oracle", "selectors", "ceiling", "A ceiling: right whenever any member is right."),

    _unranked("dynamic-cut", "Dynamic cut", "ablation", "ablation",
              "An ablation: one group of trees, cut anew for each query."),
    _unranked("static-cut", "Static cut", "ablation", "ablation",
              "An ablation: one group of trees, with one cut for all queries."),
    _unranked("prefix-oracle", "Prefix oracle", "ablation", "ceiling",
              "A ceiling: right whenever some cut of the ranking is right."),

    *(_pruner(f"{title.lower()}-{measure}", f"{title}-{measure.upper()}", "EPR",
              f"A few of Bagging's trees, found by {step} members by their {meaning}.",
              measure=measure, search=search)
      for title, (search, step) in _SEARCHES.items() for measure, meaning in _MEASURES.items()),
    _pruner("single-best", "Single best", "SingleBest", "The one most accurate member of the pool."),
    _pruner("greedy", "Greedy", "GreedySelection",
            "Members added one at a time, with replacement, by the Brier score."),

    _baseline("majority", "Majority", "sklearn.dummy.DummyClassifier",
              "Ignores the attributes, and gives every row the commonest class.", calibrated=True),
    _baseline("logistic", "Logistic regression", "sklearn.linear_model.LogisticRegression",
              "A weighted sum of the attributes.",
              params={"max_iter": 2000}, input="standardised", calibrated=True),
    _baseline("bagging", "Bagging", "comite.Bagging", "C4.5 trees on bootstrap samples, all voting.",
              pool="bagged"),
    _baseline("stacking", "Stacking", "comite.Stacking",
              "Five kinds of classifier under a small neural network."),
    _baseline("random-forest", "Random Forest", "comite.RandomForest",
              "Unpruned trees that see random attributes at each split.", takes=_SIZED,
              params={"missing": "share"}),  # as in WEKA, which the dissertation used
    _baseline("adaboost", "AdaBoost", "comite.AdaBoost", "C4.5 trees on reweighted rows.",
              takes=_SIZED_TREES),
    _baseline("random-subspace", "Random Subspace", "comite.RandomSubspace",
              "Trees that each see half of the attributes.", takes=_SIZED_TREES),
    _baseline("rotation-forest", "Rotation Forest", "comite.RotationForest",
              "Trees on randomly rotated attributes.", takes=_SIZED),
    _baseline("c45", "C4.5", "comite.C45Classifier", "One pruned tree.", takes=("tree",)),
    _baseline("random-forest-500", "Random Forest 500", "sklearn.ensemble.RandomForestClassifier",
              "scikit-learn's random forest, with 500 trees.", params={"n_estimators": 500}),
    _baseline("extra-trees-500", "Extra Trees 500", "sklearn.ensemble.ExtraTreesClassifier",
              "scikit-learn's extra trees, with 500 trees.", params={"n_estimators": 500}),
    # Its own early stopping would split the rows with no regard for groups or time.
    _baseline("histogram-boosting", "Histogram boosting", "sklearn.ensemble.HistGradientBoostingClassifier",
              "scikit-learn's gradient boosting: small trees, each correcting those before it.",
              params={"early_stopping": False}),
    _baseline("svm", "SVM", "sklearn.svm.SVC", "A support vector machine with an RBF kernel.",
              params={"C": 10, "break_ties": True}, input="standardised"),

    Method("auto", "Auto", "comite's own mixture of several kinds of model, weighed on held-out rows.",
           "auto", "comite.AutoCommittee", input="wide", calibrated=True),
    Method("auto-selection", "Auto (selection)", "The same mixture, weighed anew for each row.",
           "auto", "comite.AutoCommittee", {"selection": True}, input="wide", calibrated=True),
    Method("auto-no-selection", "Auto (no selection)", "The same mixture, weighed alike for every row.",
           "auto", "comite.AutoCommittee", {"selection": False}, input="wide", calibrated=True),
)}
# fmt: on
