"""Prints how many tests passed and how many failed, from Meson's testlog.json. A skipped test is neither."""
import json
import sys
from pathlib import Path

log = Path(sys.argv[1])
results = [json.loads(line)["result"] for line in log.read_text().splitlines()] if log.exists() else []
passed = results.count("OK") + results.count("EXPECTEDFAIL")
print(passed, len(results) - passed - results.count("SKIP"))
