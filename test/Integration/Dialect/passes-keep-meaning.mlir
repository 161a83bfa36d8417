// REQUIRES: opencl, numpy, spirv-tools
// RUN: spv-compile %s --target-env=opencl --validate -o %t.spv
// RUN: %check-kernel %t.spv %s
// RUN: spv-translate --deserialize-spirv %t.spv \
// RUN:   | spv-opt --inline --canonicalize --cse --symbol-dce -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=FunctionCall < %t.mlir
// RUN: spv-compile %t.mlir --target-env=opencl --validate -o %t.spv
// RUN: %check-kernel %t.spv %s

// Each call starts from 10, also once its variable is in the caller's loop. The
// exit is two edges to one block, and the blocks are out of order.
// PY: [out] = launch("run", np.zeros(1, np.int32), np.int32(4))
// PY: expect(out, np.array([10 + 11 + 12 + 13], np.int32))
// PY: [out] = launch("run", np.zeros(1, np.int32), np.int32(1))
// PY: expect(out, np.array([-3], np.int32))

// CHECK: spv.Constant -3 : i32
!local = !spv.ptr<Function, i32>
!out = !spv.ptr<CrossWorkgroup, i32>
spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @run, "run"

  spv.Function private @add_to_ten(%x: i32) -> i32 {
    %ten = spv.Constant 10 : i32
    %p = spv.Variable Function, %ten : i32 -> !local
    %0 = spv.Load %p : !local -> i32
    %1 = spv.IAdd %0, %x : i32
    spv.Store %p, %1 : !local, i32
    %2 = spv.Load %p : !local -> i32
    spv.ReturnValue %2 : i32
  }

  spv.Function @run(%out: !out, %n: i32) {
    %zero = spv.Constant 0 : i32
    %one = spv.Constant 1 : i32
    spv.Branch ^loop(%zero, %zero : i32, i32)
  ^done:
    %a = spv.Constant -7 : i32
    %b = spv.Constant 2 : i32
    %quotient = spv.SDiv %a, %b : i32
    %many = spv.SGreaterThan %n, %one : i32 -> i1
    spv.BranchConditional %many, ^store(%total : i32), ^store(%quotient : i32)
  ^loop(%i: i32, %sum: i32):
    %term = spv.FunctionCall @add_to_ten(%i) : (i32) -> i32
    %total = spv.IAdd %sum, %term : i32
    %next = spv.IAdd %i, %one : i32
    %more = spv.SLessThan %next, %n : i32 -> i1
    spv.BranchConditional %more, ^loop(%next, %total : i32, i32), ^done
  ^store(%result: i32):
    spv.Store %out, %result : !out, i32
    spv.Return
  }
}
