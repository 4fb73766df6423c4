"""What no cut may touch, whatever the method."""
