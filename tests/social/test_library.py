"""The graph, the tree and the predictions of a whole library, and their commands."""

import json
from datetime import datetime

import networkx as nx
import pytest

from famgui.catalog import people
from famgui.cli.app import run
from famgui.domain.errors import FamguiError
from famgui.domain.query import InEvent
from famgui.domain.roles import Tie, TieKind
from famgui.domain.social import Basis, Predictor
from famgui.library.events.events import regroup
from famgui.library.library import Library
from famgui.library.places import gazetteer
from tests.support.families import ged
from tests.support.pictures import bag, picture_bytes, scene, xmp
from tests.support.scans import index, scan_in_this_process


@pytest.fixture
def famgui(library, capsys):
    def famgui(*arguments, status=0):
        code = run([*map(str, arguments), "--library", str(library.folder)], None)
        printed, famgui.errors = capsys.readouterr()
        assert code == status, famgui.errors
        return json.loads(printed) if "--json" in arguments else printed

    return famgui


def names(likely):
    return [each.person.name for each in likely]


def test_the_graph_loads_in_networkx(famgui, library):
    ids = library.ids
    by_photo = nx.node_link_graph(famgui("graph", "--json"), edges="edges")
    by_event = nx.node_link_graph(famgui("graph", "--json", "--by", "events", "--from", 2019), edges="edges")
    assert by_photo[ids["Mia"]][ids["Tom"]]["weight"] == 18
    assert by_photo.nodes[ids["Gran"]]["role"] == "grandmother"
    assert by_photo.graph["statistics"]["photos"]["edges"] == by_photo.size()
    assert not by_photo.has_edge(ids["Dad"], ids["Gran"])
    assert by_event[ids["Dad"]][ids["Gran"]]["weight"] == 1
    assert "Hiking  2       Pal, Coach" in famgui("graph")


def circles(library):
    graph = library.social.graph()
    return {each.title: {graph.people[who].name for who in each.people} for each in graph.circles}


def test_corrected_circles_hold_through_inference_and_a_restore(famgui, library, tmp_path):
    famgui("name-circle", "Pal", "Ramblers")
    famgui("circle", "Gran", "ramblers")
    famgui("circle", "Dad", "none")
    famgui("circle", "Coach", "School")
    famgui("name-circle", "Coach", "family", status=1)
    expected = {"Family": {"Mum", "Mia", "Tom"}, "Ramblers": {"Gran", "Pal"}, "School": {"Coach"}}
    library.inference.after_scan()
    assert circles(library) == expected
    famgui("backup", tmp_path / "backup")
    for _step in range(4):
        famgui("undo")
    assert set(circles(library)) == {"Family", "Hiking"}
    famgui("restore", tmp_path / "backup")
    assert circles(library) == expected


def test_every_name_finds_matches_and_hides_a_person(famgui, library, tmp_path):
    gran, found = library.ids["Gran"], library.search.find
    famgui("name", "Gran", "Rose Marsh")
    famgui("also-called", "Rose", "Nonna")
    famgui("also-called", "Nonna", "Hill", "--kind", "maiden")
    famgui("note", "Rose Hill", "Kept bees.\nAnd hens.")
    assert famgui("note", gran) == "Kept bees.\nAnd hens.\n"
    assert found("nonna").ids == found("Rose Hill").ids == found("Rose Marsh").ids != []
    assert library.search.complete("Nonn", 4)[1] == ["Rose Marsh"]

    (tree := tmp_path / "tree.ged").write_text(ged("0 @A@ INDI|1 NAME Rose /Hill/|2 NICK Ro"))
    assert "0 new people" in famgui("gedcom", tree)
    assert "Ro" in library.browse.person(gran).names
    exported = library.kin.gedcom()
    assert b"1 NAME Rose Hill\r\n2 TYPE maiden" in exported and b"bees" not in exported

    library.correct.hide([gran])
    titles = dict(enumerate(("NonnasParty", "Tea with Rose Hill", "Zoo")))
    with library.catalog.reading() as db:
        assert list(people.naming_nobody_hidden(db, titles).values()) == ["Zoo"]


def test_merging_keeps_both_names_and_both_notes(library):
    pal, coach = library.ids["Pal"], library.ids["Coach"]
    for person, note in ((pal, "One"), (coach, "Two")):
        library.correct.names_and_note(person, note=note)
    library.correct.merge([pal], coach)
    merged = library.browse.person(coach)
    assert (merged.names, merged.note) == (("Coach", "Pal"), "Two\n\nOne")
    assert library.search.find("Pal").ids == library.search.find("Coach").ids


def test_a_search_for_a_family_word_finds_whoever_is_shown_with_it(library):
    ids, found = library.ids, library.search.find
    library.correct.tie(Tie(TieKind.PARENT, ids["Gran"], ids["Mum"]))
    library.correct.me(ids["Mum"])
    assert (
        library.browse.person(ids["Gran"]).word_text
        == library.social.graph().people[ids["Gran"]].word
        == "Mother"
    )
    assert found("mother").ids == found("mom").ids == found("Gran").ids
    assert found("role:mother").ids == found("me").ids and not found("grandmother").ids


