"""A library's family tree: its words, adding to it, and importing GEDCOM."""

from zipfile import ZipFile

import pytest

from famgui.domain.errors import FamguiError, Refused
from famgui.domain.roles import Tie, Wording
from famgui.domain.tree import NEWCOMER
from famgui.library.library import Library
from tests.support.families import FORMER, PARENT, PARTNER, as_ged, clan, ged

SMITHS = (
    "0 @1@ INDI|1 NAME David /Smith/|1 SEX M|1 BIRT|2 DATE 1975|"
    "0 @2@ INDI|1 NAME Mary /Smith/|1 SEX F|1 BIRT|2 DATE 1977|"
    "0 @3@ INDI|1 NAME Mia|1 SEX F|1 BIRT|2 DATE 2 JAN 2005|"
    "0 @4@ INDI|1 NAME Thomas /Smith/|1 SEX M|1 BIRT|2 DATE 2008|"
    "0 @5@ INDI|1 NAME Tom|1 BIRT|2 DATE 1890|"
    "0 @F@ FAM|1 HUSB @1@|1 WIFE @2@|1 CHIL @3@|1 CHIL @4@"
)


@pytest.fixture
def import_text(tmp_path):
    def run(library, text):
        (tmp_path / "tree.ged").write_text(text, "utf-8")
        return library.correct.import_gedcom(tmp_path / "tree.ged")

    return run


def state(library):
    return library.browse.people(hidden=True), library.browse.ties()


def test_words_follow_the_household_and_then_the_user(library):
    ids = library.ids
    library.correct.household(ids["Mum"])
    library.correct.wording([ids["Mia"]], Wording.FEMININE)
    library.correct.relate([Tie(PARENT, ids["Gran"], ids["Mum"])])
    aunt = library.correct.relate([Tie(PARENT, ids["Gran"], NEWCOMER)], "Jo").person
    cousin = library.correct.relate([Tie(PARENT, aunt, NEWCOMER)], "Kim").person
    assert library.browse.person(cousin).word_text == "Cousin"
    library.correct.relate([Tie(PARENT, ids[parent], ids["Tom"]) for parent in ("Mum", "Dad")])
    library.correct.me(ids["Tom"])
    labels = {person.id: person.word_text for person in library.browse.people()}
    assert [labels[id_] for id_ in (ids["Tom"], ids["Gran"], cousin)] == ["Me", "Grandmother", "Cousin"]
    assert library.kin.relation(ids["Gran"], ids["Dad"]) == "mother-in-law"
    assert library.kin.relation(ids["Mia"], ids["Tom"]) == "sister"
    assert [(each.person.name, each.word) for each in library.kin.relatives(aunt)] == [
        ("Gran", "mother"), ("Mum", "sister"), ("Kim", "child")
    ]  # fmt: skip


def test_a_new_child_of_both_parents_is_one_step_and_a_refused_one_adds_nobody(library):
    ids, before = library.ids, state(library)
    outcome = library.correct.relate([Tie(PARENT, ids[name], NEWCOMER) for name in ("Mum", "Dad")], "Baby")
    assert outcome.label == "Make Mum and Dad the parents of Baby"
    library.history.undo()
    with pytest.raises(Refused, match="own ancestor"):
        library.correct.relate([Tie(PARENT, ids["Mum"], NEWCOMER), Tie(PARENT, NEWCOMER, ids["Mum"])], "Loop")
    assert state(library) == before


def test_an_import_is_one_step_that_knows_people_by_name_and_birth(library, import_text):
    before = state(library)
    assert import_text(library, ged(SMITHS)).label == "Import 4 new people from tree.ged"
    assert library.browse.person(library.ids["Mia"]).birth_given == "2005-01-02"
    assert library.browse.person(library.ids["Tom"]).birth_given is None
    library.history.undo()
    assert state(library) == before


def test_suggested_faces_are_accepted_and_a_second_import_adds_nobody(library, import_text):
    import_text(library, ged(SMITHS))
    found = library.kin.suggestions()
    assert {(each.photographed.name, each.relative.name) for each in found} == {
        ("Dad", "David Smith"), ("Mum", "Mary Smith"), ("Tom", "Thomas Smith")
    }  # fmt: skip
    for photographed, relative, _chance in found:
        library.correct.merge([relative.id], photographed.id)
    before = state(library)
    import_text(library, ged(SMITHS))
    assert state(library) == before


def test_an_import_overrules_no_correction(library, import_text):
    ids = library.ids
    library.correct.birth(ids["Mia"], "2005-06")
    library.correct.tie(Tie(PARENT, ids["Dad"], ids["Mia"]), holds=False)
    library.correct.tie(Tie(FORMER, ids["Mum"], ids["Dad"]))
    text = ged(SMITHS.replace("David /Smith/", "Dad").replace("Mary /Smith/", "Mum") + "|1 CHIL @9@")
    contradicted, broken = import_text(library, text).doubts
    assert "2 links" in contradicted
    assert f"line {len(text.splitlines()) - 1}" in broken
    assert library.browse.person(ids["Mia"]).birth_given == "2005-06"
    gone = Tie(PARENT, ids["Dad"], ids["Mia"]), Tie.between(PARTNER, ids["Mum"], ids["Dad"])
    assert library.browse.ties().keys().isdisjoint(gone)


def test_a_tree_is_found_inside_a_zip(library, tmp_path):
    with ZipFile(path := tmp_path / "download.zip", "w") as archive:
        archive.writestr("Smith Family Tree.ged", ged(SMITHS))
    assert library.correct.import_gedcom(path).label == "Import 4 new people from download.zip"
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(FamguiError, match="cannot be unpacked"):
        library.correct.import_gedcom(path)


def test_a_bad_file_changes_nothing(library, import_text):
    before = state(library), library.history.labels()
    with pytest.raises(FamguiError, match=r"tree\.ged\. Line 5: “nonsense”"):
        import_text(library, ged("nonsense|" + SMITHS))
    assert (state(library), library.history.labels()) == before


def test_namesakes_without_dates_are_not_doubled_by_a_second_import(tmp_path, import_text):
    people, ties = clan(120)
    text = as_ged(people, ties, names=15)
    with Library(tmp_path / "new") as library:
        import_text(library, text)
        once = state(library)
        import_text(library, text)
        assert len(once[0]) == len(people)
        assert state(library) == once
