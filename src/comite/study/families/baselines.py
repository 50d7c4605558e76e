"""The baselines, which all learn from the whole training part of a fold."""

import comite
from comite.core.base import Classifier
from comite.core.vote import answer, ballot
from comite.study.fold import Answers, Fold, Tables
from comite.study.fold_pools import bagging, stored, tree
from comite.study.methods import Settings


def estimator(method: str, settings: Settings, seed: int) -> Classifier:
    n_members = settings["evaluate"].n_members
    match method:
        case "bagging":
            return bagging(settings, "bagged", seed)
        case "c45":
            return tree(settings)
        case "stacking":
            return comite.Stacking(random_state=seed)
        case "adaboost":
            return comite.AdaBoost(n_members, tree(settings))
        case "random-subspace":
            return comite.RandomSubspace(n_members, tree(settings), random_state=seed)
        case "random-forest":
            return comite.RandomForest(n_members, random_state=seed)
        case "rotation-forest":
            return comite.RotationForest(n_members, random_state=seed)
    from comite.study.families.peers import Peer

    return Peer(method, seed)


def evaluate(fold: Fold, settings: Settings) -> Tables:
    answers = {}
    for method in settings["methods"]:
        if method == "bagging":
            [members] = stored(fold, "bagged")
            answers[method] = Answers(
                answer(ballot(members.votes(fold.queries)), len(fold.encoded.classes)), len(members)
            )
        else:
            model = fold.fit(estimator(method, settings, fold.seed))
            size = len(model.members_) if hasattr(model, "members_") else getattr(model, "n_trees_", 1)
            answers[method] = Answers(model.predict_proba(fold.test), size)
    return {"predictions": fold.predictions(answers)}
