"""`tenon run` and `tenon check` on pipelines that are valid."""
import json
import subprocess
import unittest

from harness import NAMED, ORDERS, TENON, Case, lookup_nodes, node


def with_output(path="out.csv"):
    return [*lookup_nodes(), node("out", "write", {"table": "named"}, path=path)]


class Run(Case):
    def test_prints_the_last_node_when_nothing_writes(self):
        done = self.tenon("run", self.pipeline(lookup_nodes()))
        self.assertEqual(done.stdout, NAMED)
        self.assertRegex(done.stderr, r"(?m)^note: named: ")

    def test_paths_start_from_the_pipeline(self):
        self.pipeline(with_output()[::-1])
        (self.folder / "elsewhere").mkdir()
        self.assertEqual(self.prints("run", "../p.tenon.json", cwd="elsewhere"), "")
        self.assertEqual(self.read("out.csv"), NAMED)

    def test_print_writes_nothing_and_reads_only_what_it_needs(self):
        file = self.pipeline([*with_output(), node("other", "read", path="missing.csv")])
        before = self.files()
        self.assertEqual(self.prints("run", file, "--print", "named.unmatchedRight"), "customer,name\n30,Cy\n")
        self.assertEqual(self.prints("run", file, "--print=out"), NAMED)
        self.assertEqual(self.files(), before)

    def test_formats(self):
        file = self.pipeline(lookup_nodes())
        self.assertEqual(json.loads(self.prints("run", file, "--format", "json"))[2],
                         {"order": 3, "customer": 99, "amount": 10.0, "name": None})
        self.write("empty.csv", "a,b\n")
        self.assertEqual(json.loads(self.prints("read", "empty.csv", "--format", "json")), [])

    def test_aligned_table(self):
        self.write("t.csv", 'city,n,note\n東京,5,"a\nb"\nZürich,1200,\n')
        self.assertEqual(self.prints("read", "t.csv", "--format", "table"),
                         "city       n  note\n──────  ────  ────\n東京       5  a↵b\nZürich  1200\n")

    def test_long_tables_keep_every_row_in_order(self):
        numbers = [str(n) for n in range(150_000)]
        self.write("t.csv", "n,pad\n" + "".join(f"{n},{'x' * 20}\n" for n in numbers))
        for threads in ("1", "3"):
            lines = self.prints("read", "t.csv", "--format", "table", "--threads", threads).splitlines()
            self.assertEqual([line.split()[0] for line in lines[2:]], numbers)

    def test_standard_input_and_output(self):
        self.assertEqual(self.prints("run", self.pipeline(with_output("-")), "--set", "orders.path=-", stdin=ORDERS),
                         NAMED)
        self.assertEqual(self.prints("run", "-", stdin=self.read("p.tenon.json")), NAMED)

    def test_quiet_keeps_warnings_and_strict_fails_on_them(self):
        file = self.pipeline(with_output())
        self.assertEqual(self.tenon("run", file, "--quiet", "--strict").stderr, "")
        self.write("customers.csv", "customer,name\n10,Ann\n10,Anne\n")
        self.fails(1, ["run", file, "--strict"], "named: ")
        self.assertRegex(self.tenon("run", file, "--quiet").stderr, r"\Awarning: named: [^\n]*\n\Z")

    def test_a_late_failure_prints_nothing_and_keeps_earlier_outputs(self):
        self.write("orders.csv", ORDERS + "4,10,1.0\n" * 400_000 + '5,10,"open\n')
        self.write("out.csv", "earlier\n")
        self.fails(1, ["run", self.pipeline(with_output())], "orders: ")
        self.fails(1, ["run", "p.tenon.json", "--print", "named"], "orders: ")

    def test_a_full_disk_fails(self):
        with open("/dev/full", "w") as full:
            for words in (["read", "orders.csv"], ["schema"]):
                done = subprocess.run([TENON, *words], cwd=self.folder, stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"standard output", done.stderr)

    def test_check(self):
        file = self.pipeline(with_output())
        before = self.files()
        self.assertEqual(self.prints("check", file), "")
        self.assertEqual(self.files(), before)
        self.fails(1, ["check", file, "--set", "named.keyColumn=custmer"], "named: ", "custmer", '"customer"')
        self.fails(1, ["check", file, "--set", "orders.path=missing.csv"], "orders: ", "missing.csv")


class Set(Case):
    def test_a_parameter_takes_the_type_of_its_default(self):
        self.write("in-007.csv", "title\na\n1\n")
        file = self.pipeline([node("it", "read", path="in-${code}.csv", skipRows="${skip}", header="${header}")],
                             parameters={"code": "000", "skip": 0, "header": True})
        self.assertEqual(self.prints("run", file, "--set", "code=007", "--set", "skip=2", "--set", "header=false"),
                         "column_1\n1\n")
        self.fails(2, ["run", file, "--set", "skip=two"], "skip", "number", "two")
        self.fails(2, ["run", file, "--set", "cdoe=1"], '"code"')

    def test_a_setting_is_replaced_whole(self):
        file = self.pipeline([node("it", "read", path="orders.csv", types={"order": "text"})])
        rows = json.loads(self.prints("run", file, "--set", "it.types=customer=text", "--format", "json"))
        self.assertEqual(rows[0], {"order": 1, "customer": "10", "amount": 50.0})

    def test_typed_paths_start_from_the_working_directory(self):
        self.write("here/orders.csv", "a\n1\n")
        self.pipeline([node("a", "read", path="${file}"), node("b", "read", path="${folder}/orders.csv"),
                       node("c", "read", path="${name}.csv")],
                      parameters={"file": "orders.csv", "folder": ".", "name": "x"})
        for id, override, wanted in [("a", "a.path=orders.csv", "a\n1\n"), ("a", "file=orders.csv", "a\n1\n"),
                                     ("b", "folder=.", "a\n1\n"), ("c", "name=orders", ORDERS)]:
            self.assertEqual(self.prints("run", "../p.tenon.json", "--print", id, "--set", override, cwd="here"),
                             wanted)

    def test_it_can_finish_a_pipeline(self):
        file = self.pipeline([node("it", "read")])
        self.assertEqual(self.prints("run", file, "--set", "it.path=orders.csv"), ORDERS)


class Targets(Case):
    def test_check_finds_an_output_that_cannot_be_written(self):
        self.fails(1, ["check", self.pipeline(with_output("missing/out.csv"))], "error: out: ", "folder does not exist")

    def test_another_name_for_standard_output_keeps_what_is_there(self):
        with open(self.folder / self.write("log.csv", "earlier\n"), "ab") as log:
            subprocess.run([TENON, "read", "orders.csv", "-o", "/dev/stdout"], cwd=self.folder, stdout=log, check=True)
        self.assertEqual(self.read("log.csv"), "earlier\n" + ORDERS)


unittest.main()
