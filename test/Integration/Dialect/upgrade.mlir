// A shader of version 1.0 is valid at each later version, and right after all of the upgrades.
// REQUIRES: vulkan, numpy, recent-spirv-tools
// RUN: spv-opt %s --spv-infer-requirements | spv-translate --serialize-spirv -o %t.old.spv
// RUN: spirv-val --target-env vulkan1.0 %t.old.spv
// RUN: spv-compile %t.old.spv --target-env=spv1.4 | spirv-val --target-env vulkan1.2 -
// RUN: spv-compile %t.old.spv --target-env=spv1.5 | spirv-val --target-env vulkan1.2 -
// RUN: spv-compile %t.old.spv --target-env=spv1.6 -o %t.spv
// RUN: spirv-val --target-env vulkan1.3 %t.spv && %check-kernel %t.spv %s

// PY: got, _ = launch("main", Bound(0, 0, np.int32([[1, 2], [0, 0], [0, 0], [0, 0]])),
// PY:                 Bound(0, 1, Image(np.uint32([30, 40]))))
// PY: expect(got, [[1, 2], [1, 40], [5, 6], [7, 8]])

!pair = !spv.array<i32, 2 [ArrayStride(4)]>
!block = !spv.struct<(!spv.array<!pair, 4 [ArrayStride(8)]> [Offset(0)]) [BufferBlock]>
!data = !spv.ptr<Uniform, !block>
!row = !spv.ptr<Uniform, !pair>
!local = !spv.ptr<Function, !pair>
!private = !spv.ptr<Private, !pair>
!image = !spv.image<i32, Buffer, 0, 0, 0, 1, Unknown>
!sampled = !spv.sampled_image<!image>
!texels = !spv.ptr<UniformConstant, !sampled>

spv.module Logical GLSL450 {
  spv.EntryPoint GLCompute, @main, "main"
  spv.ExecutionMode @main, LocalSize(1, 1, 1)
  spv.GlobalVariable @data : !data [DescriptorSet(0), Binding(0)]
  spv.GlobalVariable @texels : !texels [DescriptorSet(0), Binding(1)]
  spv.GlobalVariable @private : !private = #spv.composite<5 : i32, 6 : i32> : !pair

  spv.Function @main() {
    %c0 = spv.Constant 0 : i32
    %c1 = spv.Constant 1 : i32
    %c2 = spv.Constant 2 : i32
    %c3 = spv.Constant 3 : i32
    %true = spv.Constant true
    %initial = spv.Constant #spv.composite<7 : i32, 8 : i32> : !pair
    %filled = spv.Variable Function, %initial : !pair -> !local
    %copy = spv.Variable Function : !local
    %data = spv.mlir.ref @data : !data
    %private = spv.mlir.ref @private : !private
    %texels = spv.mlir.ref @texels : !texels
    %row0 = spv.AccessChain %data, %c0, %c0 : !data, i32, i32 -> !row
    %row1 = spv.AccessChain %data, %c0, %c1 : !data, i32, i32 -> !row
    %row2 = spv.AccessChain %data, %c0, %c2 : !data, i32, i32 -> !row
    %row3 = spv.AccessChain %data, %c0, %c3 : !data, i32, i32 -> !row

    %first = spv.Load %row0 : !row -> !pair
    spv.Store %copy, %first : !local, !pair
    %sampled = spv.Load %texels : !texels -> !sampled
    %image = spv.Image %sampled : !sampled -> !image
    %texel = spv.ImageFetch %image, %c1 : !image, i32 -> vector<4xi32>
    %red = spv.CompositeExtract %texel, 0 : vector<4xi32> -> i32
    %second = spv.AccessChain %copy, %c1 : !local, i32 -> !spv.ptr<Function, i32>
    spv.Store %second, %red : !spv.ptr<Function, i32>, i32
    %changed = spv.Load %copy : !local -> !pair
    spv.Store %row1, %changed : !row, !pair

    // Version 1.6 forbids both of these branches to name one label twice.
    spv.SelectionMerge "merge", None
    spv.BranchConditional %true, ^merge, ^merge
  ^merge:
    spv.Label "merge"
    spv.BranchConditional %true, ^end, ^end
  ^end:
    spv.CopyMemory %row2, %private : !row, !private
    spv.CopyMemory %row3, %filled, Aligned(4) : !row, !local
    spv.Return
  }
}
