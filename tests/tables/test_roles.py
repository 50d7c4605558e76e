"""Groups, copies, time and leaks, as the ingest stage infers them."""

import os
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables.load import ingest_table
from comite.tables.spec import TableSpec
from tests.tables.made_up import days, full_names, ingest, noise, visits
from tests.tables.test_load import BUNDLED, ROOT

RNG = np.random.default_rng(0)
NOISE = noise()
WHO = RNG.permutation(np.repeat(range(100), 4))


def same_partition(codes, wanted):
    return pd.factorize(np.asarray(codes))[0].tolist() == pd.factorize(np.asarray(wanted))[0].tolist()


def finds_nothing(roles):
    return not (roles.left_out or roles.notes or len(roles.codes.columns))


@pytest.mark.parametrize(
    ("name", "spell"),
    [
        *(
            (name, int)
            for name in ("PatientID", "userid", "id_paciente", "COD_CLIENTE", "Kundennummer", "id")
        ),
        *((name, int) for name in ("subject", "Nº do aluno", "order_no", "widget_id", "numéro client")),
        ("prontuário", lambda n: 50_000 + 37 * n),
        ("CPF", lambda n: 10**10 + 7919**2 * n),
        ("doc", lambda n: f"{n:03}.456.789-{n:02}"),
        ("почта", lambda n: f"u{n}@example.org"),
        ("kto", full_names(100).__getitem__),
        ("nome", lambda n: full_names(100)[n].lower()),
        ("ref", lambda n: f"P-{n:04}"),
        ("v1", lambda n: str(uuid.UUID(int=7919**9 * (n + 1)))),
    ],
)
def test_an_identifier_that_repeats_is_the_group_and_no_attribute(tmp_path, name, spell):
    base, roles = ingest(tmp_path, NOISE.assign(**{name: [spell(n) for n in WHO.tolist()]}))
    assert name in base and list(roles.left_out) == [name] == [roles.group]
    assert same_partition(roles.groups, WHO)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, WHO) for name in ("city_id", "CodMunicipio", "product_id", "storeid", "zip code", "valid")),
        *((name, WHO) for name in ("customer_age", "phone_calls", "number_of_patients", "user_score")),
        ("city", [f"city_{n:03}" for n in WHO]),
        ("job title", [full_names(100)[n] for n in WHO]),
        ("subject", RNG.choice(["Maths", "Art", "Music", "Latin", "Physics", "Law"], 400)),
        ("visit_number", RNG.integers(1, 12, 400)),
        ("num_employee", RNG.geometric(0.1, 400)),
        ("price", RNG.integers(1_000_000, 3_000_000, 400)),
        ("income", np.sort(RNG.choice(90_000, 400, replace=False))),
    ],
)
def test_kinds_and_measurements_stay_attributes(tmp_path, name, values):
    assert finds_nothing(ingest(tmp_path, NOISE.assign(**{name: values}))[1])


