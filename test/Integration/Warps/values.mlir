// RUN: %if opencl %{ spv-compile %s --validate -o %t.spv && %check-kernel %t.spv %s %}
// RUN: %if vulkan %{ spv-compile %s --validate -o %t.spv --target-env=vulkan && %check-kernel %t.spv %s %}

!record = !llvm.struct<(f64, vector<3xi16>, i8, i1, array<2 x f32>)>

module attributes {spvk.lockstep_lanes = 4 : i32} {
  // Each lane takes a record, and a pointer to another, from its neighbour.
  // PY: kind = np.dtype({"names": list("abcde"), "formats": ["f8", "3i2", "i1", "?", "2f4"],
  // PY:                  "offsets": [0, 8, 16, 17, 20], "itemsize": 32})
  // PY: x, index = np.zeros(16, kind), np.arange(16)
  // PY: x["a"], x["b"], x["c"] = index / 3, np.outer(index, [-1, 2, 999]), -index
  // PY: x["d"], x["e"] = index % 3 == 0, np.outer(index, [0.5, -7])
  // PY: _, y, sums = launch("exchange", x.view("u1"), np.zeros(512, "u1"), np.zeros(16), group_size=16)
  // PY: for field in "abcde":
  // PY:     expect(y.view(kind)[field], x[field][index ^ 1])
  // PY: expect(sums, np.repeat(x["a"].reshape(4, 4).max(1), 4))
  llvm.func spir_kernelcc @exchange(%x: !llvm.ptr<1>, %y: !llvm.ptr<1>, %sums: !llvm.ptr<1>) {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %one = llvm.mlir.constant(1 : i32) : i32
    %ids = spvk.builtin GlobalInvocationId : vector<3xi64>
    %i = llvm.extractelement %ids[%zero : i32] : vector<3xi64>
    %lane = spvk.warp_lane 4
    %other = llvm.xor %lane, %one : i32
    %source = llvm.getelementptr %x[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, !record
    %own = llvm.load %source : !llvm.ptr<1> -> !record
    %address, %moved = spvk.warp_exchange 4 (%own, %source) [1, 0] from (%other, %other)
        : (!record, !llvm.ptr<1>, i32, i32) -> (!llvm.ptr<1>, !record)
    %target = llvm.getelementptr %y[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, !record
    llvm.store %moved, %target : !record, !llvm.ptr<1>
    %number = llvm.load %address : !llvm.ptr<1> -> f64
    %greatest = spvk.warp_reduce 4 GroupNonUniformFMax(%number) : (f64) -> f64
    %sum = llvm.getelementptr %sums[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f64
    llvm.store %greatest, %sum : f64, !llvm.ptr<1>
    llvm.return
  }

  // Lanes leave the loop in different turns, and vote together after it.
  // PY: x = np.int32([3, 0, 2, 9, 1, 9, 9, 1])
  // PY: expect(launch("after_loop", x, group_size=8)[0], [7, 7, 7, 9, 9, 9, 9, 9])
  llvm.func spir_kernelcc @after_loop(%x: !llvm.ptr<1>) {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %one = llvm.mlir.constant(1 : i32) : i32
    %five = llvm.mlir.constant(5 : i32) : i32
    %yes = llvm.mlir.constant(true) : i1
    %ids = spvk.builtin LocalInvocationId : vector<3xi64>
    %i = llvm.extractelement %ids[%zero : i32] : vector<3xi64>
    %own = llvm.getelementptr %x[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i32
    %wanted = llvm.load %own : !llvm.ptr<1> -> i32
    llvm.br ^search(%zero : i32)
  ^search(%turn: i32):
    %is_found = llvm.icmp "eq" %turn, %wanted : i32
    llvm.cond_br %is_found, ^found, ^next
  ^next:
    %later = llvm.add %turn, %one : i32
    %goes_on = llvm.icmp "ult" %later, %five : i32
    llvm.cond_br %goes_on, ^search(%later : i32), ^end
  ^found:
    %finders = spvk.warp_ballot 4 (%yes) : (i1) -> i32
    llvm.store %finders, %own : i32, !llvm.ptr<1>
    llvm.br ^end
  ^end:
    llvm.return
  }

  // Each step reads what the last one stored, and nothing that its own does.
  // PY: expect(launch("lockstep", np.arange(8, dtype=np.int32), group_size=8)[0], [6] * 4 + [22] * 4)
  llvm.mlir.global internal @lockstep.sums() {addr_space = 3 : i32} : !llvm.array<8 x i32>
  llvm.func spir_kernelcc @lockstep(%x: !llvm.ptr<1>) {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %one = llvm.mlir.constant(1 : i64) : i64
    %ids = spvk.builtin LocalInvocationId : vector<3xi64>
    %i = llvm.extractelement %ids[%zero : i32] : vector<3xi64>
    %home = llvm.getelementptr %x[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i32
    %sums = llvm.mlir.addressof @lockstep.sums : !llvm.ptr<3>
    %own = llvm.getelementptr %sums[%i] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i32
    %first = llvm.load %home : !llvm.ptr<1> -> i32
    llvm.br ^step(%first, %one : i32, i64)
  ^step(%sum: i32, %distance: i64):
    llvm.store volatile %sum, %own : i32, !llvm.ptr<3>
    %j = llvm.xor %i, %distance : i64
    %peer = llvm.getelementptr %sums[%j] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i32
    %other = llvm.load volatile %peer : !llvm.ptr<3> -> i32
    %next = llvm.add %sum, %other : i32
    %twice = llvm.shl %distance, %one : i64
    %goes_on = llvm.icmp "eq" %distance, %one : i64
    llvm.cond_br %goes_on, ^step(%next, %twice : i32, i64), ^end
  ^end:
    llvm.store %next, %home : i32, !llvm.ptr<1>
    llvm.return
  }
}