def test_graphml_keeps_awkward_names_and_ties(famgui, library, tmp_path):
    mum, mia = library.ids["Mum"], library.ids["Mia"]
    library.correct.name(mia, 'Zoë <b> & "李"')
    library.correct.tie(Tie(TieKind.PARENT, mum, mia))
    famgui("graph", "--output", tmp_path / "family.graphml")
    graph = nx.read_graphml(tmp_path / "family.graphml", node_type=int)
    assert graph.nodes[mia]["name"] == 'Zoë <b> & "李"'
    assert graph[mum][mia] == {"weight": 6, "tie": "parent", "parent": mum, "confirmed": True}


def test_predict_ranks_the_usual_guests(famgui):
    guests = famgui("predict", "HIKING", "--with", "tom", "--top", 2, "--json")
    assert {guest["name"] for guest in guests} == {"Coach", "Pal"}
    assert all(guest["score"] > 0.5 and guest["came"] == guest["events"] == 6 for guest in guests)
    assert not famgui.errors
    assert "Tom" in famgui("predict", "regatta").splitlines()[1]
    assert "No event has those words" in famgui.errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["predict", "zoo", "--with", "Nobody"], "Nobody has the name"),
        (["predict", "zoo", "--method", "pagerank"], "needs one known guest"),
        (["graph", "--from", 2020, "--to", 2010], "later than"),
        (["graph", "--output", "graph.pdf"], ".graphml or .ged"),
        (["graph", "--output", "no/such/folder/tree.ged"], "Cannot write"),
    ],
)
def test_bad_input_names_its_cause(famgui, arguments, cause):
    famgui(*arguments, status=1)
    assert cause in famgui.errors


def test_events_are_listed_newest_first(famgui, library):
    events = famgui("events", "--json")
    assert [event["start"][:7] for event in events[:3]] == ["2020-12", "2020-08", "2020-04"]
    assert events[1]["people"][-1] == library.ids["Coach"]
    assert "Tom, Pal, Coach" in famgui("events")


def test_every_method_runs_on_a_library(library):
    for method in Predictor:
        assert library.social.predict("hiking", [library.ids["Pal"]], method)


def test_a_new_title_is_a_word_to_predict_from_and_so_is_the_date(library):
    assert not library.social.predict("orienteering")[0].has_words
    library.correct.rename_event(library.social.events()[1].event.id, "Orienteering")
    assert set(names(library.social.predict("orienteering"))[:3]) == {"Tom", "Pal", "Coach"}
    assert "Gran" in names(library.social.predict("xmas"))[:4]


def test_whoever_held_the_camera_was_probably_also_there(library):
    christmas, hike, *_older = (card.event.id for card in library.social.events())
    assert names(library.social.also_there(christmas)) == ["Dad"]
    assert library.social.also_there(hike) == []


def test_an_unknown_face_is_likeliest_someone_at_the_same_event(library):
    ids, hike = library.ids, library.social.events()[1].event.id
    without_coach = library.browse.timeline(InEvent(hike)).ids[0]
    scores = library.social.likely_in(without_coach)
    assert max(scores, key=scores.get) == ids["Coach"]
    assert ids["Tom"] not in scores
    assert all(0 < score <= 1 for score in scores.values())
    assert library.social.likely_in(10_000) == {}


def test_a_hidden_person_is_nowhere(famgui, library):
    social, dad = library.social, library.ids["Dad"]
    library.correct.me(library.ids["Mia"])
    library.correct.tie(Tie(TieKind.PARENT, dad, library.ids["Mia"]))
    assert library.browse.person(dad).word_text == "Father"
    library.correct.hide([dad])
    graph, cards = social.graph(), social.events()
    assert all(dad not in each for each in (graph.people, library.kin.tree().people))
    assert all(dad not in each[:2] for each in (*graph.lines, *(tie[1:] for tie in graph.ties)))
    assert all(dad not in card.people and dad not in social.likely_in(card.cover) for card in cards)
    assert "Dad" not in names(social.predict("christmas") + social.also_there(cards[0].event.id))
    assert b"Dad" not in social.graphml(graph) + library.kin.gedcom()
    assert f"@I{dad}@".encode() not in library.kin.gedcom()
    famgui("predict", "christmas", "--with", "Dad", status=1)


def test_the_graph_command_replaces_no_file(famgui, tmp_path):
    for name in ("mine.graphml", "mine.ged"):
        (tmp_path / name).write_text("years of work")
        famgui("graph", "--output", tmp_path / name, status=1)
        assert "already exists" in famgui.errors
        assert (tmp_path / name).read_text() == "years of work"


def test_the_commands_of_the_tree(famgui, tmp_path):
    records = (
        "0 @1@ INDI|1 NAME Mum|0 @2@ INDI|1 NAME Jo|1 SEX F|0 @3@ INDI|1 NAME Gran Smith|1 BIRT|2 DATE 1950"
    )
    (tmp_path / "in.ged").write_text(ged(records + "|0 @F@ FAM|1 WIFE @3@|1 CHIL @1@|1 CHIL @2@"))
    assert "2 new people" in famgui("gedcom", tmp_path / "in.ged")
    assert [match["name"] for match in famgui("matches", "--json")] == ["Gran Smith"]
    famgui("tie", "Jo", "former-partner", "Coach")
    assert [famgui("kin", "Jo", of).strip() for of in ("Mia", "Coach", "Pal")] == [
        "aunt",
        "former partner",
        "no known relation",
    ]
    famgui("gedcom", tmp_path / "missing.ged", status=1)
    assert "No such file" in famgui.errors


