"""A toy tool: `program.py KEYWORD FILE...` prints how often `KEYWORD def` occurs."""

import sys
from pathlib import Path

keyword, *files = sys.argv[1:]
print(sum(Path(file).read_text("utf-8").count(f"{keyword} def ") for file in files))
