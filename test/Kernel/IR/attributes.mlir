// RUN: spv-opt %s | spv-opt | FileCheck %s

// CHECK: spvk.abi = #spvk.abi<resources = [<name = "globals", role = globals, kind = buffer, binding = <set = 1, binding = 0>, size = 16, data = [1, 255]>], group_size_ids = [0, 1, 2]>
// CHECK-SAME: spvk.target = #spvk.target<"vulkan1.2+Int8">
module attributes {spvk.target = #spvk.target<"vulkan1.2+Int8">, spvk.abi = #spvk.abi<resources = [<name = "globals", role = globals, kind = buffer, binding = <set = 1, binding = 0>, size = 16, data = [1, 255]>], group_size_ids = [0, 1, 2]>} {
  // CHECK: spvk.entry_point = #spvk.entry_point<arguments = [<name = "in \22quotes\22", kind = value, size = 4>], resources = [0], push_constant_size = 4, required_group_size = [8, 1, 1]>
  llvm.func spir_kernelcc @k(%n: i32) attributes {spvk.entry_point = #spvk.entry_point<arguments = [<name = "in \22quotes\22", kind = value, size = 4>], resources = [0], push_constant_size = 4, required_group_size = [8, 1, 1]>} {
    llvm.return
  }

  // Fields may come in any order, and those with their default may be left out.
  // CHECK: #spvk.binding<set = 0, binding = 3>
  // CHECK-SAME: #spvk.derived<what = stride, argument = 0, dimension = 1>
  llvm.func @f(!llvm.ptr<1> {spvk.binding = #spvk.binding<binding = 3>},
               i64 {spvk.derived = #spvk.derived<dimension = 1, what = stride>})
}