def test_the_commands_of_memories(famgui, tmp_path):
    assert {"on this day", "growing up"} <= {
        m["kind"] for m in famgui("memories", "--on", "2024-04-20", "--json")
    }
    famgui("film", "Mia", tmp_path / "mia.avi", status=1)
    assert ".mp4" in famgui.errors


def test_screenshots_make_no_events(library):
    before = library.social.events()
    with library.catalog.writing() as db:
        db.execute("UPDATE photos SET is_screenshot = 1 WHERE event = ?", (before[0].event.id,))
        regroup(db)
    assert library.social.events() == before[1:]


def test_a_trip_takes_its_title_from_places_that_the_user_typed(library):
    [[berlin], [rome]] = (gazetteer.lookup(name, 1) for name in ("Berlin", "Rome"))
    photos = library.browse.timeline().ids
    with library.catalog.writing() as db:
        db.execute("UPDATE files SET directory = x''")
        db.execute("UPDATE photos SET caption = NULL, latitude = NULL, place = ?", (berlin.id,))
        db.execute(
            "UPDATE photos SET place = ? WHERE event = (SELECT event FROM photos WHERE id = ?)",
            (rome.id, photos[4]),
        )
        regroup(db)
    assert [card.event.title for card in library.social.events()[:3]] == ["", "Rome, August 2020", ""]


def test_someone_who_came_once_does_not_lead_the_usual_guests(library):
    latest = library.browse.timeline(InEvent(library.social.events()[0].event.id)).ids
    library.correct.assign_name([library.browse.faces_in(latest)[0].id], "Visitor")
    library.correct.rename_event(library.social.events()[0].event.id, "Regatta")
    assert names(library.social.predict("regatta")).index("Visitor") >= 4


@pytest.mark.parametrize("moment", [datetime(2012, 12, 31, 23, 59), datetime(2003, 1, 1, 0, 1)])
def test_new_years_night_counts_for_its_own_year(library, moment):
    pair = library.ids["Gran"], library.ids["Coach"]
    photos = library.browse.timeline(library.social.shared(*pair, Basis.PHOTOS)).ids
    library.correct.date(photos, moment)
    years = moment.year, moment.year
    for basis in Basis:
        assert library.social.graph(basis, years).lines == ((*sorted(pair), 1),)
        assert library.browse.timeline(library.social.shared(*pair, basis, years)).ids == photos


def test_an_export_never_replaces_a_photo(library):
    [photo] = library.browse.photos([1]).values()
    before = photo.path.read_bytes()
    with pytest.raises(FamguiError, match="one of your photos"):
        library.social.save(photo.path, b"graph", replace=True)
    assert photo.path.read_bytes() == before


def test_an_empty_library_has_empty_answers(tmp_path):
    with Library(tmp_path / "empty") as library:
        social = library.social
        graph = social.graph()
        assert (social.events(), social.predict("zoo"), social.also_there(1)) == ([], [], [])
        assert (social.arrange(graph, {}), library.kin.tree().people, social.node_link(graph)["nodes"]) == (
            {},
            {},
            [],
        )


def test_people_known_only_from_imported_names_count(tmp_path, monkeypatch, model_dir):
    scan_in_this_process(monkeypatch)
    casts = {"Chess club": ("Ann", "Bo"), "Chess final": ("Ann", "Bo", "Cy"), "Swimming": ("Di",)}
    for number, (title, cast) in enumerate(casts.items(), 1):
        (folder := tmp_path / "Photos" / title).mkdir(parents=True)
        tags = xmp(bag("ext:PersonInImage", *cast))
        picture = scene((300, 200)).rotate(25 * number)
        (folder / "a.jpg").write_bytes(
            picture_bytes(taken=f"2020:0{number}:05 10:00:00", image=picture, xmp=tags)
        )
    with Library(tmp_path / "tagged") as library:
        index(library, tmp_path / "Photos", models=model_dir)
        ann = library.browse.find_person("Ann").id
        assert names(library.social.predict("chess", [ann])) == ["Bo", "Cy", "Di"]
        assert [line.weight for line in library.social.graph().lines] == [2, 1, 1]


def test_the_role_command_takes_family_words_and_asks_through_whom(famgui):
    famgui("role", "Pal", "cousin", "--of", "Mia", status=1)
    assert "--way 2" in famgui.errors
    famgui("role", "Pal", "Cousin", "--of", "Mia", "--way", "2", "--through", "Aunt Jo")
    assert [famgui("kin", who, "Mia").strip() for who in ("Pal", "Aunt Jo")] == ["cousin", "aunt or uncle"]
    famgui("role", "Coach", "mother-in-law", status=1)
    assert "whose" in famgui.errors
