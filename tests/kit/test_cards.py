"""Sheets as people keep them read as the clean one, or get a message with the place."""

import random
import re
import zipfile

import openpyxl
import pytest

from sim.kit import Cards, InputError

CLEAN = (
    'name,count,cost,weight,rare,tags\nOld Mill,2,3,0.5,true,"basic,melee"\nFarm,1,1,2,false,basic\nInn,0,5,1.5,true,\n'
)
VALUES = {
    "count": [2, 1, 0],
    "cost": [3, 1, 5],
    "weight": [0.5, 2.0, 1.5],
    "rare": [True, False, True],
    "tags": [("basic", "melee"), ("basic",), ()],
}
ROWS = [
    ["Name", "Qty", "Cost", "Weight", "Rare", "Tags"],
    ["Old Mill", 2, 3.0, 0.5, True, "basic,melee"],
    ["Farm", None, 1, 2, False, "basic"],
    ["Inn", 0, 5, 1.5, "x", None],
]


def values(cards, *names):
    return {name: list(cards._readable(name).values) for name in names or VALUES}


@pytest.fixture
def sheet(folder):
    def read(text, **how):
        (folder / "cards.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Cards(folder / "cards.csv", **how)

    return read


@pytest.fixture
def workbook(folder):
    def write(**tabs):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in tabs.items():
            tab = book.create_sheet(title)
            for row in rows:
                tab.append(row)
        book.save(folder / "cards.xlsx")
        return folder / "cards.xlsx"

    return write


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as book:
        members = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in members.items():
            book.writestr(name, re.sub(old, new, content))


SEMICOLONS = "Name;Copies;Cost;Weight;Rare;Tags\nOld Mill;2;3;0,5;yes;basic,melee\nFarm;;1;2;no;Basic\nInn;0;5;1,5;x;\n"
KEPT = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "excel": "\ufeffsep=;\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "title": "My game, v3\nTitle,Harvest\n\n" + CLEAN.replace("\nFarm", "\n,,,,,\n\nFarm"),
    "headings": CLEAN.replace("\nOld", "\nBuildings,,,,,\nOld").replace("\nInn", "\n# Later\nInn"),
    "spaces": CLEAN.replace(",2,3,", " , 2 , 3.0 ,")
    .replace('"basic,melee"', ' "Melee, BASIC" ')
    .replace("cost", "COST "),
    "repeated": CLEAN.replace("Old Mill,2", "Old Mill,") + 'old mill,1,3,0.5,TRUE,"basic,melee"\n',
    "header again and total": CLEAN.replace("\nInn", "\n" + CLEAN.split()[0] + "\nInn") + "Total,3,,,,\n",
    "other language": CLEAN.replace("name", "nazwa"),
    **{name: CLEAN.replace("count", name) for name in ("qty", "Quantity", "card-count", "@count")},
}


@pytest.mark.parametrize("form", KEPT)
def test_a_sheet_reads_as_the_clean_one(sheet, form):
    cards = sheet(KEPT[form])
    assert list(cards) == ["Old Mill", "Farm", "Inn"]
    assert repr(values(cards)) == repr(VALUES)


def test_a_list_of_dicts_and_a_workbook_read_the_same(workbook):
    assert values(Cards([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]])) == VALUES
    path = workbook(Notes=[["Read me"]], Units=[["My game"], [], *ROWS])
    assert repr(values(Cards(path))) == repr(VALUES)


def test_of_several_tabs_with_cards_one_must_be_chosen(workbook):
    path = workbook(Units=ROWS, Spells=[["Name"], ["Zap"]])
    assert list(Cards(path, sheet="spells")) == ["Zap"]
    with pytest.raises(InputError, match=r"Units, Spells.*sheet="):
        Cards(path)
    with pytest.raises(InputError, match="Did you mean 'Units'"):
        Cards(path, sheet="Unit")


def test_a_formula_gives_its_stored_value(workbook):
    path = workbook(Cards=[["Name", "Cost"], ["=Fire", 2], ["Ice", "=B2*2"]])
    with pytest.raises(InputError, match=r"row 3, column Cost: the formula '=B2\*2' has no stored value"):
        values(Cards(path), "cost")
    rewrite(path, rb"(B2\*2</f>)<v ?(/>|></v>)", rb"\1<v>4</v>")
    assert values(Cards(path), "name", "cost") == {"name": ["=Fire", "Ice"], "cost": [2, 4]}


@pytest.mark.parametrize("cell", ["X", "-", "free", "1+", "1-4", "2 bones", '"3,4"', "1.000", "50%"])
def test_a_number_is_never_guessed(sheet, cell):
    text = f"Name,Cost,Power\n\nMill,1,2\nImp,{cell},0\n"
    assert values(sheet(text), "power") == {"power": [2, 0]}
    with pytest.raises(InputError, match=r"cards.csv, row 4, column Cost: "):
        values(sheet(text), "cost")
    for means in ({cell.strip('"').upper(): 7}, {"COST": {cell.strip('"'): 7}}):
        assert values(sheet(text, means=means), "cost") == {"cost": [1, 7]}


