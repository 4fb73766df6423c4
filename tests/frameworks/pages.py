import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "frameworks.md"


def run_example(marker, **names):
    """Run the page's one example that holds the marker, and return its names."""
    blocks = re.findall(r'```python title="tested elsewhere"\n(.*?)```', PAGE.read_text("utf-8"), re.DOTALL)
    (code,) = [block for block in blocks if marker in block]
    exec(code, names)
    return names
