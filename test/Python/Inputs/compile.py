"""Compiles from Python, without a device. Runs in an empty folder."""

import ast
import os
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path
from unittest import mock

import spv_dialect as spv
from spv_dialect import _cache, _native

ROOT = Path(os.environ["ROOT"])
DIVIDE = ROOT / "examples/downstream/divide.ll"
SOFTMAX = ROOT / "examples/gpu/softmax.mlir"
ENTRIES = ROOT / "test/Tools/spv-compile/entry.ll"
STORE = "kernel void store(global int *x) { *x = VALUE; }\n"


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="a b;", dir=".")).absolute()
        self.cache = self.folder / "cache"
        os.environ["SPV_CACHE_DIR"] = str(self.cache)

    def refuses(self, pattern):
        return self.assertRaisesRegex(spv.Error, pattern)


class Compiling(Case):
    def test_language_of_nameless_source(self):
        named = spv.compile(STORE, name="a.cl", defines={"VALUE": 1})
        self.assertEqual(spv.compile(STORE, defines={"VALUE": 1}).binary, named.binary)

    def test_as_the_tool_does(self):
        for source, flags, options in [
            (DIVIDE, [], {}),
            (DIVIDE, ["--target-env=vulkan1.1"], {"target": "vulkan1.1"}),
            (DIVIDE, ["-O0", "-g"], {"optimize": False, "debug_info": "auto"}),
            (
                DIVIDE,
                ["--target-env=vulkan", "--buffers=address"],
                {"target": "vulkan", "buffers": "address"},
            ),
            (SOFTMAX, ["--index-bitwidth=32"], {"index_bitwidth": 32}),
            (
                ENTRIES,
                ["--entry=inner", "--entry=outer", "--only-kernels"],
                {"entry": ["inner", "outer"], "only_kernels": True},
            ),
        ]:
            with self.subTest(flags=flags):
                expected = subprocess.check_output(["spv-compile", source, *flags])
                self.assertEqual(spv.compile(source, **options).binary, expected)

    def test_content(self):
        text = SOFTMAX.read_text()
        expected = spv.compile(SOFTMAX, target="vulkan")
        for content in (text, text.encode(), "\ufeff" + text.replace("\n", "\r\n")):
            self.assertEqual(spv.compile(content, target="vulkan"), expected)
        self.assertEqual(expected.reflection["kernels"][0]["name"], "softmax")
        self.assertIsNone(spv.compile(DIVIDE).reflection)

    def test_linking_source(self):
        caller = self.folder / "caller.cl"
        caller.write_text("int get(void);\n#define VALUE get()\n" + STORE)
        callee = "int get(void) { return N; }"
        options = {
            "target": "vulkan",
            "name": "callee.cl",
            "defines": {"N": 0x12345678},
        }
        self.assertIn(
            b"\x78\x56\x34\x12", spv.compile(caller, callee, **options).binary
        )

    def test_errors(self):
        with self.refuses(r"(?s)bad.ll:2:.*error: .*nonsense") as caught:
            spv.compile("\nnonsense", name="bad.ll")
        self.assertEqual(caught.exception.kind, "compile")
        with self.refuses("bad.cl:1:.*VALUE"):
            spv.compile(STORE, name="bad.cl")
        for pattern, options in [
            ("no gpu.module called @.?a reflect", {"module": "a reflect"}),
            ("no option 'optimise'", {"optimise": False}),
            ("takes one of 32, 64", {"index_bitwidth": 16}),
            ("cannot be 'auto reflect'", {"buffers": "auto reflect"}),
            ("metal", {"target": "metal"}),
        ]:
            with self.refuses(pattern):
                spv.compile(SOFTMAX, **options)
        with self.refuses("cannot read 'absent.ll'"):
            spv.compile(Path("absent.ll"))
        with self.refuses("give Path"):
            spv.compile(str(DIVIDE))

    def test_other_threads_run(self):
        kernels = (
            f"define spir_kernel void @k{i}() {{ ret void }}\n" for i in range(500)
        )
        inputs = [(b"many.ll", b"", "".join(kernels).encode())]
        options = _native.Options.make("", "", "", [])
        thread = threading.Thread(target=_native.compile, args=(inputs, options))
        # Now a thread loses the GIL only if it gives it up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(100)
        thread.start()
        self.assertTrue(thread.is_alive())
        thread.join()