def test_identifiers_and_copies_are_joined_and_a_missing_one_stands_alone(tmp_path):
    ids = pd.Series(np.arange(400) // 2).mask(lambda n: n >= 198)
    emails = [f"u{n}@example.org" for n in ids.index // 2]
    emails[2], emails[-4:] = "U0@example.org ", [None] * 4
    table = NOISE.assign(client_id=ids, email=emails)
    table.loc[6, list(NOISE)] = table.loc[4, list(NOISE)]
    wanted = [0] * 4 + [1] * 4 + list(range(400))[8:]
    wanted[8:396] = [n // 2 for n in range(8, 396)]
    assert same_partition(ingest(tmp_path, table)[1].groups, wanted)


def test_identifiers_that_cross_do_not_tie_all_rows_together(tmp_path):
    roles = ingest(tmp_path, NOISE.assign(user_id=WHO, gadget_id=RNG.permutation(WHO)))[1]
    assert roles.group == "user_id" and same_partition(roles.groups, WHO)


def test_a_stand_in_for_an_identifier_is_no_group(tmp_path):
    roles = ingest(tmp_path, NOISE.assign(customer_id=np.where(WHO < 60, 0, WHO)))[1]
    assert np.bincount(roles.groups).max() == 4


def test_a_column_that_acts_as_an_identifier_groups_the_rows_and_stays(tmp_path):
    table = visits(100).rename(columns={"patient_id": "ålder"})
    roles = ingest(tmp_path, table.assign(ålder=table["ålder"] * 0.37))[1]
    assert same_partition(roles.groups, table["ålder"]) and not roles.left_out and roles.time is None


def test_dropped_columns_still_protect_and_none_turns_that_off(tmp_path):
    table = visits().assign(seen=days(160).strftime("%d/%m/%Y"))
    base, roles = ingest(tmp_path, table, drop=["patient_id", "seen"])
    assert (roles.group, roles.time, list(base)) == ("patient_id", "seen", ["x", "z", "colour", "class"])
    assert ingest(tmp_path, table, group="none", time="none")[1].codes.shape == (160, 0)
    plain, roles = ingest(tmp_path, table, infer=False)
    assert finds_nothing(roles)
    pd.testing.assert_frame_equal(plain, ingest(tmp_path, table)[0])


def bits(rows, columns, share=0.5):
    return pd.DataFrame((RNG.random((rows, columns)) < share).astype(int)).add_prefix("b")


@pytest.mark.parametrize(
    "rows",
    [
        noise(150)[["x", "z", "colour"]],
        noise(150)[["x", "colour"]].assign(x=RNG.random(150)),
        bits(150, 10),
        bits(150, 40, 0.1),
    ],
    ids=["numbers", "narrow", "bits", "sparse"],
)
def test_copies_stay_together(tmp_path, rows):
    table = rows.assign(outcome=NOISE.outcome).sample(500, replace=True, random_state=0)
    roles = ingest(tmp_path, table.assign(id=range(500)))[1]
    assert same_partition(roles.groups, table.groupby(list(rows)).ngroup()) and roles.group is None


@pytest.mark.parametrize(
    "rows",
    [
        bits(400, 1),
        bits(400, 4),
        bits(400, 9),
        bits(400, 8, 0.07),
        pd.get_dummies(pd.DataFrame(RNG.choice(list("abcd"), (400, 3))), dtype=int),
        pd.DataFrame({"age": RNG.integers(18, 80, 400), "sex": RNG.choice(["f", "m"], 400)}),
    ],
    ids=["one", "few", "more", "sparse", "one-hot", "age"],
)
def test_rows_that_repeat_by_chance_are_not_grouped(tmp_path, rows):
    assert finds_nothing(ingest(tmp_path, rows.assign(outcome=NOISE.outcome))[1])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("when", days(400)),
        ("data", days(400).strftime("%d/%m/%Y")),
        ("ano", np.tile(range(2015, 2020), 80)),
        ("week", np.arange(400) // 8),
        ("dt", days(400).strftime("%Y%m%d").astype(int)),
        ("timestamp", days(400).astype("datetime64[s]").astype(int)),
    ],
)
def test_a_column_that_dates_the_rows_gives_the_time(tmp_path, name, values):
    births = days(400, "1940-01-01", 20_000, seed=1)
    roles = ingest(tmp_path, NOISE.assign(nascimento=births, due=days(400, seed=2), **{name: values}))[1]
    wanted = days(400) if name == "data" else values
    assert roles.time == name and roles.codes.time.tolist() == pd.factorize(wanted, sort=True)[0].tolist()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("DOB", days(400)),
        ("Geburtsdatum", days(400)),
        ("syntymäaika", days(400, "1940-01-01", 20_000)),
        ("year", RNG.integers(1995, 2020, 400)),
        ("time", RNG.integers(1, 300, 400)),
        ("last_seen", pd.Series(days(400)).where(RNG.random(400) < 0.5)),
    ],
)
def test_other_dates_do_not(tmp_path, name, values):
    assert finds_nothing(ingest(tmp_path, NOISE.assign(**{name: values}))[1])


