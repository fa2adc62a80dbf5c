"""Pixels to faces: models, detection, alignment, embedding, age, gender, clothing."""
