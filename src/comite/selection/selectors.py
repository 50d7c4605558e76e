"""The selectors that the dissertation reviews, and later ones. Their parameters are those of `Selector`."""

from dataclasses import KW_ONLY

from comite.selection import competences, rules
from comite.selection.groups import Space
from comite.selection.meta import meta_competence
from comite.selection.rules import Rule
from comite.selection.selector import Selector


class _KNORA(Selector):
    _: KW_ONLY
    weighted: bool = False


class KNORAU(_KNORA):
    """A member votes once for each neighbour that it gets right; if `weighted`, each vote weighs `1/d`.

    A tied vote goes to the first class.
    """

    def rule(self) -> Rule:
        hits = competences.weighted_hits if self.weighted else competences.n_hits
        return Rule(hits, rules.in_proportion, fusion=self.fusion)


class KNORAE(_KNORA):
    """The members that are right on all neighbours vote; if there are none, the farthest is dropped.

    If `weighted`, each weighs the sum of `1/d` over the neighbours kept. A tied vote goes to the first class.
    """

    def rule(self) -> Rule:
        weigh = rules.weighted_longest_streaks if self.weighted else rules.longest_streaks
        return Rule(competences.streak, weigh, fusion=self.fusion)


class OLA(Selector):
    """The member with the best accuracy on the neighbours answers; the earliest on a tie."""

    def rule(self) -> Rule:
        return Rule(competences.ola, None, True, self.fusion)


class LCA(Selector):
    """As `OLA`, over the neighbours to which a member gives the label that it gives the query."""

    def rule(self) -> Rule:
        return Rule(competences.lca, None, True, self.fusion)


class APriori(Selector):
    """As `OLA`, with `1/d` weights and each member's probability for a neighbour's true class."""

    def rule(self) -> Rule:
        return Rule(competences.a_priori, None, True, self.fusion)


class APosteriori(Selector):
    """As `LCA`, with `1/d` weights and each member's probability for a neighbour's true class."""

    def rule(self) -> Rule:
        return Rule(competences.a_posteriori, None, True, self.fusion)


class MLA(Selector):
    """As `OLA`, with `1/d` weights, over the neighbours whose true class is a member's own answer."""

    def rule(self) -> Rule:
        return Rule(competences.mla, None, True, self.fusion)


class Rank(Selector):
    """The member with the longest run of hits, from the nearest neighbour on; the earliest on a tie."""

    def rule(self) -> Rule:
        return Rule(competences.streak, None, True, self.fusion)


class MCB(Selector):
    """As `OLA`, over the neighbours that more than 70% of the members label as they do the query."""

    def rule(self) -> Rule:
        return Rule(competences.mcb, None, True, self.fusion)


class DESFA(Selector):
    """`KNORAE` on validation rows cleaned by Wilson editing, with distances that favour safe rows."""

    def rule(self) -> Rule:
        return Rule(competences.streak, rules.longest_streaks, fusion=self.fusion)

    def space(self) -> Space:
        return super().space()._replace(adaptive=True)


class DESP(Selector):
    """The members that beat a random guess on the neighbours vote. A tied vote goes to the first class."""

    def rule(self) -> Rule:
        return Rule(competences.above_chance, rules.above(0.0), fusion=self.fusion)


class DESKNN(Selector):
    """Of the locally most accurate members, the most diverse vote. A tied vote goes to the first class."""

    def rule(self) -> Rule:
        return Rule(competences.ola, rules.accurate_and_diverse, fusion=self.fusion)


class KNOP(Selector):
    """`KNORAU` with neighbours by the members' outputs, whatever `metric` says."""

    def rule(self) -> Rule:
        return Rule(competences.n_hits, rules.in_proportion, fusion=self.fusion)

    def space(self) -> Space:
        return super().space()._replace(metric="outputs")


class METADES(Selector):
    """The members that a meta-classifier expects to be right vote. The most competent decides a tie."""

    def rule(self) -> Rule:
        return Rule(meta_competence, rules.above(0.5), True, self.fusion)
