"""Reading and writing GEDCOM, and matching its people with the library's."""

import pytest

from famgui.domain.errors import FamguiError
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.genealogy.face_suggestions import suggest_faces
from famgui.genealogy.gedcom_export import gedcom
from famgui.genealogy.gedcom_import import read_gedcom
from famgui.genealogy.gedcom_records import BadGedcom
from tests.support.families import FORMER, PARENT, SIBLING, couple, ged, person, stated

FAMILY = (
    "0 @I1@ INDI|1 NAME Zoë /Müller/|1 SEX F|1 BIRT|2 DATE 7 MAR 1950|1 DEAT|2 DATE 2020|"
    "0 @I2@ INDI|1 NAME Bob /Smith/|0 @I3@ INDI|1 NAME Kid|0 @F1@ FAM|1 HUSB @I2@|1 WIFE @I1@|1 CHIL @I3@"
)


def ties_in(content):
    people, ties, _broken = read_gedcom(content if isinstance(content, bytes) else content.encode())
    named = ((tie.kind, [people[key].name.split()[0] for key in tie[1:]]) for tie in ties)
    return {" ".join([kind, *(names if kind is PARENT else sorted(names))]) for kind, names in named}


@pytest.mark.parametrize(
    "content",
    [
        ged(FAMILY).encode(),
        ged(FAMILY, "7.0").encode("utf-8-sig"),
        ged(FAMILY, "7.0").replace("\n", " \r\n\r\n").encode(),
        ged(FAMILY).replace("\n", "\r").encode(),
        ged(FAMILY).replace("\n2", "\n\t 2").encode(),
        ged(FAMILY).replace("UTF-8", "UNICODE").encode("utf-16"),
        ged(FAMILY).replace("UTF-8", "ANSI").encode("cp1252"),
        ged(FAMILY).replace("UTF-8", "ANSI").encode("utf-8-sig"),
        ged(FAMILY)
        .replace("UTF-8", "ANSEL")
        .encode()
        .replace("ë".encode(), b"\xe8e")
        .replace("ü".encode(), b"\xe8u"),
        ged(FAMILY + "|1 NOTE <p>Met in|1948 at a dance</p>").encode(),
    ],
    ids=range(10),
)
def test_a_family_reads_the_same_however_it_was_saved(content):
    assert next(iter(read_gedcom(content).people.values()))[:4] == (
        "Zoë Müller",
        "1950-03-07",
        "2020",
        "feminine",
    )
    assert ties_in(content) == {"partner Bob Zoë", "parent Bob Kid", "parent Zoë Kid"}


@pytest.mark.parametrize(
    ("more", "ties"),
    [
        ("2 _FREL Step", {"partner Bob Zoë", "parent Zoë Kid"}),
        ("2 _FREL Adopted|1 DIV Y", {"former-partner Bob Zoë", "parent Bob Kid", "parent Zoë Kid"}),
        ("2 PEDI foster|1 DIV|2 DATE 1980|1 MARR|2 DATE 1985", {"partner Bob Zoë"}),
        (
            "2 PEDI step|0 @I4@ INDI|1 NAME Al|1 FAMC @F1@",
            {"partner Bob Zoë", "parent Bob Al", "parent Zoë Al"},
        ),
    ],
)
def test_stepchildren_divorces_and_one_way_links(more, ties):
    assert ties_in(ged(f"{FAMILY}|{more}")) == ties


@pytest.mark.parametrize(
    ("text", "birth"),
    {
        "3 March 1950": "1950-03-03",
        "March 3, 1950": "1950-03-03",
        "mar 1950": "1950-03",
        "3/4/1950": "1950",
        "ABT 3 MAR 1950": "1950",
        "31 FEB 1950": "1950",
        "EST 1950": None,
        "BET 1950 AND 1960": None,
    }.items(),
)
def test_a_date_keeps_what_is_certain(text, birth):
    [only] = read_gedcom(ged(f"0 @I1@ INDI|1 BIRT|2 DATE {text}").encode()).people.values()
    assert only.birth == birth


