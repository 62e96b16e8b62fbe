"""Writes the manual pages and the shells' completions from what `tenon` says of itself:  generate.py TENON FOLDER"""
import json
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Option:
    flag: str
    value: str  # empty where it takes none
    help: str
    choices: list = field(default_factory=list)


@dataclass
class Command:
    name: str
    usage: str
    summary: str
    options: list
    settings: list = field(default_factory=list)


def ask(*words):
    return subprocess.check_output([Path(sys.argv[1]).resolve(), *words], encoding="utf-8")


def section(text, title):
    """The indented lines below a heading of the help."""
    found = re.search(rf"(?m)^{title}\n((?:  .*\n)+)", text)
    return found[1] if found else ""


def options_in(text):
    options = [Option(*parts) for parts in re.findall(r"(?m)^  (-[\w-]+) ?(\S*) +(.+)$", section(text, "Options"))]
    for option in options:
        listed = re.match(r"(?:[a-z]+, )*[a-z]+ or [a-z]+", option.help)
        option.choices = re.split(", | or ", listed[0]) if listed else []
    return options


def kebab(name):
    return re.sub("[A-Z]", lambda letter: "-" + letter[0].lower(), name)


def setting_options(setting):
    name = kebab(setting["name"])
    help = setting.get("help") or setting["label"]
    if setting["value"] == "true or false":
        return [Option(f"--{name}", "", help), Option(f"--no-{name}", "", f"The opposite of --{name}.")]
    return [Option(f"--{name}", setting["usage"], help, list(setting.get("choices", {})))]


def read_commands(overview):
    for name, operands, summary in re.findall(r"(?m)^  tenon ([a-z-]+)(.*?)(?: +|\n +)([A-Z][a-z].*)$",
                                              section(overview, "Commands")):
        yield Command(name, f"tenon {name}{operands}".strip(), summary + ".", options_in(ask(name, "--help")))


def read_blocks():
    for block in json.loads(ask("blocks", "--format", "json")):
        name = kebab(block["name"])
        yield Command(name, block["usage"], block["summary"], options_in(ask(name, "--help")),
                      [option for setting in block["settings"] for option in setting_options(setting)])


def roff(text):
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace('"', r"\(dq")
    escaped = re.sub("`([^`]*)`", r"\\fB\1\\fR", escaped).replace("\n", " ")
    return r"\&" + re.sub(r"[^\0-\x7f]", lambda letter: rf"\[u{ord(letter[0]):04X}]", escaped)


def entries(options):
    return [f".TP\n{roff(f'`{option.flag}` {option.value}')}\n{roff(option.help)}" for option in options]


def page(name, version, summary, usages, lines):
    return "\n".join([f'.TH {name.upper()} 1 "" "{version}"', ".nh", ".ad l", ".SH NAME", rf"{name} \- {summary}",
                      ".SH SYNOPSIS", "\n.br\n".join(map(roff, usages)), *lines, ""])


def manual(version, overview, commands, blocks):
    options = {option.flag: option for command in commands + blocks for option in command.options}
    lines = [".SH COMMANDS"]
    for command in commands:
        takes = ", ".join(f"`{option.flag}`" for option in command.options)
        lines += [".TP", roff(f"`{command.usage}`"), roff(command.summary + (f" It takes {takes}." if takes else ""))]
    lines += [".SH OPTIONS", *entries(options.values()), ".PP", roff(overview.split("\n\n")[-1]), ".SH EXAMPLES", ".nf"]
    lines += [*(roff(line.strip()) for line in section(overview, "Examples").splitlines()), ".fi", ".SH BLOCKS"]
    lines.append(roff("`tenon blocks BLOCK` gives the defaults too, and an example."))
    for block in blocks:
        lines += [".SS " + roff(block.usage), roff(block.summary), *entries(block.settings)]
    return page("tenon", version, "combine and prepare tables",
                ["`tenon` COMMAND [OPERAND]... [OPTION]...", "`tenon` BLOCK FILE... [--SETTING VALUE]... [OPTION]..."],
                [*lines, ".SH SEE ALSO", roff("`tenon-desktop`(1)")])


def window_manual(version):
    return page("tenon-desktop", version, "edit pipelines of tables on a canvas", ["`tenon-desktop` [FILE]..."], [
        ".SH DESCRIPTION", roff("Opens each pipeline, or starts one from data files. `Ctrl+?` lists the shortcuts."),
        ".SH SEE ALSO", roff("`tenon`(1)")])


def flags(command):
    return [*command.settings, *command.options, Option("--help", "", "Show the help")]


def brief(text):
    return text.split(". ")[0].rstrip(".").replace("\n", " ")


def cases(commands, blocks):
    """The arms of a `case "COMMAND PREVIOUS"` that sets `offered`. With nothing offered, files are completed."""
    def arm(pattern, words):
        return f"    {pattern}) offered={shlex.quote(' '.join(words))} ;;\n"

    text = arm("'blocks blocks'", [block.name for block in blocks])
    for command in commands + blocks:
        text += "".join(arm(f"'{command.name} {option.flag}'", option.choices)
                        for option in flags(command) if option.choices)
        text += arm(f"'{command.name} -'", [option.flag for option in flags(command)])
    return text + arm("' '*", [*(command.name for command in commands + blocks), "--help", "--version"])


def bash(commands, blocks):
    return f"""_tenon() {{
  local command='' previous=$3 offered=''
  ((COMP_CWORD == 1)) || command=${{COMP_WORDS[1]}}
  [[ $2 != -* ]] || previous=-
  case "$command $previous" in
{cases(commands, blocks)}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$2")
}}
complete -o bashdefault -o default -F _tenon tenon
"""


def zsh(commands, blocks):
    return f"""#compdef tenon
local command='' previous=$words[CURRENT-1] offered=''
((CURRENT == 2)) || command=$words[2]
[[ $PREFIX != -* ]] || previous=-
case "$command $previous" in
{cases(commands, blocks)}esac
compadd -- ${{=offered}} || _files
"""


def fish(commands, blocks):
    def line(*words):
        return shlex.join(["complete", "-c", "tenon", *(word.replace("\\", "\\\\") for word in words)]) + "\n"

    text = line("-n", "__fish_seen_subcommand_from blocks", "-xa", " ".join(block.name for block in blocks))
    for command in commands + blocks:
        text += line("-n", "__fish_use_subcommand", "-xa", command.name, "-d", brief(command.summary))
        for option in flags(command):
            value = ["-xa", " ".join(option.choices)] if option.choices else ["-r"] if option.value else []
            text += line("-n", f"__fish_seen_subcommand_from {command.name}", "-l" if option.flag[1] == "-" else "-s",
                         option.flag.lstrip("-"), *value, "-d", brief(option.help))
    return text


def main():
    overview, version = ask("--help"), ask("--version").strip()
    commands, blocks = list(read_commands(overview)), list(read_blocks())
    files = {"tenon.1": manual(version, overview, commands, blocks), "tenon-desktop.1": window_manual(version),
             "tenon": bash(commands, blocks), "_tenon": zsh(commands, blocks), "tenon.fish": fish(commands, blocks)}
    for name, text in files.items():
        (Path(sys.argv[2]) / name).write_text(text, encoding="utf-8")


main()
