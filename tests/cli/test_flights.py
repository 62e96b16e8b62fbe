"""Known counts in the public nycflights13 tables, where they lie beside the project."""
import sys
import unittest

from harness import ROOT, Case

DATA = ROOT.parent / "shared" / "data" / "nycflights13"


class Flights(Case):
    def test_planes(self):
        done = self.tenon("join", DATA / "flights.csv", DATA / "planes.csv", "--on", "tailnum", "--kind", "inner")
        self.assertEqual(done.stdout.count("\n") - 1, 284170)
        self.assertIn("52,606 of 336,776 left rows found no partner", done.stderr)

    def test_airports(self):
        done = self.tenon("join", DATA / "flights.csv", DATA / "airports.csv", "--on", "dest = faa", "--kind", "anti")
        self.assertEqual(done.stdout.count("\n") - 1, 7602)


if not DATA.is_dir():
    sys.exit(77)
unittest.main()
