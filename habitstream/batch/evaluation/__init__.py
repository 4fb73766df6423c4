"""Scores the cleaner on turns whose repairs a user put in brackets."""
