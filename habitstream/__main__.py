"""`python -m habitstream`."""

from habitstream.cli import main

if __name__ == "__main__":
    main(prog_name="habitstream")
