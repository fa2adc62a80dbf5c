"""Video files: opening, frames, metadata and copies."""