def test_what_cells_mean_leaves_flags_words_and_quantities_alone(sheet):
    text = "name,count,cost,rare,kind\nA,,2 bones,x,free\nB,2,,,bound\nC,2,free,,free\n"
    cards = sheet(text, means={"": 0, "x": 9, "free": 0, "cost": lambda cell: int(cell.split()[0])})
    assert values(cards, "count", "cost", "rare", "kind") == {
        "count": [1, 2, 2],
        "cost": [2, 0, 0],
        "rare": [True, False, False],
        "kind": ["free", "bound", "free"],
    }


@pytest.mark.parametrize(("kind", "read"), [(float, [3.4, 2]), (list, [(3, 4), (2,)]), (str, ["3,4", "2"])])
def test_the_game_settles_a_comma(sheet, kind, read):
    assert values(sheet('name,n\nA,"3,4"\nB,2\n', columns={"n": kind}), "n") == {"n": read}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,qty\nA,1\nB,-1\n", "row 3, column qty: -1 is not allowed"),
        ("name,qty\nA,1.5\n", "row 2, column qty: 1.5 is not allowed; give a whole number"),
        ("name,qty,copies\nA,1,1\n", "both qty and copies"),
        ("name,cost,qty\nA,1,1\n,2,1\n", "row 3, column name: the card has no name"),
        ("name,cost\nA,1,5\n", "row 2, column 3: the row has more cells"),
        ("name,cost,Cost\nA,1,2\n", "columns 2 and 3 are both called cost"),
        ('name,cost\nA,1\n"B,2\nC,3\n', 'row 3: a cell begins with "'),
        ("name,cost,points\nA,1,\nB,,2\nCurse,,\n", "row 4, column name: 'Curse' may be a card or a section's heading"),
        ("Mill,3\nFarm,2\n", "row 1 is no header"),
        ("name,cost\n", "it has no cards"),
        ("", "it is empty"),
    ],
)
def test_a_doubtful_sheet_is_refused(sheet, text, message):
    with pytest.raises(InputError, match=rf"cards\.csv.*{re.escape(message)}"):
        values(sheet(text), "cost")


def test_cards_are_named_in_any_script_and_a_shared_name_is_numbered(sheet):
    cards = sheet("name,cost\n51%,1\n=Fire,2\nМельница,3\nSt. John,4\nImp,5\nimp,6\n")
    names = ("51%", "=fire", "МЕЛЬНИЦА", "st._john", "imp_1", "Imp 2")
    assert [cards._rule(f"{name}.Cost").default for name in names] == [1, 2, 3, 4, 5, 6]
    assert (cards["=FIRE"], cards[2]) == (1, "Мельница")
    with pytest.raises(InputError, match=r"imp_1 \(row 6\), imp_2 \(row 7\)"):
        cards["Imp"]
    with pytest.raises(InputError, match="Did you mean '=Fire'"):
        cards["Fier"]


def test_the_limits(sheet, workbook):
    text = "name,cost\n" + "".join(f"c{n},{n}\n" for n in range(5000))
    assert len(sheet(text)) == 5000
    with pytest.raises(InputError, match="limit of 5,000"):
        sheet(text + "more,1\n")
    path = workbook(Cards=ROWS)
    rewrite(path, b"</sheetData>", b" " * 60 * 2**20 + b"</sheetData>")
    with pytest.raises(InputError, match="unpacks to more than the limit of 50 MB"):
        Cards(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged"):
        Cards(path)


def test_any_text_is_read_or_refused(sheet):
    lot = random.Random(1)
    pieces = [
        "name",
        "qty",
        "Total",
        ",",
        ",",
        ";",
        "\t",
        "\n",
        "\n",
        '"',
        "1",
        "0,5",
        "x",
        "-",
        "A",
        " ",
        "[",
        "]",
        "1e999",
    ]
    read = 0
    for _ in range(1500):
        try:
            cards = sheet(lot.choice(["", "name,a\n", "name;qty;a\n"]) + "".join(lot.choices(pieces, k=12)))
        except InputError:
            continue
        read += 1
        assert all(len(cards._column(name).values) == len(cards) for name in cards._column_names)
    assert read > 100


def test_a_text_between_tabs_may_begin_with_a_quote(sheet):
    cards = sheet('name\ttext\nA\t"Run!" she said.\nB\t"Never\nC\tsay never"\nD\t"a ""b"""\n')
    assert values(cards, "text") == {"text": ['"Run!" she said.', '"Never', 'say never"', 'a "b"']}
