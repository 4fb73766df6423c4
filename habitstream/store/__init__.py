"""Profiles that outlive the process."""

import os

from habitstream.errors import StoreError
from habitstream.store.base import Store


def default_store() -> str:
    """Return the path of the SQLite file in the user's data folder."""
    import platformdirs

    return str(platformdirs.user_data_path("habitstream", appauthor=False) / "profiles.db")


def open_store(place: str | os.PathLike[str]) -> Store:
    """Return the store at a path or URL. Nothing is read or written until it is used."""
    if not isinstance(place, str | os.PathLike) or not os.fspath(place):
        raise StoreError("A store is the path of an SQLite file or a redis:// URL.")
    scheme, is_url, _ = os.fspath(place).partition("://")
    if not is_url:
        from habitstream.store.sqlite import SQLiteStore

        return SQLiteStore(place)
    if scheme not in ("redis", "rediss", "unix"):
        raise StoreError(f"There is no {scheme}:// store. Give the plain path of an SQLite file, or a redis:// URL.")
    try:
        from habitstream.store.redis import RedisStore
    except ModuleNotFoundError:
        raise StoreError("A Redis store needs habitstream's redis extra: pip install redis") from None
    return RedisStore(os.fspath(place))
