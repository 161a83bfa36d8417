"""Launches from Python, on the API that the variable API names."""

import array
import contextlib
import ctypes
import io
import os
import threading
import unittest
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import spv_dialect as spv
from numpy.testing import assert_array_equal as same

API = os.environ["API"]
device = spv.Device(API, validate=True)
program = device.compile(Path(__file__).with_name("kernels.cl"))
add = program["add"]

MEMREFS = """
!view = memref<?x?xi32, strided<[?, ?], offset: ?>>
gpu.module @kernels {
  gpu.func @copy(%from: !view, %to: !view) kernel {
    %i = gpu.block_id x
    %j = gpu.block_id y
    %item = memref.load %from[%i, %j] : !view
    memref.store %item, %to[%i, %j] : !view
    gpu.return
  }
  gpu.func @narrow(%a: bf16, %flag: i1, %out: memref<1xbf16>) kernel {
    %c0 = arith.constant 0 : index
    scf.if %flag {
      memref.store %a, %out[%c0] : memref<1xbf16>
    }
    gpu.return
  }
}
"""
# Any device takes this target, and its bfloat is plain bits.
memrefs = device.compile(MEMREFS, target=API)

GLOBALS = """
target triple = "spirv64"
@table = addrspace(1) global [3 x float] [float 1.0, float 2.0, float 3.0]
@count = addrspace(1) global i32 0
declare spir_func float @_Z20__spirv_SpecConstantif(i32, float)
define spir_kernel void @scale() {
  %factor = call spir_func float @_Z20__spirv_SpecConstantif(i32 7, float 2.0)
  %old = load float, ptr addrspace(1) @table
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) @table
  store i32 5, ptr addrspace(1) @count
  ret void
}
"""


def ints(*shape):
    return np.arange(np.prod(shape), dtype="int32").reshape(shape)


class OnlyDLPack:
    def __init__(self, data):
        self.__dlpack__, self.__dlpack_device__ = (
            data.__dlpack__,
            data.__dlpack_device__,
        )


class Case(unittest.TestCase):
    def refuses(self, pattern):
        return self.assertRaisesRegex(spv.Error, pattern)


class Devices(Case):
    def test_choice(self):
        self.assertIs(spv.Device(API, device.name.upper(), validate=True), device)
        self.assertIn(spv.Device(API, device.number), spv.devices())
        self.assertTrue(device.target.startswith(API))
        with self.refuses("no such device"):
            spv.Device(API, "no such device")
        with self.refuses("'vulkan' or 'opencl', not 'cuda'"):
            spv.Device("cuda")

    def test_load(self):
        self.assertIn("add", device.load(program.module.binary))
        with self.refuses("SPIR-V"):
            device.load(b"text, and no binary.")
        with self.refuses("not str"):
            device.load("kernel.spv")
        with self.refuses("absent.*add"):
            program["absent"]

    def test_failed_allocation(self):
        with self.assertRaises(spv.Error):
            device.empty(1 << 50)
        with self.refuses("no array can have the shape"):
            device.empty((2, -1))

    def test_threads(self):
        def work(number):
            x, y = device.array(ints(4) + number), device.zeros(4, "int32")
            for _ in range(20):
                add(x, y, groups=4)
            same(y.numpy(), 20 * (ints(4) + number))

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(8)))

    def test_fork(self):
        with warnings.catch_warnings(action="ignore"):
            child = os.fork()
        if not child:
            try:
                device.wait()
            except spv.Error as error:
                os._exit("spawn" not in str(error))
            os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_nothing_waits_for_the_collector(self):
        loaded, data = device.load(program.module), device.zeros(1, "int32")
        loaded["add"](data, data)
        references = [weakref.ref(each) for each in (loaded, loaded["add"], data)]
        del loaded, data
        self.assertEqual([each() for each in references], [None] * 3)


