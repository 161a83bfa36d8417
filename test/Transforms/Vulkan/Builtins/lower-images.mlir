// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-images | FileCheck %s
// RUN: spv-opt %s --split-input-file --verify-diagnostics --spv-lower-images=writes-need-format \
// RUN:   | FileCheck %s --check-prefix FORMAT

!read = !llvm.target<"spirv.Image", !llvm.void, 0, 0, 0, 0, 0, 0, 0>
!write = !llvm.target<"spirv.Image", !llvm.void, 0, 0, 0, 0, 0, 0, 1>

// An image that is read with two kinds of texel is bound twice.
// CHECK-LABEL: @views(
// CHECK-SAME: %[[IN:[^:]+]]: !llvm.target<"spirv.SignedImage", i32, 0, 0, 0, 0, 1, 0>,
// CHECK-SAME: !llvm.target<"spirv.Image", f32, 0, 0, 0, 0, 2, 0>,
// CHECK-SAME: %[[ALIAS:[^:]+]]: !llvm.target<"spirv.Image", f32, 0, 0, 0, 0, 1, 0> {spvk.derived = #spvk.derived<what = alias, argument = 0>},
// CHECK-SAME: i32 {spvk.derived = #spvk.derived<what = channel_order, argument = 1>})
// CHECK: spvk.inst ImageFetch(%[[ALIAS]],
// CHECK: spvk.inst ImageFetch(%[[IN]],
// FORMAT: @views({{.*}} !llvm.target<"spirv.Image", f32, 0, 0, 0, 0, 2, 1>
llvm.func spir_kernelcc @views(%in: !read, %out: !write) {
  %x = spvk.inst ImageQueryOrder(%out) : (!write) -> i32
  %real = spvk.inst ImageRead(%in, %x) : (!read, i32) -> vector<4xf32>
  %whole = spvk.inst ImageRead(%in, %x) {signed_texels} : (!read, i32) -> vector<4xi32>
  spvk.inst ImageWrite(%out, %x, %real) : (!write, i32, vector<4xf32>) -> ()
  %bits = llvm.bitcast %whole : vector<4xi32> to vector<4xf32>
  spvk.inst ImageWrite(%out, %x, %bits) : (!write, i32, vector<4xf32>) -> ()
  llvm.return
}

// CHECK-LABEL: @vulkan(
// CHECK-NEXT: spvk.inst ImageRead(%arg0, %arg1)
!vulkan = !llvm.target<"spirv.Image", f32, 5, 0, 0, 0, 2, 1>
llvm.func spir_kernelcc @vulkan(%in: !vulkan, %x: i32) {
  %texel = spvk.inst ImageRead(%in, %x) : (!vulkan, i32) -> vector<4xf32>
  llvm.return
}

// -----

!image = !llvm.target<"spirv.Image", !llvm.void, 0, 0, 0, 0, 0, 0, 0>
llvm.func spir_kernelcc @stored(%in: !image, %slot: !llvm.ptr<1>) {
  // expected-error @+1 {{it cannot be kept in memory}}
  llvm.store %in, %slot : !image, !llvm.ptr<1>
  llvm.return
}

// -----

!image = !llvm.target<"spirv.Image", !llvm.void, 1, 0, 0, 0, 0, 0, 0>
llvm.func spir_kernelcc @one_coordinate(%in: !image, %x: i32) {
  // expected-error @+1 {{the types of this ImageRead do not fit its image}}
  %texel = spvk.inst ImageRead(%in, %x) : (!image, i32) -> vector<4xf32>
  llvm.return
}

// -----

// expected-error @+1 {{'helper' must be inlined}}
llvm.func @helper(%in: !llvm.target<"spirv.Image", !llvm.void, 1, 0, 0, 0, 0, 0, 0>) {
  llvm.return
}
