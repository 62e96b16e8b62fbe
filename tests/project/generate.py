"""Writes the files that come from the blocks' declarations:  generate.py TENON"""
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INTRODUCTION = """\
# Blocks

<!-- Made from the blocks' declarations by `./build.sh docs`. Edit those, not this page. -->

`tenon blocks BLOCK` prints the same help. A setting goes by the name below in a [pipeline file](pipelines.md), and in
kebab case on the [command line](command-line.md): `keyColumn` is `--key-column`.
"""


def plain(text):
    """Text that Markdown leaves as it is, apart from `code`."""
    parts = re.split(r"(`[^`]*`)", text)
    return "".join(part if part.startswith("`") else re.sub(r"([\\*_<$])", r"\\\1", part) for part in parts)


def row(*cells):
    return "| " + " | ".join(cell.replace("|", r"\|").replace("\n", " ") for cell in cells) + " |"


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def setting_rows(setting, name):
    item = setting.get("item", setting)
    value = [plain(setting["value"]) + (f", each {plain(item['value'])}" if item is not setting else "")]
    if setting["required"]:
        value.append("required")
    if "default" in setting:
        value.append(f"default `{json.dumps(setting['default'], ensure_ascii=False)}`")
    value += [f"only where `{sibling}` is {code(choices)}" for sibling, choices in setting.get("when", {}).items()]
    meaning = [plain(setting.get("help") or setting.get("label", ""))]
    meaning += [f"`{choice}`: {plain(help)}" for choice, help in item.get("choices", {}).items() if help]
    yield row(f"`{name}`", "; ".join(value), "<br>".join(meaning))
    for field in item.get("fields", []):
        yield from setting_rows(field, f"{name}{'' if item is setting else '[]'}.{field['name']}")


def example_lines(block):
    example = block["example"]
    ports = [port["name"] for port in block["inputs"]] or ["file"]
    tables = [(ports[min(i, len(ports) - 1)], csv) for i, csv in enumerate(example["inputs"])]
    columns = [[title, "-" * len(title), *csv.splitlines()] for title, csv in [*tables, ("result", example["result"])]]
    yield f"With `{json.dumps(example['settings'], ensure_ascii=False)}`:\n\n```text"
    for index in range(max(map(len, columns))):
        yield "".join((lines[index] if index < len(lines) else "").ljust(max(map(len, lines)) + 4)
                      for lines in columns).rstrip()
    yield "```"


def block_lines(block):
    yield f"\n### {block['title']}\n\n{plain(block['summary'])}\n"
    if "help" in block:
        yield plain(block["help"]) + "\n"
    yield f"- Block: `{block['name']}`, or `{block['usage']}`"
    for side in ("inputs", "outputs"):
        if block[side]:
            many = " (two or more)" if block[side][-1]["many"] else ""
            yield f"- {side.title()}: {code(port['name'] for port in block[side])}{many}"
    if block["aliases"]:
        yield f"- Also found as: {plain(', '.join(block['aliases']))}"
    if block["settings"]:
        yield "\n| Setting | Value | Meaning |\n|---|---|---|"
        for setting in block["settings"]:
            yield from setting_rows(setting, setting["name"])
    yield ""
    yield from example_lines(block)


def reference(blocks):
    lines = [INTRODUCTION, "| Block | Title | What it does |\n|---|---|---|"]
    for block in blocks:
        anchor = re.sub(r"[^\w -]", "", block["title"].lower()).replace(" ", "-")
        lines.append(row(f"`{block['name']}`", f"[{block['title']}](#{anchor})", plain(block["summary"])))
    for before, block in zip([{}, *blocks], blocks):
        if block["category"] != before.get("category"):
            lines.append(f"\n## {block['category']}")
        lines += block_lines(block)
    return "\n".join(lines) + "\n"


def generate(tenon):
    """The text of each file, by its path."""
    def output(*words):
        return subprocess.check_output([tenon, *words], encoding="utf-8")

    return {
        ROOT / "data/schema/pipeline.schema.json": output("schema"),
        ROOT / "docs/blocks.md": reference(json.loads(output("blocks", "--format", "json"))),
    }


if __name__ == "__main__":
    for path, text in generate(sys.argv[1]).items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
