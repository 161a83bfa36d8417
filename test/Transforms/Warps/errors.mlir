// RUN: spv-opt %s --spv-lower-warps --split-input-file --verify-diagnostics

module attributes {spvk.warps} {
  llvm.func spir_kernelcc @sizes() attributes {spvk.early_returns} {
    spvk.warp_barrier 32 : () -> ()
    // expected-error @+1 {{this operation is for warps of 64 lanes, but others in its kernel are for 32}}
    spvk.warp_barrier 64 : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.warps} {
  llvm.func @not_inlined() {
    // expected-error @+1 {{run --spv-inline-meetings}}
    spvk.warp_barrier 32 : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.warps} {
  llvm.func spir_kernelcc @unknown(%yes: i1) attributes {spvk.exact_lanes = 32 : i32} {
    %subgroup = llvm.mlir.constant(3 : i32) : i32
    // expected-error @+1 {{this kernel emulates its subgroups, and so cannot use GroupNonUniformAllEqual}}
    %same = spvk.inst GroupNonUniformAllEqual(%subgroup, %yes) : (i32, i1) -> i1
    llvm.return
  }
}

// -----

llvm.func @narrow_mask(%mask: i32) {
  // expected-error @+1 {{needs i64 for a set of lanes}}
  spvk.warp_barrier 64 mask %mask : (i32) -> ()
  llvm.return
}

// -----

llvm.func @no_such_value(%x: i32) {
  // expected-error @+1 {{has no value 1 of type 'i32'}}
  %y = spvk.warp_exchange 32 (%x) [1] from (%x) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @float_sum(%x: f32) {
  // expected-error @+1 {{cannot reduce 'f32' with GroupNonUniformIAdd}}
  %y = spvk.warp_reduce 32 GroupNonUniformIAdd(%x) : (f32) -> f32
  llvm.return
}
