// Instructions that other producers write and our lowering does not. LLVM's own
// SPIR-V back end compiles the result, so that no fault of ours can undo another.

// RUN: spv-opt %s --spv-infer-requirements | spv-translate --serialize-spirv -o %t.in.spv
// RUN: spirv-val %t.in.spv
// DEFINE: %{run} = llc -O0 -mtriple=spirv64v1.2 -filetype=obj %t.ll -o %t.spv && %check-kernel %t.spv %s
// RUN: cat %t.in.spv | %back-as-opencl1.2 && %{run}
// RUN: cat %t.in.spv | %back-as-opencl2.0 && %{run}
// RUN: cat %t.in.spv | %back-as-spirv && %{run}

!ints = !spv.ptr<CrossWorkgroup, i32>
!floats = !spv.ptr<CrossWorkgroup, f32>
!row = !spv.ptr<CrossWorkgroup, vector<16xi32>>
!ids = !spv.ptr<Input, vector<3xi64>>
!pair = !spv.struct<(i32, i32)>
!packed = !spv.struct<(i8, i32) [CPacked]>
!table = !spv.array<!packed, 2>

spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @integers, "integers", @id
  spv.EntryPoint Kernel, @reals, "reals", @id
  spv.EntryPoint Kernel, @count, "count", @id
  spv.EntryPoint Kernel, @count, "count_again", @id
  spv.GlobalVariable private @id : !ids [BuiltIn(GlobalInvocationId), Constant]
  spv.SpecConstant @six = 6 : i32
  spv.SpecConstantOp @seven : i32 = IAdd(@six, 1)
  spv.GlobalVariable private @table : !spv.ptr<UniformConstant, !table> =
      #spv.composite<#spv.composite<1 : i8, 10> : !packed, #spv.composite<2 : i8, 20> : !packed> : !table [Constant]

  spv.Function private @integers(%as: !ints, %bs: !ints, %out: !row) {
    %id = spv.mlir.ref @id : !ids
    %ids = spv.Load %id : !ids -> vector<3xi64>
    %i = spv.CompositeExtract %ids, 0 : vector<3xi64> -> i64
    %pa = spv.InBoundsPtrAccessChain %as, %i : !ints, i64
    %pb = spv.InBoundsPtrAccessChain %bs, %i : !ints, i64
    %a = spv.Load %pa : !ints -> i32
    %b = spv.Load %pb : !ints -> i32
    %mod = spv.SMod %a, %b : i32
    %rem = spv.SRem %a, %b : i32
    %sum = spv.IAddCarry %a, %b : i32 -> !pair
    %carry = spv.CompositeExtract %sum, 1 : !pair -> i32
    %difference = spv.ISubBorrow %a, %b : i32 -> !pair
    %borrow = spv.CompositeExtract %difference, 1 : !pair -> i32
    %signed = spv.SMulExtended %a, %b : i32 -> !pair
    %signed_high = spv.CompositeExtract %signed, 1 : !pair -> i32
    %unsigned = spv.UMulExtended %a, %b : i32 -> !pair
    %unsigned_high = spv.CompositeExtract %unsigned, 1 : !pair -> i32
    %ones = spv.BitCount %a : i32
    %shifted = spv.ShiftRightArithmetic %a, %i : i32, i64
    %real = spv.ConvertSToF %a : i32 -> f32
    %narrow = spv.ConvertFToS %real : f32 -> i8 [SaturatedConversion]
    %clamped = spv.SConvert %narrow : i8 -> i32
    %positive = spv.SatConvertSToU %a : i32
    %seven = spv.mlir.ref @seven : i32
    %table = spv.mlir.ref @table : !spv.ptr<UniformConstant, !table>
    %one = spv.Constant 1 : i32
    %entry = spv.AccessChain %table, %borrow, %one : !spv.ptr<UniformConstant, !table>, i32, i32 -> !spv.ptr<UniformConstant, i32>
    %found = spv.Load %entry : !spv.ptr<UniformConstant, i32> -> i32
    %two = spv.CompositeConstruct %a, %b : i32 -> vector<2xi32>
    %three = spv.CompositeConstruct %mod, %two : i32, vector<2xi32> -> vector<3xi32>
    %mixed = spv.VectorShuffle %two, %three, 4, 0, 2 : vector<2xi32>, vector<3xi32> -> vector<3xi32>
    %negated = spv.SNegate %a : i32
    %all = spv.CompositeConstruct %mod, %rem, %carry, %borrow, %signed_high, %unsigned_high, %ones, %shifted, %clamped, %positive, %seven, %found, %mixed, %negated
        : i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, vector<3xi32>, i32 -> vector<16xi32>
    %at = spv.InBoundsPtrAccessChain %out, %i : !row, i64
    spv.Store %at, %all : !row, vector<16xi32>
    spv.Return
  }
  // PY: a, b = np.int32([7, -7, 7, -700, 6, 2**31 - 1]), np.int32([3, 3, -3, -3, -3, 2**31 - 2])
  // PY: out = launch("integers", a, b, np.zeros((6, 16), "i4"), groups=6, group_size=1)[2]
  // PY: ua, ub = a.view("u4").astype("u8"), b.view("u4").astype("u8")
  // PY: expect(out.T, [a % b, np.fmod(a, b), (ua + ub) >> 32, (ua < ub) * 1, a.astype("i8") * b >> 32,
  // PY:                ((ua * ub) >> 32).astype("i4").tolist(), [bin(x).count("1") for x in ua],
  // PY:                a >> np.arange(6), a.clip(-128, 127), a.clip(0), [7] * 6,
  // PY:                np.where(ua < ub, 20, 10), b, a, a % b, -a])

  spv.Function private @reals(%xs: !floats, %ys: !floats, %out: !spv.ptr<CrossWorkgroup, vector<4xf32>>) {
    %id = spv.mlir.ref @id : !ids
    %zero = spv.Constant 0 : i32
    %lane = spv.AccessChain %id, %zero : !ids, i32 -> !spv.ptr<Input, i64>
    %i = spv.Load %lane : !spv.ptr<Input, i64> -> i64
    %px = spv.InBoundsPtrAccessChain %xs, %i : !floats, i64
    %py = spv.InBoundsPtrAccessChain %ys, %i : !floats, i64
    %x = spv.Load %px : !floats -> f32
    %y = spv.Load %py : !floats -> f32
    %mod = spv.FMod %x, %y : f32
    %up = spv.ConvertFToS %x : f32 -> i32 [FPRoundingMode(RTP)]
    %ceiling = spv.ConvertSToF %up : i32 -> f32
    %two = spv.CompositeConstruct %x, %y : f32 -> vector<2xf32>
    %scaled = spv.VectorTimesScalar %two, %y : vector<2xf32>, f32
    %dot = spv.Dot %two, %scaled : vector<2xf32> -> f32
    %larger = spv.CL.fmax_common %x, %y : f32
    %all = spv.CompositeConstruct %mod, %ceiling, %dot, %larger : f32 -> vector<4xf32>
    %at = spv.InBoundsPtrAccessChain %out, %i : !spv.ptr<CrossWorkgroup, vector<4xf32>>, i64
    spv.Store %at, %all : !spv.ptr<CrossWorkgroup, vector<4xf32>>, vector<4xf32>
    spv.Return
  }
  // PY: x, y = np.float32([5.5, -5.5, 5.5, -5.5]), np.float32([2, 2, -2, -2])
  // PY: out = launch("reals", x, y, np.zeros((4, 4), "f4"), groups=4, group_size=1)[2]
  // PY: expect(out.T, [x % y, np.ceil(x), (x * x + y * y) * y, np.maximum(x, y)])

  spv.Function private @count(%n: !ints) {
    %device = spv.Constant 1 : i32
    %relaxed = spv.Constant 0 : i32
    %old = spv.AtomicIIncrement %n, %device, %relaxed : !ints, i32, i32 -> i32
    spv.Return
  }
  // PY: for name in ("count", "count_again"):
  // PY:     expect(launch(name, np.int32([2]), groups=5, group_size=4)[0], 22)
}