@pytest.mark.parametrize("version", ["5.5.1", "7.0"])
@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("oops", "not valid"),
        ("3 DATE 1950", "not valid"),
        ("0 @I1@ INDI", ""),
        ("1 CHIL @I1@", "own ancestor"),
    ],
)
def test_a_bad_file_names_its_line(version, bad, reason):
    text = "\n" + ged(f"{FAMILY}|{bad}", version)
    with pytest.raises(BadGedcom, match=f"Line {len(text.splitlines()) - 1}: .*{reason}"):
        read_gedcom(text.encode())


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "no GEDCOM"), (b"\xff\xd8\xff\xe0", "no GEDCOM"), (ged(FAMILY).encode()[:-20], "cut short"),
     (ged(FAMILY).encode("cp1252"), "character set")],
    ids=range(4),
)  # fmt: skip
def test_other_files_are_refused_with_the_cause(content, reason):
    with pytest.raises(BadGedcom, match=reason):
        read_gedcom(content)


def test_an_export_marks_guesses_and_reads_back():
    people = {
        1: person(1, Role.MOTHER, "Ann / @home", born=1980.4),
        2: person(2, Role.FATHER, "Bob", death_given="2020-05"),
        3: person(3, Role.CHILD, "Zoë", given="2015-03-07", wording=Wording.FEMININE),
        4: person(4, name="Half"),
    }
    ties = couple(1, 2, 3, kind=FORMER) | stated((SIBLING, 3, 4)) | {Tie(PARENT, 2, 3): False}
    text = gedcom(people, ties)
    flat = text.replace("\r\n", "|")
    assert "0 @I1@ INDI|1 NAME Ann - @@home|1 BIRT|2 DATE EST 1980|1 FAMS @F1@" in flat
    assert "0 @F1@ FAM|1 HUSB @I2@|1 WIFE @I1@|1 CHIL @I3@|1 DIV Y|1 NOTE Partly guessed" in flat
    assert [each[:4] for each in read_gedcom(text.encode()).people.values()][:3] == [
        ("Ann - @home", None, None, None),
        ("Bob", None, "2020-05", None),
        ("Zoë", "2015-03-07", None, "feminine"),
    ]
    assert ties_in(text) == {"former-partner Ann Bob", "parent Ann Zoë", "parent Bob Zoë", "sibling Half Zoë"}


def test_ties_tell_apart_relatives_whom_ages_cannot():
    def filed(id_, born, wording, **more):
        return person(id_, name=f"N{id_}", given=str(born), photos=0, wording=wording, **more)

    man, woman = Wording.MASCULINE, Wording.FEMININE
    seen = [(1, 1977, 0.95), (2, 1975, 0.05), (3, 2006, 0.9), (4, 2011, 0.2), (5, 1990, 0.9)]
    people = [person(id_, born=born, male=male) for id_, born, male in seen]
    people += [filed(11, 1974, man), filed(12, 1978, woman), filed(13, 2005, man), filed(14, 2010, woman)]
    people += [filed(21, 1977, man), filed(22, 1975, woman), filed(23, 1990, man, death_given="1991")]
    ties = (
        dict.fromkeys(couple(1, 2, 3, 4), False) | couple(11, 12, 13, 14) | stated((TieKind.PARTNER, 21, 22))
    )
    years = dict.fromkeys(range(1, 6), (2012.0, 2020.0))

    def suggested(*different):
        return {pair[:2] for pair in suggest_faces({p.id: p for p in people}, ties, years, different)}

    assert suggested() == {(1, 11), (2, 12), (3, 13), (4, 14)}
    assert (4, 14) not in suggested((4, 14))


@pytest.mark.parametrize(
    ("link", "parents"),
    [
        ("2 PEDI stepchild", set()),
        ("2 PEDI OTHER|3 PHRASE Stepchild", set()),
        ("2 _FREL Stepchild|2 _MREL Birth", {"Zoë"}),
        ("2 PEDI Foster child|2 _MREL Natural", {"Zoë"}),
        ("2 PEDI OTHER|3 PHRASE Born to a surrogate", {"Bob", "Zoë"}),
    ],
)
def test_a_stepchild_is_no_child_however_a_program_words_it(link, parents):
    ties = ties_in(ged(f"{FAMILY}|{link}"))
    assert {tie.split()[1] for tie in ties if tie.startswith("parent")} == parents


def test_too_many_people_and_too_deep_nesting_are_refused():
    with pytest.raises(FamguiError, match="more than 20000 people"):
        read_gedcom(ged("|".join(f"0 @I{number}@ INDI" for number in range(20_001))).encode())
    deep = "".join(f"{level} _X a\n" for level in range(1, 3000))
    with pytest.raises(FamguiError, match=r"Line 104: .* 99 levels"):
        read_gedcom(f"0 HEAD\n1 GEDC\n2 VERS 7.0\n0 @I1@ INDI\n{deep}0 TRLR".encode())
