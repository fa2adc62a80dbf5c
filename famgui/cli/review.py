"""The command that lists Review's questions, each with the commands that answer it."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from typer import Option

from famgui.cli.common import JsonOption, LibraryOption, opened, print_json, print_table, say
from famgui.domain.agenda import Ask
from famgui.domain.guesses import Question, QuestionKind
from famgui.domain.relatives import Disagreement
from famgui.i18n import _, ngettext, number
from famgui.library.library import Library


def review(
    everything: Annotated[bool, Option("--all", help="Also those that would change little.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the open questions, the most useful first."""
    with opened(library) as it:
        differences = it.relatives.disagreements.open()
        if as_json:
            asked = [vars(question) | _rows(it, question) for question in it.review.questions()]
            print_json([*map(_as_record, differences), *asked])
            return
        agenda, labels = it.review.agenda(), {who.id: who.label for who in it.browse.people()}
        asks = agenda.asks if everything else agenda.pressing
        rows = [_as_line(each) for each in differences]
        rows += [row for ask in asks for row in _lines(it, ask, labels)]
    print_table((_("Question"), _("For yes"), _("Faces at stake")), rows)
    if agenda.rest and not everything:
        rest = ngettext(
            "The rest can wait: {count} question would change little. Add --all to see it.",
            "The rest can wait: {count} questions would each change little. Add --all to see them.",
            len(agenda.rest),
        )
        say(rest.format(count=len(agenda.rest)))


def _as_record(found: Disagreement) -> dict[str, object]:
    """With the keys that every question has."""
    person, other = (*found.people, None, None)[:2]
    blank = vars(Question(QuestionKind.SAME_PERSON, 0)) | {"person": person, "other": other}
    own = {"id": found.id, "face": found.face, "photo": found.photo, "sender": found.sender or None}
    return blank | own | {"kind": "disagreement", "about": found.about, "theirs": found.stated}


def _as_line(found: Disagreement) -> tuple[str, str, object]:
    words = _("{question} You: {ours}. {sender}: {theirs}. Take theirs?").format(
        question=found.question,
        ours=found.ours,
        sender=found.sender or _("Your relative"),
        theirs=found.theirs,
    )
    if found.face:
        words = _("Face {number}: {question}").format(number=found.face, question=words)
    elif found.photo:
        words = _("Photo {number}: {question}").format(number=found.photo, question=words)
    return words, f"famgui settle {found.id} theirs", 1.0 if found.face else ""


def listed(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def _rows(library: Library, question: Question) -> dict[str, list[int]]:
    """Of someone who may be two."""
    return (
        library.review.division(question).shown()._asdict()
        if question.kind is QuestionKind.ONE_PERSON
        else {}
    )


def _lines(library: Library, ask: Ask, labels: dict[int, str]) -> Iterator[tuple[str, str, str]]:
    """A sheet takes a line for each of its people and doubles."""
    question = ask.questions[0]
    if ask.is_sheet or question.kind is QuestionKind.IS_PERSON:
        for double in (each for each in ask.questions if each.other):
            yield *_worded(double, labels), number(double.settles, 1)
        for person, faces in ask.faces.items():
            words = ngettext("Is face {faces} {name}?", "Which of the faces {faces} are {name}?", len(faces))
            yield (
                words.format(faces=listed(faces), name=labels[person]),
                f"famgui assign {listed(faces)} {person}",
                number(sum(each.settles for each in ask.questions if each.face in faces), 1),
            )
    elif question.kind is QuestionKind.ONE_PERSON:
        staying, leaving = map(listed, library.review.division(question).shown())
        words = _("{name} may be two people. Are the faces {leaving} someone other than {staying}?")
        words = words.format(name=labels[question.person], leaving=leaving, staying=staying)
        yield words, f"famgui split {leaving}", number(question.settles, 1)
    else:
        yield *_worded(question, labels), number(question.settles, 1)


def _worded(question: Question, labels: dict[int, str]) -> tuple[str, str]:
    if question.pairs:
        pair = _("{first} and {second}")
        names = ", ".join(
            pair.format(first=labels[one], second=labels[other]) for one, other in question.pairs
        )
        merges = " && ".join(f"famgui merge {one} {other}" for one, other in question.pairs)
        return _("Is each pair one person: {pairs}?").format(pairs=names), merges
    person, other, name = question.person, question.other, labels[question.person]
    if question.role:
        return question.role.question.format(name=name), f"famgui role {person} {question.role}"
    second = labels[other or 0]
    if question.tie:
        words = question.tie.question.format(first=name, second=second)
        return words, f"famgui tie {person} {question.tie} {other}"
    words = _("Are {name} and {second} one person?").format(name=name, second=second)
    return words, f"famgui merge {other} {person}"