def test_the_files_order_is_time_only_if_no_sorting_explains_it(tmp_path):
    drifting = NOISE.assign(rate=(np.sin(np.arange(400) / 30) + 0.1 * RNG.normal(size=400)).round(3))
    assert ingest(tmp_path, drifting)[1].codes.time.tolist() == list(range(400))
    assert ingest(tmp_path, drifting.assign(outcome=np.where(drifting.rate > 0, "a", "b")))[1].time == "row"
    related = NOISE.assign(w=(NOISE.x + 0.1 * NOISE.z).round(3), v=NOISE.z + 9 * (NOISE.outcome == "no"))
    for keys in ("x", "outcome", "colour", ["colour", "x"], ["outcome", "z"]):
        for ascending in (True, False):
            assert finds_nothing(ingest(tmp_path, related.sort_values(keys, ascending=ascending))[1]), keys
    assert ingest(tmp_path, visits(100))[1].time is None


@pytest.mark.parametrize(
    ("given_yes", "given_no", "leaks"),
    [(1, 0, True), (0.95, 0.02, True), (0.25, 0, True), (1, 0.3, True), (0.7, 0.3, False), (0.02, 0, False)],
)
@pytest.mark.parametrize(
    "values", [NOISE.x + 1, NOISE.colour, pd.Series(days(400))], ids=["number", "word", "date"]
)
def test_a_column_whose_presence_gives_the_label_away_is_left_out(
    tmp_path, values, given_yes, given_no, leaks
):
    filled = np.random.default_rng(1).random(400) < np.where(NOISE.outcome == "yes", given_yes, given_no)
    table = NOISE.assign(late=values.where(filled))
    roles = ingest(tmp_path, table)[1]
    assert (list(roles.left_out), roles.time) == (["late"] * leaks, None)
    assert not ingest(tmp_path, table, keep=["late"])[1].left_out


def test_gaps_do_not_seem_to_leak_because_one_class_is_rare(tmp_path):
    table = NOISE.assign(outcome=np.where(NOISE.index % 40, "no", "yes"))
    gappy = {f"g{n}": NOISE.x.where(RNG.random(400) < 0.2) for n in range(20)}
    assert finds_nothing(ingest(tmp_path, table.assign(**gappy))[1])


def test_ready_made_folds_come_from_a_column(tmp_path):
    table = visits(6, 2).assign(k=[10, 2, -1, None] * 3, part=["train", "Test"] * 6)
    base, roles = ingest(tmp_path, table, fold="K")
    assert roles.codes.to_dict("list") == {"fold": [1, 0, -1, -1] * 3} and "k" not in base
    assert ingest(tmp_path, table, fold="part")[1].codes.fold.tolist() == [-1, 0] * 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"time": "colour"}, "neither dates nor numbers"),
        ({"time": "same"}, "all rows have the same"),
        ({"fold": "same"}, "gives no folds"),
        ({"group": "same"}, "too few groups"),
        ({"group": "outcome"}, "cannot also be"),
        ({"group": "absent"}, "no column"),
    ],
)
def test_a_role_that_a_column_cannot_play_is_refused(tmp_path, options, cause):
    with pytest.raises(ComiteError, match=cause):
        ingest(tmp_path, NOISE.assign(same=1), **options)


def test_the_bundled_bases_raise_no_false_alarm():
    found = {base: ingest_table(spec, ROOT, infer=True)[1] for base, spec in BUNDLED.items()}
    alarms = {
        base: (r.group, r.time, r.left_out) for base, r in found.items() if r.group or r.time or r.left_out
    }
    assert alarms == {"cancer": ("id", None, {})}  # some samples have several rows


@pytest.mark.skipif(
    "COMITE_SHARED_DATA" not in os.environ, reason="COMITE_SHARED_DATA names no folder of tables"
)
@pytest.mark.slow
def test_real_tables():
    shared = Path(os.environ["COMITE_SHARED_DATA"])

    def found(file, target):
        roles = ingest_table(TableSpec(file=str(file), target=target), shared, infer=True)[1]
        return roles.group, roles.time, list(roles.left_out)

    assert found("traps/pbc.csv", "died") == ("patient_id", None, ["patient_id"])
    assert found("traps/titanic.csv", "survived") == (None, None, ["boat", "body"])
    assert found("traps/bank.csv", "y") == (None, "row", [])
    assert found("traps/flights.csv", "late") == (None, "scheduled", [])
    for file in (shared / "arena").glob("*.parquet"):
        assert found(file, "class") == (None, None, []), file.name
