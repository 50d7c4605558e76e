"""A file gives the table of its UTF-8 twin, or a message that shows the likely encodings."""

import random
import re
from itertools import product
from string import ascii_lowercase

import pytest

from comite.errors import ComiteError
from comite.models.columns import Columns
from comite.study.predicting import parts
from comite.tables.cells import decode
from comite.tables.reading import Reading
from comite.tables.table import read
from tests.tables.samples import write

WESTERN = "niño Málaga Köln crème très Hélène £5 €10 m³ 25°C 1º città Århus Tromsø Liège Forlì Bogotá"
RUSSIAN = "Москва Казань Самара Пермь Воронеж Ростов Саратов Тюмень Иркутск Ярославль Томск Оренбург"
GREEK = "Αθήνα Πάτρα Λάρισα Ηράκλειο Βόλος Ιωάννινα Καβάλα Καλαμάτα Χανιά Κέρκυρα Σέρρες Ρόδος"
POLISH = "mężczyzna Łódź Wrocław Białystok Częstochowa średnie wyższe Świnoujście Elbląg Przemyśl Słupsk"


def table_of(words):
    return "w,x\n" + "".join(f"{n}.5,{words[n % len(words)]}\n" for n in range(40))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", "µg ≤3"),
        ("cp1252", "São Goiânia"),
        ("cp1252", "NÃO SIM JOSÉ"),
        ("cp1252", "“a” it’s"),
        ("cp1250", POLISH),
        ("cp1251", RUSSIAN),
        ("cp1251", RUSSIAN.upper()),
        ("koi8-r", "Москва Казань"),
        ("cp866", RUSSIAN),
        ("cp1253", GREEK),
        ("cp1253", GREEK.upper()),
        ("gbk", "北京 上海 广州"),
        ("gb18030", "北京 上海 广州 天津 重庆 南京 好🙂"),
        ("cp932", "東京都 大阪府 北海道 はい いいえ"),
    ],
)
def test_enough_text_shows_the_encoding(tmp_path, encoding, words):
    table = read(write(tmp_path, table_of(words.split()).encode(encoding)), Reading())
    assert set(table.frame.x) == set(words.split())
    assert any("option encoding" in note for note in table.notes) == (encoding != "utf-8")


def test_a_few_western_words_and_signs_stay_western():
    draw = random.Random(0)
    for _ in range(40):
        some = draw.sample(WESTERN.split(), draw.randint(1, 5))
        text = "age,w,place\n" + "".join(
            f"{draw.randint(1, 99)},{draw.random():.2f},{draw.choice(some)}\n" for _ in range(40)
        )
        assert decode(text.encode("cp1252"), None, []) == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "男 女"),
        ("cp932", "男 女"),
        ("cp1250", "Łódź"),
        ("cp1250", "mężczyzna kobieta"),
        ("cp1250", POLISH.upper()),
        ("cp1254", "evet hayır"),
        ("cp1254", "yaşlı"),
        ("cp1253", "Αθήνα Πάτρα"),
    ],
)
def test_a_close_call_shows_a_word_in_the_right_encoding(encoding, words):
    text = table_of(words.split())
    with pytest.raises(ComiteError, match="Give the option encoding") as refusal:
        decode(text.encode(encoding), None, [])
    shown = re.findall(r"(\S+) reads '(.+?)'", str(refusal.value))
    right = next(name for name, word in shown if word in words)
    assert decode(text.encode(encoding), right, []) == text


def test_a_script_that_chardet_cannot_place_is_not_taken_for_western():
    with pytest.raises(ComiteError, match="option encoding"):
        decode(table_of(["はい", "いいえ", "わからない"]).encode("cp932"), None, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-32"])
def test_one_accent_far_down(tmp_path, encoding):
    content = ("x,w\n" + "Recife,1.5\n" * 30_000 + "São Paulo,2\n").encode(encoding)
    assert set(read(write(tmp_path, content), Reading()).frame.x) == {"Recife", "São Paulo"}


def test_utf8_stands_whatever_its_cells_say():
    text = 'OTTO,page\nSão,"<meta charset=windows-1251>"\n'
    assert decode(text.encode(), None, []) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["≥65", "−5", "É", "JOSÉ", "Ж", "°", "🙂"])
def test_one_sign_in_unicode(encoding, word):
    text = table_of(["a"]) + f"1,{word}\n"
    assert decode(text.encode(encoding), None, []) == text


@pytest.mark.parametrize(("before", "after"), [(0, 2), (3, 0), (20, 20), (676, 0)])
def test_a_stray_byte_in_utf8_is_refused_by_line(before, after):
    lines = [f"1,{a}ã{b}\n".encode() for a, b in product(ascii_lowercase, repeat=2)][: before + after]
    lines.insert(before, "1,Goiás\n".encode("cp1252"))
    with pytest.raises(ComiteError, match=f"not text in utf-8, at line {before + 2}"):
        decode(b"".join([b"w,x\n", *lines]), None, [])


def test_a_byte_that_windows_1252_lacks_does_not_garble_the_rest():
    text = table_of(["São", "Conceição", "não", "situação", "português", "ótimo\x9d"])
    assert decode(text.encode("latin-1"), None, []) == text


def new_rows(path, categories, given=None):
    columns = Columns({"w": "numeric", "x": "nominal"}, {"x": categories})
    return list(parts.read_parts(path, columns, Reading(), given))


@pytest.mark.parametrize(
    ("encoding", "given", "word"),
    [
        ("cp1251", None, "жен"),
        ("cp1250", None, "Gdańsk"),
        ("cp1250", "utf-16", "Gdańsk"),
        ("cp1254", None, "Muğla"),
        ("koi8-r", "koi8-r", "да"),
        ("gbk", "gbk", "男"),
        ("utf-8", "cp1251", "ж"),
        ("utf-16", "cp1251", "ж"),
    ],
)
def test_one_new_row_is_read_like_its_base(tmp_path, encoding, given, word):
    path = write(tmp_path, f"w,x\n2,{word}\n".encode(encoding))
    assert new_rows(path, [word], given)[0].attributes.x.tolist() == [word]


def test_parts_share_the_encoding_that_the_base_shows(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_BYTES", 100)
    path = write(tmp_path, (table_of(["Brno"]) + "1.5,Plzeň\n").encode("cp1250"))
    found = new_rows(path, ["Brno", "Plzeň"])
    assert len(found) > 1 and found[-1].attributes.x.iloc[-1] == "Plzeň"
