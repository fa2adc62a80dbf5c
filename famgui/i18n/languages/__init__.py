"""One module a language, named by its code. `en.py` shows every key that the others translate."""
