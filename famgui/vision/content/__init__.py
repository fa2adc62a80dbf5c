"""What a photo shows: SigLIP (Zhai et al. 2023), which embeds pictures and texts in one space."""
