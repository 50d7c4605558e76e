import numpy as np
import pytest

from comite.errors import ComiteError
from tests.brazil.made_up import ATLAS_CSV, TABNET_DOWNLOAD, build_with

RATES, NOISE = np.random.default_rng(0).uniform(5, 45, (2, 200))


def with_heading(root, heading, **keys):
    extra = {"layout": "atlas", "columns": {"harmless": heading}}
    return build_with(root, f"Atlas do Desenvolvimento Humano\nCódigo;{heading}\n259001;1\n", extra, **keys)


def with_values(root, values):
    atlas = [f"{259001 + row};M{row};{rate};1;1" for row, rate in enumerate(RATES)]
    column = [f"{259001 + row};{value}" for row, value in enumerate(values)]
    return build_with(
        root,
        "\n".join(["Código;x", *column]),
        {"columns": {"harmless": "x"}},
        atlas="\n".join([ATLAS_CSV.splitlines()[0], *atlas]),
    )


@pytest.mark.parametrize(
    "heading",
    [
        "ESPVIDA",
        "mort1",
        "MORT5",
        "SOBRE40",
        "sobre60",
        "IDHM",
        "IDHM_L",
        "IDH-M 2000",
        "Esperança de vida ao nascer, 1991",
        "Índice de Desenvolvimento Humano Municipal, 2000",
        "Mortalidade até cinco anos de idade",
        "Óbitos de menores de 1 ano",
    ],
)
def test_a_known_leak_is_refused_under_any_name(tmp_path, heading):
    with pytest.raises(ComiteError, match="harmless encodes the label: it measures"):
        with_heading(tmp_path, heading)


@pytest.mark.parametrize("heading", ["IDHM_E", "IDHM Renda, 2000", "FECTOT", "Nascidos vivos"])
def test_its_neighbours_are_not(tmp_path, heading):
    assert with_heading(tmp_path, heading)[0].loc[259001, "harmless"] == 1


def test_a_leak_is_followed_through_formulas(tmp_path):
    derived = {"step": "harmless * 2", "mix": "step + income"}
    with pytest.raises(ComiteError, match="mix encodes the label: it is computed from harmless"):
        with_heading(tmp_path, "espvida", derived=derived, leave_out=["harmless", "step"])
    with pytest.raises(ComiteError, match="computed from rate, which is the label"):
        build_with(tmp_path, derived={"mix": "rate * population"})


@pytest.mark.parametrize(
    ("old", "new"), [("Leitos de internação", "Óbitos infantis"), ("Clínicos", "0 a 6 dias")]
)
def test_tabnets_infant_deaths_are_known_by_title_or_age_bands(tmp_path, old, new):
    with pytest.raises(ComiteError, match="measures child mortality"):
        build_with(tmp_path, TABNET_DOWNLOAD.replace(old, new), {"columns": {"count": "Total"}})


def test_the_attributes_may_not_hold_all_that_the_label_is_made_of(tmp_path):
    label = {"label": {"column": "ratio", "above": 0.1}, "derived": {"ratio": "income / population"}}
    with pytest.raises(ComiteError, match="computed from income, population"):
        build_with(tmp_path, **label, leave_out=["rate"])
    assert list(build_with(tmp_path, **label, leave_out=["rate", "income"])[0]) == ["population", "class"]


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.log(RATES), "rank correlation 1.00"),
        (80 - RATES + NOISE / 5, "rank correlation 0.9"),
        ((RATES > 25).astype(int), "separates the two classes"),
    ],
)
def test_a_leak_renamed_in_the_file_is_known_by_its_values(tmp_path, values, reason):
    with pytest.raises(ComiteError, match=reason):
        with_values(tmp_path, values)


def test_a_good_predictor_is_no_leak(tmp_path):
    base, _ = with_values(tmp_path, RATES + NOISE * 0.7)
    assert np.corrcoef(base["harmless"], RATES)[0, 1] > 0.75


def test_categories_that_follow_the_rate_are_refused(tmp_path):
    with pytest.raises(ComiteError, match="harmless encodes the label"):
        with_values(tmp_path, np.where(RATES > 25, "high", "low"))
    assert with_values(tmp_path, np.where(NOISE > 25, "high", "low"))[0]["harmless"].dtype == "category"
