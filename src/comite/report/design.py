"""How a base's methods were tested and ranked, and why, for a reader who has not read the papers."""

from comite.experiment.goals import LIKELIEST, Goal
from comite.experiment.protocol import Protocol
from comite.experiment.results import BaseResult, StudyResult
from comite.prose import counted, listed, per_cent, quoted, rounded_share
from comite.report.units import remark


def design(study: StudyResult) -> str:
    """Such as `6 bases, 10 repeats of 10-fold cross-validation`."""
    splits = list(dict.fromkeys(base.protocol.describe() for base in study.bases))
    described = "; or ".join(splits) if len(splits) <= 2 else "each split in its own way"
    return f"{counted(len(study.bases), 'base')}, {described}"


def split(protocol: Protocol) -> str:
    """What was done to the rows."""
    anew = f", with {protocol.repeats} different draws" * (protocol.repeats > 1)
    share, n = per_cent(protocol.test_size or 0), protocol.folds
    if protocol.kind == "given":
        text = f"The rows were tested in the {counted(n, 'fold')} that came with them."
    elif protocol.kind == "time":
        text = f"The later rows were tested in {counted(n, 'period')}, each after learning from its past."
    elif protocol.kind == "hold-out":
        rows = f"The last {share}" if protocol.in_time else f"A random {share}"
        text = f"{rows} of the rows were held out, and tested after learning from the rest{anew}."
    else:
        text = f"The rows were dealt into {n} folds, each tested after learning from the others{anew}."
    if protocol.validation_size:
        text += f" Selectors and pruners set another {per_cent(protocol.validation_size)} aside to judge by."
    return text


def reasons(protocol: Protocol) -> list[str]:
    """Why the rows were not simply split at random. Ready-made folds leave only the inner splits to us."""
    found, within = [], " within each training set" * (protocol.kind == "given")
    if protocol.n_groups is not None and protocol.group:
        found.append(
            f"Rows of one {quoted(protocol.group)} stay together{within} "
            f"({counted(protocol.n_groups, 'group')}), so that no method gains by recognising one."
        )
    elif protocol.n_groups is not None:
        found.append(f"Copies of a row stay together{within}, so that no method is tested on a row it saw.")
    if protocol.in_time:
        order = "the file's order" if protocol.time in (None, "row") else quoted(str(protocol.time))
        found.append(f"Splits follow {order}{within}, so that no method learns from the future.")
    return found


def left_out(base: BaseResult) -> str:
    why = dict.fromkeys(base.dropped, "") | base.protocol.left_out
    columns = [quoted(name) + f" ({reason})" * bool(reason) for name, reason in why.items()]
    return f"No method saw {listed(columns, 'or')}." if columns else ""


def ranked_by(base: BaseResult) -> str:
    goal, metric, counts = base.protocol.goal, base.metric, base.validation["classes"]
    text = f"Methods are ranked by {metric.title}{remark(metric)}: {metric.description}"
    if goal.is_rare:
        largest = rounded_share(max(counts.values()) / sum(counts.values()))
        text += f" One class has {largest} of the rows, so accuracy can be high while another is never found."
    return text


def decision(goal: Goal) -> str:
    """How probabilities become labels."""
    if goal.decision == LIKELIEST:
        return "Each row gets its likeliest class."
    if goal.decision == "costs":
        costs = listed(f"{cost:g} for {quoted(label)}" for label, cost in goal.costs.items())
        others = ", and 1 otherwise" * (len(goal.costs) < len(goal.classes))
        return f"Each row gets the label with the least expected cost. A wrong label costs {costs}{others}."
    if goal.positive is None:
        return "Each row gets the class whose probability is highest against that class's usual share."
    aim = {
        "balanced": "to give the classes equal weight",
        "recall": f"to find {per_cent(goal.recall or 0)} of that class",
    }.get(goal.decision, f"for the best {goal.decision.upper()}")
    return (
        f"A row is labelled {quoted(goal.positive)} when that probability passes a threshold, "
        f"which is set {aim}, on training rows only."
    )
