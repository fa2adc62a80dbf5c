from tests.support.gatherings import first_family, library

__all__ = ["first_family", "library"]
