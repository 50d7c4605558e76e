"""The municipalities' tables."""

import pandas as pd

from comite.papers.risk import risk_tables


def test_places_are_ranked_and_those_that_defy_their_risk_are_listed():
    codes = pd.Index([260001, 260002, 260003, 350001, 350002], name="ibge_code")
    known = pd.DataFrame(
        {"municipality": list("ABCDE"), "state": ["PE"] * 3 + ["SP"] * 2, "rate": [40, 60, 20, 30, 10]}, codes
    )
    risk, reasons = pd.Series([1, 1, 0.85, 0.1, 0.3], codes), pd.DataFrame({"reason 1": list("abcde")}, codes)
    tables = risk_tables(known[::-1], risk, known["rate"] > 25, reasons)
    assert (tables["risk"]["municipality"] + tables["risk"]["reason 1"]).tolist() == [
        "Bb",
        "Aa",
        "Cc",
        "Ee",
        "Dd",
    ]
    assert tables["surprises"][["municipality", "did"]].to_numpy().tolist() == [
        ["D", "worse"],
        ["C", "better"],
    ]
    assert tables["states"].to_numpy().tolist() == [["PE", 3, 0.95, 0.667, 0, 1], ["SP", 2, 0.2, 0.5, 1, 0]]
