"""Pets: turning them on, and what Review shows of them. In all else a pet is a person."""
