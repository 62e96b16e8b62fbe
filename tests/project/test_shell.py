"""The manual page and the completions cover what `tenon` has:  test_shell.py TENON FOLDER"""
import re
import subprocess
import sys
import unittest
from pathlib import Path

from generate import ROOT

TENON, FOLDER = (Path(sys.argv.pop(1)) for _ in range(2))
COMMANDS = [name for path in (ROOT / "app/cli").glob("command-*.c")
            for name in re.findall(r'(?m)^  \.name = "([a-z-]+)",\n  \.operands', path.read_text("utf-8"))]


def complete(line):
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tenon tenon "${@: -1}" "${@: -2:1}"
                echo "${COMPREPLY[@]}" """
    return subprocess.check_output(["bash", "-c", script, FOLDER / "tenon", *line.split(" ")], text=True).split()


class Shell(unittest.TestCase):
    def test_bash_completes_commands_flags_and_choices(self):
        self.assertIn("run", COMMANDS)
        self.assertLessEqual({*COMMANDS, "asof-join"}, set(complete("tenon ")))
        self.assertEqual(complete("tenon blocks fu"), ["fuzzy-match"])
        self.assertEqual(complete("tenon asof-join a b --tol"), ["--tolerance"])
        self.assertEqual(complete("tenon asof-join a b --no-ex"), ["--no-exact-matches"])
        self.assertEqual(complete("tenon asof-join a b --direction "), ["backward", "forward", "nearest"])
        self.assertEqual(complete("tenon run a --format "), ["csv", "json", "table"])
        self.assertEqual(complete("tenon run "), [])

    def test_every_flag_in_the_help_is_in_each_file(self):
        manual = (FOLDER / "tenon.1").read_text().replace(r"\-", "-")
        fish = (FOLDER / "tenon.fish").read_text("utf-8")
        for name in set(complete("tenon ")) - {"--help", "--version"}:
            help = subprocess.check_output([TENON, name, "--help"], text=True)
            offered = complete(f"tenon {name} --")
            self.assertIn(f"tenon {name}", manual)
            for flag in re.findall(r"(?m)^  (--[a-z][a-z-]*)", help):
                self.assertIn(flag, offered)
                self.assertTrue(flag in manual and f"{name}' -l {flag[2:]} " in fish, f"{name} {flag}")


unittest.main()
