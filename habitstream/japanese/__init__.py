"""Japanese text: its scripts, pauses and words."""