class Cache(Case):
    def compile(self, *sources, **options):
        """Returns the binary, and whether it came from the cache."""
        with mock.patch.object(_native, "compile", wraps=_native.compile) as compiler:
            binary = spv.compile(*sources, **options).binary
        return binary, not compiler.called

    def entries(self):
        return list(self.cache.glob("*/*"))

    def test_key(self):
        text = DIVIDE.read_text()
        binary, _ = self.compile(text)
        self.assertEqual(self.compile(text), (binary, True))
        self.assertFalse(self.compile(text + "\n")[1])
        for options in ({"target": "vulkan"}, {"optimize": False}, {"cache": False}):
            self.assertFalse(self.compile(text, **options)[1])
        with mock.patch.object(_cache, "_COMPILER", b"another build"):
            self.assertFalse(self.compile(text)[1])

    def test_damage(self):
        binary, _ = self.compile(DIVIDE)
        [entry] = self.entries()
        sound = entry.read_bytes()
        for damaged in (b"", sound[:-4], sound[:-1] + b"\x7f"):
            entry.write_bytes(damaged)
            self.assertEqual(self.compile(DIVIDE), (binary, False))
            self.assertEqual(entry.read_bytes(), sound)

    def test_no_folder(self):
        self.cache.write_text("a file is in the way")
        for folder in (str(self.cache), ""):
            os.environ["SPV_CACHE_DIR"] = folder
            self.assertEqual([self.compile(DIVIDE)[1] for _ in range(2)], [False] * 2)

    def test_processes(self):
        script = "import sys, spv_dialect as s; s.compile(sys.stdin.read())"
        children = []
        for _ in range(3):
            with DIVIDE.open() as source:
                command = [sys.executable, "-c", script]
                children.append(subprocess.Popen(command, stdin=source))
        self.assertEqual([child.wait() for child in children], [0] * 3)
        self.assertEqual(len(self.entries()), 1)
        self.assertTrue(self.compile(DIVIDE.read_text())[1])

    def test_size_limit(self):
        paths = [self.cache / "00" / f"{name}.spvcache" for name in "abc"]
        for age, path in enumerate(paths):
            _cache.write(path, bytes(3 << 19))
            os.utime(path, (age, age))
            _cache.read(paths[0])
        self.assertEqual([path.exists() for path in paths], [True, False, True])

    def test_warnings_are_kept(self):
        source = "#warning careful\n" + STORE
        for is_cached in (False, True):
            with self.assertWarnsRegex(spv.CompileWarning, "careful"):
                result = self.compile(source, language="cl", defines={"VALUE": 1})
            self.assertEqual(result[1], is_cached)

    def test_headers(self):
        source = self.folder / "store.cl"
        source.write_text('#include "sub/value.h"\n' + STORE)
        includes = [self.folder / "first", self.folder / "second"]

        def write_and_compile(folder, value):
            (folder / "sub").mkdir(parents=True, exist_ok=True)
            (folder / "sub/value.h").write_text(f"#define VALUE {value}")
            # A header that has only just changed keeps its result out of the cache.
            time.sleep(0.05)
            binary, _ = self.compile(source, includes=includes)
            self.assertIn(value.to_bytes(4, "little"), binary)
            self.assertEqual(self.compile(source, includes=includes), (binary, True))

        write_and_compile(includes[1], 0x11223344)
        write_and_compile(includes[1], 0x22334455)
        write_and_compile(includes[0], 0x33445566)
        write_and_compile(self.folder, 0x44556677)

    def test_what_cannot_be_tracked(self):
        self.compile(
            '#define VALUE 1\n#if __has_include("a.h")\n#endif\n' + STORE, name="a.cl"
        )
        self.compile(STORE, name="a.cl", clang_arguments=["-DVALUE=1", "-I."])
        self.assertEqual(self.entries(), [])


class Stubs(unittest.TestCase):
    def compare(self, node, actual):
        declared = {}
        for child in node.body:
            if isinstance(child, ast.ClassDef | ast.FunctionDef):
                declared[child.name] = child
            elif isinstance(child, ast.AnnAssign):
                declared[child.target.id] = child
            elif isinstance(child, ast.Assign):
                declared[child.targets[0].id] = child
        names = getattr(actual, "__members__", None) or vars(actual)
        public = [{n for n in each if n[0] != "_"} for each in (declared, names)]
        self.assertEqual(*public)
        for name, child in declared.items():
            if isinstance(child, ast.ClassDef):
                self.compare(child, getattr(actual, name))

    def test_stub_names_what_is_bound(self):
        stub = Path(spv.__file__).with_name("_native.pyi")
        self.compare(ast.parse(stub.read_text()), _native)


unittest.main()
