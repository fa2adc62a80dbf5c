"""The one wording of ages."""

import pytest

from famgui.domain.ages import age_text
from famgui.domain.dates import middle_year, parse_date
from famgui.domain.people import Person


@pytest.mark.parametrize(
    ("born", "taken", "age"),
    [
        ("2019-05-17", "2022-05-16", "age 2"),
        ("2019-05-17", "2022-05-17", "age 3"),
        ("2019-05-17", "2019-12-20", "7 months"),
        ("2019-05-17", "2019-05-17 09:00", "newborn"),
        ("2019-05-17", "2019-05-16", ""),
        ("2019-05-17", "about 2020", "about 1"),
        ("2019-05", "2023-03-01", "age 3"),
        ("2019", "2023-03-01", "about 3"),
        ("2019", "2019-03-01", "a baby"),
        ("2019", None, ""),
    ],
)
def test_an_age_is_no_more_exact_than_its_two_dates(born, taken, age):
    person = Person(1, "Ann", None, False, 0, "", middle_year(born), born, None, 1)
    assert age_text(person, taken and parse_date(taken)) == age
