"""Whatever stops a run or a save, each output is the earlier one or the whole new one."""
import os
import resource
import shutil
import signal
import stat
import unittest

from harness import TENON, node
from support import FaultCase, content, numbers

TARGETS = ("out.csv", "out.xlsx", "out.sqlite")
RUN = ("run", "p.tenon.json")
SAVE = ("limit", "new.csv", "--rows", "0", "--save", "saved.tenon.json")
WRITES = "write,pwrite64"
CHANGES = WRITES + ",fchmod,linkat,?rename,?renameat,renameat2,?unlink,unlinkat,fsync,fdatasync,ftruncate"
NOBODY = 65534


class Outputs(FaultCase):
    def lay_out(self, *targets):
        """Leaves the outputs of an earlier run, and a pipeline that will change them."""
        self.write("old.csv", numbers(3))
        self.write("new.csv", numbers(90, 7))
        writes = [node(f"out{n}", "write", {"table": "in"}, path=path, **{"table": "t"} if "sqlite" in path else {})
                  for n, path in enumerate(targets)]
        self.pipeline([node("in", "read", path="${from}"), *writes], parameters={"from": "new.csv"})
        self.tenon(*RUN, "--set", "from=old.csv")
        self.targets = [self.folder / target for target in targets]
        self.before, self.earlier = self.files(), self.outputs()

    def outputs(self):
        return [content(path) if path.exists() else None for path in self.targets]

    def faults(self, calls, fault, words=RUN, onwards=""):
        """Yields the status and the messages of a run with that fault at each of those calls in turn."""
        points = self.points(calls, *words)
        self.later = self.outputs()
        self.assertNotEqual(self.later, self.earlier)
        for call, n in points:
            self.restore(self.before)
            self.where = f"{fault} at {call} {n}"
            yield self.traced([f"--trace={call}", f"--inject={call}:{fault}:when={n}{onwards}"], *words)

    def assert_each_whole(self):
        for now, earlier, later in zip(self.outputs(), self.earlier, self.later):
            self.assertTrue(now in (earlier, later), self.where)

    def assert_all_or_nothing(self, status=None):
        self.assertEqual(self.files().keys(), self.before.keys(), self.where)
        wanted = [self.earlier, self.later] if status is None else [self.earlier if status else self.later]
        self.assertTrue(self.outputs() in wanted, self.where)

    def assert_refused(self, child, *words):
        status, said = self.finish(child)
        self.assertEqual(status, 1, said)
        self.assertRegex(said, "(?s)error: .*" + ".*".join(words))
        self.assert_files(self.before)

    def test_a_kill_at_any_point(self):
        self.lay_out(*TARGETS)
        for status, _ in self.faults(CHANGES, "signal=KILL"):
            self.assertEqual(status, -signal.SIGKILL)
            self.assert_each_whole()

    def test_a_kill_leaves_no_half_of_a_new_file(self):
        self.lay_out("out.csv", "out.sqlite")
        for path in self.targets:
            path.unlink()
        self.before, self.earlier = self.files(), self.outputs()
        for _ in self.faults(CHANGES, "signal=KILL"):
            self.assert_each_whole()

    def test_a_database_can_be_written_again_after_a_kill(self):
        self.lay_out("out.sqlite")
        for _ in self.faults("fsync,fdatasync", "signal=KILL"):
            status, said = self.finish(self.start(TENON, "read", "out.sqlite"))
            self.assertTrue(status == 0 or "interrupted" in said, said)
            self.tenon(*RUN)
            self.assert_all_or_nothing(0)

    def test_ctrl_c_at_any_point(self):
        self.lay_out(*TARGETS)
        for _ in self.faults(CHANGES, "signal=INT"):
            self.assert_all_or_nothing()

    def test_a_disk_that_is_full_for_a_moment(self):
        self.lay_out(*TARGETS)
        for status, said in self.faults(WRITES + ",linkat,fsync,fdatasync", "error=ENOSPC"):
            self.assertIn(status, (0, 1), self.where + said)
            self.assert_all_or_nothing(status)

    def test_a_disk_that_stays_full(self):
        self.lay_out(*TARGETS)
        for status, said in self.faults(WRITES, "error=ENOSPC", onwards="+"):
            self.assertIn(status, (0, 1), self.where + said)
            # Where SQLite cannot even roll back, its journal has to stay until the database is next opened.
            self.outputs()
            self.assert_all_or_nothing(status)

    def test_a_cap_on_the_size_of_files(self):
        for target in TARGETS:
            self.lay_out(target)
            self.write("new.csv", numbers(20_000))
            self.before = self.files()
            self.assert_refused(self.start(TENON, *RUN, preexec_fn=lambda: resource.setrlimit(
                resource.RLIMIT_FSIZE, (50_000, 50_000))), "Cannot write", target)

    def test_a_read_only_folder(self):
        as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
        program = shutil.copy(TENON, self.trace.parent)
        self.trace.parent.chmod(0o755)
        for target in TARGETS:
            self.lay_out(target)
            self.targets[0].chmod(0o666)
            self.folder.chmod(0o555)
            self.assert_refused(self.start(program, *RUN, **as_user), "Cannot write", target, "Permission|folder")
            self.folder.chmod(0o777)
            self.targets[0].chmod(0o444)
            self.assert_refused(self.start(program, *RUN, **as_user), "Cannot write", target, "Permission|read.?only")

    def test_a_closed_pipe(self):
        self.lay_out(*TARGETS)
        self.pipeline([node("in", "read", path="new.csv"), node("shown", "write", {"table": "in"}, path="-"),
                       *(node(path[4:], "write", {"table": "in"}, path=path) for path in TARGETS)])
        reading, writing = os.pipe()
        os.close(reading)
        before = self.files()
        status, said = self.finish(self.start(TENON, *RUN, stdout=writing))
        os.close(writing)
        self.assertIn(status, (1, -signal.SIGPIPE), said)
        self.assert_files(before)

    def test_permissions_and_symlinks_are_kept(self):
        (self.folder / "real").mkdir()
        for target in TARGETS:
            (self.folder / target).symlink_to(f"real/{target}")
        self.lay_out(*TARGETS)
        for path in self.targets:
            path.chmod(0o640)
        self.tenon(*RUN)
        for path, earlier in zip(self.targets, self.earlier):
            self.assertTrue(path.is_symlink())
            self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)
            self.assertNotEqual(content(path), earlier)
        self.assertEqual(self.files().keys(), self.before.keys())

    def test_a_second_run_in_the_middle_of_the_first(self):
        # A database is locked instead; see the next test.
        self.lay_out("out.csv", "out.xlsx")
        points = self.points("linkat,renameat2", *RUN) + [("write", 1), ("write", 2)]
        self.later = self.outputs()
        for self.where in points:
            status, said = self.paused(self.where, lambda: self.tenon(*RUN, "--set", "from=old.csv"), *RUN)
            self.assertEqual(status, 0, said)
            self.assert_each_whole()
            self.assertEqual(self.files().keys(), self.before.keys())

    def test_runs_at_once_into_one_database(self):
        self.lay_out("out.sqlite")
        self.tenon(*RUN)
        self.later, self.where = self.outputs(), ""
        children = [self.start(TENON, *RUN, "--set", f"from={name}.csv") for name in ("old", "new") * 2]
        self.assertIn(0, [self.finish(child)[0] for child in children])
        self.assert_all_or_nothing()

    def test_runs_at_once_into_one_new_database(self):
        """Neither may lose a table that the other has reported as written."""
        self.lay_out("out.sqlite")
        self.targets[0].unlink()
        status, said = self.paused(("linkat", 1), lambda: self.tenon(*RUN, "--set", "out0.table=other"), *RUN)
        self.assertEqual(self.prints("read", "out.sqlite", "--table", "other"), numbers(90, 7))
        self.assertEqual(status, 1, said)
        self.assertEqual(self.files().keys(), self.before.keys())

    def test_a_save(self):
        self.lay_out("out.csv")
        self.targets = [self.folder / self.write("saved.tenon.json", self.read("p.tenon.json"))]
        self.before, self.earlier = self.files(), self.outputs()
        for _ in self.faults(CHANGES, "signal=KILL", SAVE):
            self.assert_each_whole()
        self.restore(self.before)
        for _ in self.faults(WRITES + ",linkat,fsync", "error=ENOSPC", SAVE):
            self.assert_all_or_nothing()


unittest.main()
