"""The worked cases and the examples, as jobs to compare."""
import importlib.machinery
import importlib.util
import json
import re
import shutil
import tempfile
from pathlib import Path

from compare import Job, save

ROOT = Path(__file__).resolve().parents[2]
# docs/engines.md says that engines round such a sum in their own way.
KNOWN_TO_DIFFER = "a float sum keeps what addition rounds away"


def load_case_runner():
    loader = importlib.machinery.SourceFileLoader("cases", str(ROOT / "tests" / "cases" / "run"))
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("cases", loader))
    loader.exec_module(module)
    return module


def cases(scratch, files=None):
    runner = load_case_runner()
    for file in files or sorted(ROOT.glob("tests/*/*.cases")):
        text = re.sub(r"(?m)^#.*\n", "", file.read_text())
        for name, case in zip(*[iter(re.split(r"(?m)^== (.*)\n", text)[1:])] * 2):
            if name == KNOWN_TO_DIFFER:
                continue
            head, *parts = re.split(r"(?m)^-- (.*)\n", case)
            sections = [(title.split(), body) for title, body in zip(parts[::2], parts[1::2])]
            folder = Path(tempfile.mkdtemp(dir=scratch))
            nodes = json.loads(runner.lay_out(folder, head, sections).read_text())["nodes"]
            ports = {f"it.{word}" for words, _ in sections if words[0] == "expect"
                     for word in words[1:] if word not in ("escaped", "json", "result")}
            yield save(f"{file.stem}: {name}", folder, nodes, ["it", *sorted(ports)])


def examples(scratch):
    for original in sorted(ROOT.glob("data/examples/*/*.tenon.json")):
        folder = shutil.copytree(original.parent, Path(tempfile.mkdtemp(dir=scratch)) / "example")
        pipeline = json.loads(original.read_text())
        writes = [node for node in pipeline["nodes"] if node["block"] == "write"]
        if not writes:
            last = pipeline["nodes"][-1]["id"]
            writes = [{"id": "result", "block": "write", "inputs": {"table": last}}]
            pipeline["nodes"] += writes
        for node in writes:
            node["settings"] = {"path": "${out}/" + node["id"] + ".csv"}
        pipeline.setdefault("parameters", {})["out"] = ""
        (folder / original.name).write_text(json.dumps(pipeline))
        yield Job(original.parent.name, folder / original.name, False)
