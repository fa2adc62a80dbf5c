"""Picking a few photos that stand for many."""
