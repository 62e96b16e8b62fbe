"""Numbers that pass through many steps without being spelled in between."""
import random
import unittest
from decimal import Decimal

from harness import Case, node

N_LINKS = 6


class Chains(Case):
    def check(self, rows):
        nodes = [node("step", "read", path=self.write("in.csv", "id,x\n" + "".join(f"{i},{x}\n" for i, x in rows)))]
        for link in range(N_LINKS):
            columns = [{"name": "x", "expression": "x + id"}]
            nodes.append(node(f"add{link}", "formula", {"table": nodes[-1]["id"]}, columns=columns))
            nodes.append(node(f"drop{link}", "filter", {"table": nodes[-1]["id"]}, where=f"id <> {link}"))
        wanted = [f"{i},{x if x == '' else x + N_LINKS * i}" for i, x in rows if not 0 <= i < N_LINKS]
        self.assertEqual(self.prints("run", self.pipeline(nodes)).splitlines(), ["id,x", *wanted])

    def test_decimals_with_blanks(self):
        rng = random.Random(1)
        self.check([(i, "" if i % 7 == 0 else Decimal(rng.randrange(-10**9, 10**9)).scaleb(-2))
                    for i in range(-5, 30000)])

    def test_the_least_integer_is_no_blank(self):
        self.check([(7, -2**63), (-1, -2**63 + N_LINKS), (8, "")])

    def test_decimals_past_64_bits(self):
        self.check([(10**17, Decimal("0.123456789")), (9, Decimal("1.000000000"))])


unittest.main()
