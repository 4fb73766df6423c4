"""The errors that habitstream raises on purpose."""


class HabitStreamError(Exception):
    """The base of them all. The message names the cause and is fit to show to a person."""


class InputError(HabitStreamError, ValueError):
    """An argument, message or log is unusable or past a limit. The call changed nothing."""


class ModelError(HabitStreamError):
    """A model or population file is missing, damaged, of another kind or too new."""


class StoreError(HabitStreamError):
    """The profile store cannot be opened, read or written."""
