"""Whole logs at once: replaying them, splitting the work, sampling populations and writing reports."""
