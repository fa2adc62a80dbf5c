"""Finds the versions of one shot, and the bursts, among the photos that a scan brought."""
