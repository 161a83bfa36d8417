// A bool takes a byte in memory, so that a pointer can reach one lane of a vector.
// RUN: spv-compile %s | %back-as-opencl1.2
// RUN: spv-compile %t.ll --validate -o %t.spv && %check-kernel %t.spv %s
// RUN: opt -O2 %t.ll | spv-compile --validate -o %t.spv && %check-kernel %t.spv %s

// PY: for lane in range(4):
// PY:     lanes = np.array([1, 0, 0, 1])
// PY:     lanes[lane] ^= 1
// PY:     expect(launch("flip", np.zeros((2, 4), "i4"), np.int32(lane))[0], [lanes, [0, 1, 1, 1]])

!bools = vector<4xi1>
!record = !spv.struct<(i1, !bools)>
!local = !spv.ptr<Function, !record>
!lane = !spv.ptr<Function, i1>
!table = !spv.ptr<UniformConstant, !bools>
!rows = !spv.ptr<CrossWorkgroup, vector<4xi32>>

spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @flip, "flip"
  spv.GlobalVariable @table : !table = dense<[false, true, true, false]> : !bools

  spv.Function @negate(%lane: !lane) {
    %old = spv.Load %lane : !lane -> i1
    %new = spv.LogicalNot %old : i1
    spv.Store %lane, %new : !lane, i1
    spv.Return
  }

  spv.Function @flip(%out: !rows, %index: i32) {
    %c1 = spv.Constant 1 : i32
    %ones = spv.Constant dense<1> : vector<4xi32>
    %zeros = spv.Constant dense<0> : vector<4xi32>
    %initial = spv.Constant #spv.composite<true, dense<[true, false, false, true]> : !bools> : !record
    %record = spv.Variable Function, %initial : !record -> !local
    %lane = spv.AccessChain %record, %c1, %index : !local, i32, i32 -> !lane
    spv.FunctionCall @negate(%lane) : (!lane) -> ()
    %whole = spv.Load %record : !local -> !record
    %flipped = spv.CompositeExtract %whole, 1 : !record -> !bools
    %first = spv.Select %flipped, %ones, %zeros : !bools, vector<4xi32>, vector<4xi32> -> vector<4xi32>
    spv.Store %out, %first : !rows, vector<4xi32>

    %table = spv.mlir.ref @table : !table
    %stored = spv.Load %table : !table -> !bools
    %true = spv.CompositeExtract %whole, 0 : !record -> i1
    %built = spv.CompositeConstruct %true, %stored : i1, !bools -> !record
    %changed = spv.CompositeInsert %true, %built, 1, 3 : i1, !record -> !record
    %lanes = spv.CompositeExtract %changed, 1 : !record -> !bools
    %second = spv.Select %lanes, %ones, %zeros : !bools, vector<4xi32>, vector<4xi32> -> vector<4xi32>
    %next = spv.PtrAccessChain %out, %c1 : !rows, i32
    spv.Store %next, %second : !rows, vector<4xi32>
    spv.Return
  }
}
