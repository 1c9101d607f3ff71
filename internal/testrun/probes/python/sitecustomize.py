"""Tells flow how each test of pytest or unittest ends. It changes nothing that they do or print."""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
RECORDS = os.path.join(os.path.dirname(HERE), "records")
INSIDE = "FLOW_TESTS_RUNNING"


class Records(object):
    """The file of one run. It holds on to what it needs, since tests replace library functions."""

    current = None

    @classmethod
    def begin(cls, runner):
        """Returns None for a run that a test has started."""
        if cls.current or os.environ.get(INSIDE) == RECORDS:
            return None
        try:
            cls.current = cls(runner)
        except (IOError, OSError):
            pass
        return cls.current

    def __init__(self, runner):
        from json import JSONEncoder

        self.encode = JSONEncoder().encode
        self.file = open(os.path.join(RECORDS, "%d-%s.jsonl" % (os.getpid(), os.urandom(4).hex())), "ab", 0)
        os.environ[INSIDE] = RECORDS
        self.write(runner=runner)

    def write(self, **record):
        self.file.write((self.encode(record) + "\n").encode("ascii"))

    def close(self):
        self.file.close()
        os.environ.pop(INSIDE, None)
        Records.current = None


class PytestPlugin(object):
    def __init__(self, hookimpl):
        self.records = None
        self.interrupted = False
        self.root = ""
        self.outcomes = {}
        self.lacking = []  # the tests that ask for a fixture that is not there
        self.any_passed = False
        self.pytest_load_initial_conftests = hookimpl(tryfirst=True)(lambda early_config, args: self.begin(early_config, args))
        self.pytest_sessionfinish = hookimpl(tryfirst=True)(lambda: self.end())

    def begin(self, config, args):
        if {"-h", "--help", "-V", "--version", "--markers"}.isdisjoint(args):
            self.records = Records.begin("pytest")
        if self.records:
            self.root = str(getattr(config, "rootpath", None) or config.rootdir)
            config.add_cleanup(self.records.close)

    def pytest_collectreport(self, report):
        if self.records and report.failed:
            self.records.write(load_error=True)

    def pytest_runtest_logreport(self, report):
        if not self.records:
            return
        so_far = self.outcomes.get(report.nodeid)
        if report.outcome == "rerun":
            self.outcomes.pop(report.nodeid, None)
        elif report.failed and type(report.longrepr).__name__ == "FixtureLookupErrorRepr":
            self.lacking.append(report.nodeid)
        elif report.failed:
            self.outcomes[report.nodeid] = "failed"
        elif report.skipped and not so_far or report.passed and report.when == "call" and so_far != "failed":
            self.outcomes[report.nodeid] = report.outcome
            self.any_passed = self.any_passed or report.passed
        if report.when == "teardown" and report.nodeid in self.outcomes:
            self.write(report.nodeid)

    def write(self, nodeid):
        file, _, rest = nodeid.partition("::")
        path, _, case = rest.partition("[")
        names = path.split("::")
        self.records.write(
            file=self.root + "/" + file, suite=" > ".join(names[:-1]), name=names[-1] or file, case=case[:-1],
            outcome=self.outcomes.pop(nodeid),
        )

    def pytest_keyboard_interrupt(self):
        self.interrupted = True  # pytest.exit comes this way too

    def end(self):
        if not self.records:
            return
        # Beside tests that pass, these fail by name, and so can be known failures. Alone, they say that nothing could run.
        if self.any_passed:
            self.outcomes.update(dict.fromkeys(self.lacking, "failed"))
        elif self.lacking:
            self.records.write(load_error=True)
        for nodeid in list(self.outcomes):
            self.write(nodeid)
        if not self.interrupted:
            self.records.write(end=True)


def watch_pytest(module):
    manager = module.PytestPluginManager
    original = manager.__init__

    def __init__(self, *args, **kwargs):
        original(self, *args, **kwargs)
        self.register(PytestPlugin(module.hookimpl), "flow-probe")

    manager.__init__ = __init__


def listen_to_result(result, records):
    import re

    passed = set()
    times = {}  # that each subtest's name has been seen

    def write(test, outcome, case=""):
        owner = getattr(test, "test_case", test)  # a subtest counts for its test
        kind = type(owner)
        if kind.__name__ == "_FailedTest":  # it stands in for what did not load
            if "Failed to import" in str(getattr(owner, "_exception", "")):
                records.write(load_error=True)
            return
        name = owner.id()
        if outcome == "passed":
            if name in passed:
                return
            passed.add(name)
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        if kind.__module__.split(".")[0] in ("unittest", "doctest"):
            records.write(name=name, case=case, outcome=outcome)
        else:
            suite, _, name = name.rpartition(".")
            records.write(file=file, suite=suite.rpartition(".")[2], name=name, case=case, outcome=outcome)

    def write_subtest(test, subtest=None, error=None):
        """Names a subtest that fails, so that it is not taken for another. Those that pass count as one."""
        case = re.sub(r" at 0x\w+", "", subtest.id()[len(test.id()):].strip()) if subtest else ""
        key = test.id(), case
        times[key] = times.get(key, 0) + 1
        if error:
            write(test, "failed", case if times[key] == 1 else "%s #%d" % (case, times[key]))
        else:
            write(test, "passed")

    def listen(method, note):
        original = getattr(result, method, None)

        def listener(test, *args, **kwargs):
            note(test, *args)
            return original(test, *args, **kwargs)

        if original:
            setattr(result, method, listener)

    listen("addSuccess", lambda test, *_: write(test, "passed"))
    listen("addSubTest", write_subtest)
    for method in ("addFailure", "addError", "addUnexpectedSuccess"):
        listen(method, lambda test, *_: write(test, "failed"))
    for method in ("addSkip", "addExpectedFailure"):
        listen(method, lambda test, *_: write(test, "skipped"))


def watch_unittest(module):
    original = module.TextTestRunner.run

    def run(self, *args, **kwargs):
        records = Records.begin("unittest")
        if not records:
            return original(self, *args, **kwargs)
        make_result = self._makeResult

        def make_heard_result():
            result = make_result()
            listen_to_result(result, records)
            return result

        self._makeResult = make_heard_result
        try:
            result = original(self, *args, **kwargs)
            if not getattr(result, "shouldStop", False):
                records.write(end=True)
            return result
        finally:
            self._makeResult = make_result
            records.close()

    module.TextTestRunner.run = run


class AfterImport(object):
    """Calls a function on a module once that is loaded, so that a program without tests pays for neither runner."""

    def __init__(self, watchers):
        self.watchers = watchers

    def find_spec(self, name, path=None, target=None):
        watch = self.watchers.pop(name, None)
        if not watch:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        spec = PathFinder.find_spec(name, path)
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None
        load = spec.loader.exec_module

        def exec_module(module):
            load(module)
            try:
                watch(module)
            except AttributeError:  # another version, whose output still counts
                pass

        spec.loader.exec_module = exec_module
        return spec


def step_aside():
    """Leaves the search path as it would have been, and loads the sitecustomize that this one hides."""
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    # In PYTHONPATH=$PYTHONPATH:src, an empty variable would have stood for the current folder.
    stands_for_empty = len(entries) > 1 and any(e.endswith("/.") and os.path.abspath(e) == HERE for e in entries)
    sys.path[:] = [os.getcwd() if entry == HERE else entry for entry in sys.path if entry != HERE or stands_for_empty]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


if sys.version_info >= (3, 5):
    sys.meta_path.insert(0, AfterImport({"_pytest.config": watch_pytest, "unittest.runner": watch_unittest}))
step_aside()
