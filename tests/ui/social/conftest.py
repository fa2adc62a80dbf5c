from tests.support.gatherings import first_family, library
from tests.ui.correcting.conftest import user

__all__ = ["first_family", "library", "user"]