class Arrays(Case):
    def test_views_match_numpy(self):
        s = np.s_
        keys = [1, -1, s[1:], s[::-1], s[:, 1], s[..., ::2], s[2, 3, 4], s[5:], ()]
        keys += [s[None, 1, :, None], s[::-2, 1:3, ::-3], s[:, 9:0:-1], s[-9::-1]]
        for key in keys:
            with self.subTest(key=key):
                host, data = ints(3, 4, 5), device.array(ints(3, 4, 5))
                self.assertEqual(data[key].shape, host[key].shape)
                same(data[key].numpy(), host[key])
                same(data[key].T.copy(), host[key].T)
                for value in (-7, -host[key]):
                    host[key] = data[key] = value
                    same(data.numpy(), host)

    def test_shapes_and_types(self):
        data = device.array(ints(2, 6))
        same(data.reshape(-1, 4).transpose(1, 0), ints(3, 4).T)
        same(data[1].view("uint8"), ints(2, 6)[1].view("uint8"))
        self.assertEqual((len(data), data.nbytes, data.strides), (2, 48, (24, 4)))
        same(device.array(ints(3).astype(">i4")), ints(3))
        same(device.zeros((), "float16"), 0)
        same(device.zeros((0, 3)), np.zeros((0, 3)))
        same(device.zeros(3, "i1,f8").numpy(), np.zeros(3, "i1,f8"))
        for key in (2, (0, 0, 0), [0], True, 1.0):
            self.assertRaises(IndexError, data.__getitem__, key)
        with self.refuses("contiguous"):
            data.T.reshape(12)
        with self.refuses(r"\(5,\) does not fill \(2, 6\)"):
            data[...] = ints(5)
        with self.refuses("type object"):
            device.array([None])

    def test_overlapping_copy(self):
        data = device.array(ints(5))
        data[1:] = data[:-1]
        same(data, [0, 0, 1, 2, 3])

    def test_views_as_arguments(self):
        data = device.array(ints(8))
        add(data[1:3], data[5:], groups=2)
        same(data, [0, 1, 2, 3, 4, 6, 8, 7])
        source, target = device.array(ints(4, 6)), device.zeros((3, 8), "int32")
        memrefs["copy"](source[1:, ::2], target.T[2:5], groups=(3, 3))
        expected = np.zeros((3, 8))
        expected.T[2:5] = ints(4, 6)[1:, ::2]
        same(target, expected)


class HostArrays(Case):
    def test_copied_back(self):
        numpy, plain, c = (
            ints(3),
            array.array("i", [0, 1, 2]),
            (ctypes.c_int * 3)(0, 1, 2),
        )
        wrapped = ints(6)
        for target in (numpy, plain, c, OnlyDLPack(wrapped[::2])):
            add(ints(3), target, groups=3)
        for target in (numpy, plain, c):
            same(target, [0, 2, 4])
        same(wrapped, [0, 1, 3, 3, 6, 5])

    def test_strides(self):
        y = np.zeros(6, "int32")
        add(ints(3)[::-1], y[::2], groups=3)
        add(np.broadcast_to(np.int32(10), 6), y, groups=6)
        same(y, [12, 10, 11, 10, 10, 10])
        target = np.zeros((3, 2), "int32")
        memrefs["copy"](ints(2, 3), target.T, groups=(2, 3))
        same(target, ints(2, 3).T)

    def test_overlap(self):
        data = ints(4)
        add(data, data, groups=4)
        same(data, [0, 2, 4, 6])
        data = ints(64)
        add(data[32:], data[:33], groups=2)
        same(data[:3], [32, 34, 2])

    def test_read_only_and_odd_layouts(self):
        frozen, swapped = ints(2), ints(2).astype(">i4")
        frozen.flags.writeable = False
        field = np.array([(9, 0), (9, 1)], "i1,i4")["f1"]
        for source in (frozen, frozen.tobytes(), swapped, field):
            y = ints(2)
            add(source, y, groups=2)
            same(y, [0, 2])
            with self.refuses("argument.* may write this array"):
                add(y, source, groups=2)

    def test_refused(self):
        with self.refuses("argument.*not list"):
            add([1], ints(1))
        with self.refuses("argument.*f64"):
            memrefs["copy"](np.ones((1, 1)), ints(1, 1))
        with self.refuses("2 arguments"):
            add(ints(1), ints(1), ints(1))


