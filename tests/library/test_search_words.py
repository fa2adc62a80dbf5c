"""The search language's everyday words: dates from today, the family's words, and hidden people."""

from datetime import datetime

import pytest

from famgui.domain import query as q
from famgui.domain.errors import QueryError
from famgui.domain.roles import Role, Tie, TieKind, Wording
from famgui.library.search.grammar import parse, with_ids
from famgui.library.search.names import Names

NAMES = Names({1: "Ann", 2: "Søren", 3: "Łucja Nowak", 4: "山田太郎", 5: "김민준"})
ANN = q.Shows(1)
NOW = datetime(2024, 3, 13, 15)  # a Wednesday


def days(start, end):
    return q.Between(datetime(*start), datetime(*end))


@pytest.mark.parametrize(
    ("texts", "query"),
    [
        (
            ["last year", "from last year", "1 year ago", "photos from last year"],
            days((2023, 1, 1), (2024, 1, 1)),
        ),
        (["this month", "this March"], days((2024, 3, 1), (2024, 4, 1))),
        (["last March"], days((2023, 3, 1), (2023, 4, 1))),
        (["last week"], days((2024, 3, 4), (2024, 3, 11))),
        (["yesterday"], days((2024, 3, 12), (2024, 3, 13))),
        (["4 months ago"], days((2023, 11, 1), (2023, 12, 1))),
        (["last summer"], days((2023, 6, 1), (2023, 9, 1))),
        (["last winter"], days((2023, 12, 1), (2024, 3, 1))),
        (["in the last 10 days"], days((2024, 3, 3), (2024, 3, 14))),
        (["1990s", "in the 1990s"], days((1990, 1, 1), (2000, 1, 1))),
        (["before last year"], q.Between(None, datetime(2023, 1, 1))),
        (["no date", "undated", "photos with no date", "without date"], q.Undated()),
        (["photos of Ann", "show me pictures of Ann", "all photos of Ann", "Ann photos"], ANN),
        (["not photos of Ann"], q.Not(ANN)),
        (["videos of Ann", "only videos with Ann"], q.AllOf((q.Videos(), ANN))),
        (["archived"], q.Archived()),
        (["Soren", "søren"], q.Shows(2)),
        (["Lucja", "lucja nowak"], q.Shows(3)),
        (["太郎", "山田太郎"], q.Shows(4)),
        (["민준"], q.Shows(5)),
    ],
)
def test_spellings(texts, query):
    assert [parse(text, NAMES, now=NOW).query for text in texts] == [query] * len(texts)


def test_a_saved_search_holds_an_owner_by_id():
    assert with_ids("Ann’s cousins not Soren", NAMES.of) == "#1’s cousins not #2"


def found(library, text):
    return set(library.search.find(text).ids)


def photos_of(library, *people):
    return set(library.browse.timeline(q.AnyOf(tuple(map(q.Shows, people)))).ids)


def test_an_apostrophe_does_not_count_in_a_title(family):
    first, second, third = family.search.find(f"not #{family.father}").ids[:3]
    family.correct.caption([first], "Dads 60th")
    family.correct.create_album("Dad’s 60th", [second])
    family.correct.caption([third], "Mum's 60th")
    for text in ("Dad's 60th", "dads 60th", '"Dad’s 60th"'):
        assert found(family, text) == {first, second}
    assert found(family, "album:Dad's") == {second}


def test_family_words_follow_the_tree(family):
    me, *others = family.children
    with pytest.raises(QueryError, match="This Is Me"):
        family.search.find("my brothers")
    family.correct.me(me)
    family.correct.name(family.mother, "Ann")
    for child in family.children:
        family.correct.tie(Tie(TieKind.PARENT, family.mother, child))
        family.correct.wording([child], Wording.MASCULINE if child == others[0] else Wording.FEMININE)
    assert found(family, "me") == photos_of(family, me)
    assert found(family, "my brothers") == found(family, "brother") == photos_of(family, others[0])
    assert found(family, "my mother") == photos_of(family, family.mother)
    assert (
        found(family, "Ann's children")
        == found(family, "my mum’s kids")
        == photos_of(family, *family.children)
    )
    assert found(family, "Ann's cousins") == found(family, "stepmother") == set()
    without = found(family, "not my brothers")
    family.correct.hide([others[0]])
    assert (found(family, "my brothers"), found(family, "not my brothers")) == (set(), without)


def test_a_hidden_person_stays_out_of_a_search_without_them(family):
    family.correct.name(family.father, "Bobby")
    family.correct.name(family.father, "Gregor Samsa")
    family.correct.role([family.father], Role.FATHER)
    without = found(family, "not Gregor")
    family.correct.hide([family.father])
    for text in ("not Gregor", "-gregor", 'without "Gregor Samsa"', "none of Gregor", "not Bobby", "not dad"):
        assert found(family, text) == without != found(family, "")
    for text in ("Gregor", "not not Gregor", f"#{family.father}"):
        with pytest.raises(QueryError, match="is hidden"):
            family.search.find(text)
    assert family.search.complete("Greg", 4)[1] == []


def test_a_namesake_of_a_hidden_person_is_found_alone_and_left_out_with_them(family):
    family.correct.name(family.father, "Sam Hill")
    family.correct.name(family.mother, "Sam")
    family.correct.hide([family.father])
    assert found(family, "Sam") == photos_of(family, family.mother)
    assert found(family, "not Sam") == found(family, "") - photos_of(family, family.mother, family.father)


def test_two_people_who_share_a_name_are_offered_apart(family):
    father, son = family.father, family.children[0]
    family.correct.name(father, "John Smith")
    family.correct.name(son, "John Smith", may_share=True)
    family.correct.birth(son, "1980")
    with pytest.raises(QueryError, match=f"John Smith #{son} .*born 1980"):
        family.search.find("John")
    offered = family.search.suggest("John")
    assert {family.search.parse(text) for text in offered} == {q.Shows(father), q.Shows(son)}
    assert sorted(family.search.complete("Joh", 3)[1]) == sorted(offered)


def test_an_empty_result_is_no_error_and_comes_with_searches_that_find_something(family):
    family.correct.name(family.mother, "Annabel")
    understood = family.search.read("Annabel on a zeppelin")
    assert family.browse.timeline(understood.query).ids == []
    assert "content is off" in understood.notes[0]
    assert family.search.suggest("Annabel on a zeppelin") == ["Annabel"]
    assert family.search.suggest("Anabel beach") == ["Annabel beach"]
    with pytest.raises(QueryError, match="zeppelin"):
        family.search.find("not zeppelin")
    with pytest.raises(QueryError, match="index --content"):
        family.search.find("shows:zeppelin")
