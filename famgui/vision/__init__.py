"""Pixels to faces: models, detection, alignment, descriptor, age, gender, clothing."""
