"""Adapters for agent frameworks. Import the one you use: `pipecat`, `livekit` or `incremental`."""