class Values(Case):
    PAIR = spv.struct(np.int8(-3), np.int64(1 << 40))
    GOOD = (-5, 2**32 - 1, -(2**40), 0.5, 0.1, (1, 2, 3), PAIR, None, spv.local(8))
    RESULT = (-5, 2**32 - 1, -(2**40), 0.5, 0.1, 1, 3, -3, 2**40, 1)

    def launch(self, changes):
        out = np.zeros(10)
        arguments = [changes.get(index, good) for index, good in enumerate(self.GOOD)]
        program["values"](out, *arguments)
        return out

    def test_converted(self):
        same(self.launch({}), self.RESULT)
        record = np.array((-3, 1 << 40), np.dtype("i1,i8", align=True))
        changes = {0: np.int64(-5), 1: np.array(2**32 - 1), 3: np.float16(0.5)}
        changes |= {4: np.float64(0.1), 5: np.array([1, 2, 3]), 6: record[()]}
        same(self.launch(changes), self.RESULT)
        changed = self.launch({0: np.True_, 3: 2, 6: record.tobytes(), 7: ints(1)})
        same(changed[[0, 3, 8, 9]], [1, 2, 2**40, 0])

    def test_refused(self):
        wrong = [(0, 256), (0, 1.0), (0, np.float32(1)), (0, "1"), (2, 1 << 64)]
        wrong += [(3, 1e300), (3, None), (3, 1j), (5, (1, 2)), (5, (1, 2, 0.5))]
        wrong += [(5, (1, 2, 1 << 32)), (6, (1, 2)), (6, b"short"), (7, 0.0), (8, 8)]
        for index, value in wrong:
            with self.subTest(value=value), self.refuses(rf"argument {index + 2}\b"):
                self.launch({index: value})
        with self.refuses("field 1 of the struct: Python's int has no size"):
            spv.struct(None, 1)

    def test_bits_stand_in(self):
        for value in (1.5, np.float32(1.5), np.uint16(0x3FC0)):
            out = np.zeros(1, "uint16")
            memrefs["narrow"](value, np.True_, out)
            memrefs["narrow"](2, False, out)
            same(out, [0x3FC0])

    def test_grid(self):
        out = ints(4)
        program["grid"](
            out, groups=[1, np.int64(3)], group_size=(1, 2), global_offset=5
        )
        same(out, [2, 3, 2, 5])
        for groups in (-1, 1.0, (), (1, 1, 1, 1), "1", None, np.ones(2)):
            with self.refuses("groups takes one to three integers"):
                program["grid"](out, groups=groups)
        with self.refuses("group_size takes"):
            program["grid"](out, group_size=0)

    def test_array_in_struct(self):
        if not device.has_addresses:
            self.skipTest("the device has no addresses")
        items = device.zeros(4, "int32")
        program["fill"](spv.struct(np.int32(2), items[1:]))
        same(items, [0, 1, 2, 0])
        other = spv.Device(API).zeros(4, "int32")
        with self.refuses("another device"):
            program["fill"](spv.struct(np.int32(2), other))


class Programs(Case):
    def test_images(self):
        texels = ints(2, 3, 4).astype("float32")
        source, target = device.image(texels), device.image(0 * texels)
        program["shift"](source, spv.Sampler("clamp"), target, groups=(3, 2))
        same(target.numpy(), np.pad(texels[:, 1:], [(0, 0), (0, 1), (0, 0)]))
        result = 0 * texels
        program["shift"](texels, spv.Sampler(), result, groups=(3, 2))
        same(result, texels[:, [1, 2, 2]])
        with self.refuses(r"channels, not one of shape \(2, 3, 3\)"):
            device.image(texels[..., :3])

    def test_variables_and_constants(self):
        first = device.compile(GLOBALS, constants={7: 10})
        second = device.load(first.module)
        first.variables["table"] = [4, 5, 6.5]
        first["scale"]()
        same(first.variables["table"], [40, 5, 6.5])
        same(second.variables["table"], [1, 2, 3])
        self.assertEqual(first.variables["count"], 5)
        with self.refuses("variable 'table': it takes 3 of float32, not 2"):
            first.variables["table"] = [1, 2]
        with self.refuses("no variable 'absent'.*'table'"):
            first.variables["absent"]
        with self.refuses("no specialization constant 8.*7"):
            device.load(first.module, constants={8: 1})

    def test_trap(self):
        with self.refuses("trap") as caught:
            program["check"](-1)
            device.wait()
        self.assertEqual(caught.exception.kind, "kernel")
        program["check"](0)
        device.wait()

    def test_time_and_gil(self):
        x, times = device.array(np.uint32([3])), []
        short = min(program["spin"].time(x, 0) for _ in range(3))
        thread = threading.Thread(
            target=lambda: times.append(program["spin"].time(x, 50_000))
        )
        # The other thread gets the GIL only when this one sleeps, and would keep it.
        thread.start()
        thread.join(0.002)
        self.assertEqual(times, [])
        thread.join()
        self.assertLess(short, times[0])
        self.assertLess(times[0], 60)


@unittest.skipUnless(API == "vulkan", "these are Vulkan's alone")
class Vulkan(Case):
    def test_printf(self):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            program["check"](12)
        self.assertEqual(output.getvalue(), "n is 12\n")

    def test_resources(self):
        main = device.compile(
            """
            [[vk::binding(0)]] StructuredBuffer<int> source;
            [[vk::binding(1, 2)]] RWStructuredBuffer<int> target;
            struct Terms { int factor; };
            [[vk::push_constant]] Terms terms;
            [shader("compute")] [numthreads(2, 1, 1)]
            void main(unsigned id : SV_DispatchThreadID) {
              target[id] = terms.factor * source[id];
            }""",
            name="scale.hlsl",
        )["main"]
        self.assertEqual(main.required_group_size, (2, 1, 1))
        out = ints(4)
        resources = {"source": device.array(ints(4)), (2, 1): out}
        main(groups=2, resources=resources, push_constants=np.int32(3))
        same(out, 3 * ints(4))
        with self.refuses("no resource 'absent'"):
            main(resources={"absent": out})


unittest.main()
