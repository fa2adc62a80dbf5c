"""A short, seeded run of the fuzzing benchmark."""

import pytest

from tests.support.fuzzing import fuzz, targets


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@pytest.mark.parametrize("parser", ["xmp", "takeout", "picasa", "names", "jpeg", "heif", "files", "query"])
def test_mutated_input_is_read_or_refused(parser):
    function, allowed, seeds, _suffixes = targets()[parser]
    assert fuzz(function, allowed, seeds, lambda runs: runs < 150) == (150, {})
