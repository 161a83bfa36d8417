// Each checker catches a module that claims its form and breaks it. The checker
// of `bounded_branches` needs a large input, and is in pass.test.
// RUN: spv-opt %s --split-input-file --verify-diagnostics=only-expected

module attributes {spvk.forms = "direct_calls"} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{claims the form 'direct_calls', but this 'llvm.call' is an indirect call}}
    llvm.call %p() : !llvm.ptr, () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "direct_calls"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'direct_calls', but this 'llvm.call' is recursive}}
    llvm.call @f() : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "no_tokens"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'no_tokens', but this 'llvm.experimental.convergence.entry' makes a token}}
    %0 = llvm.call_intrinsic "llvm.experimental.convergence.entry"() : () -> !llvm.token
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "typed_handles"} {
  // expected-error @below {{claims the form 'typed_handles', but this 'llvm.func' takes an image}}
  llvm.func spir_kernelcc @k(%image: !llvm.ptr<1>) attributes {spv.metadata = {kernel_arg_type = ["image2d_t"]}} {
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "instructions"} {
  llvm.func @__spirv_MemoryBarrier(i32, i32)
  llvm.func @f(%n: i32) {
    // expected-error @below {{claims the form 'instructions', but this 'llvm.call' calls a builtin}}
    llvm.call @__spirv_MemoryBarrier(%n, %n) : (i32, i32) -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "named_spaces"} {
  llvm.func @f(%p: !llvm.ptr<1>) {
    // expected-error @below {{claims the form 'named_spaces', but this 'llvm.addrspacecast' casts to address space 0}}
    %0 = llvm.addrspacecast %p : !llvm.ptr<1> to !llvm.ptr
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "outer_traps"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'outer_traps', but this 'llvm.intr.trap' is in a function that is called}}
    llvm.intr.trap
    llvm.return
  }
  llvm.func @g() {
    llvm.call @f() : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "blank_workgroup_memory"} {
  llvm.mlir.global internal @v(7 : i32) {addr_space = 3 : i32} : i32
  llvm.func spir_kernelcc @f() {
    // expected-error @below {{claims the form 'blank_workgroup_memory', but this 'llvm.mlir.addressof' uses a workgroup variable}}
    %0 = llvm.mlir.addressof @v : !llvm.ptr<3>
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "uncalled_kernels"} {
  llvm.func spir_kernelcc @k() {
    llvm.return
  }
  llvm.func @f() {
    // expected-error @below {{claims the form 'uncalled_kernels', but this 'llvm.call' calls a kernel}}
    llvm.call spir_kernelcc @k() : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "byval_aggregates"} {
  // expected-error @below {{claims the form 'byval_aggregates', but this 'llvm.func' takes an aggregate}}
  llvm.func spir_kernelcc @k(%s: !llvm.struct<(i32)>) {
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "defined_callees"} {
  llvm.func @g()
  llvm.func @f() {
    // expected-error @below {{claims the form 'defined_callees', but this 'llvm.call' calls a function that is only declared}}
    llvm.call @g() : () -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "counted_lanes"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'counted_lanes', but this 'SubgroupSize' is read}}
    %0 = spvk.builtin SubgroupSize : i32
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "llvm_atomics"} {
  llvm.func @f(%p: !llvm.ptr<1>, %n: i32) {
    // expected-error @below {{claims the form 'llvm_atomics', but this 'AtomicLoad' is an atomic instruction}}
    %0 = spvk.inst AtomicLoad(%p, %n, %n) : (!llvm.ptr<1>, i32, i32) -> i32
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "no_traps"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'no_traps', but this 'llvm.intr.trap' is a trap}}
    llvm.intr.trap
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "no_freeze"} {
  llvm.func @f(%n: i32) {
    // expected-error @below {{claims the form 'no_freeze', but this 'llvm.freeze' has no SPIR-V}}
    %0 = llvm.freeze %n : i32
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "native_atomics"} {
  llvm.func @f(%p: !llvm.ptr<1>, %n: i32) {
    // expected-error @below {{claims the form 'native_atomics', but this 'llvm.atomicrmw' has no SPIR-V}}
    %0 = llvm.atomicrmw nand %p, %n monotonic : !llvm.ptr<1>, i32
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "constant_copies"} {
  llvm.func @f(%p: !llvm.ptr, %n: i32) {
    // expected-error @below {{claims the form 'constant_copies', but this 'llvm.intr.memcpy' has no SPIR-V}}
    "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "legal_memory"} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{claims the form 'legal_memory', but this 'llvm.load' has an illegal type in memory}}
    %0 = llvm.load %p : !llvm.ptr -> i1
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "legal_floats"} {
  llvm.func @f(%x: f32) {
    // expected-error @below {{claims the form 'legal_floats', but this 'llvm.fptrunc' has an illegal float}}
    %0 = llvm.fptrunc %x : f32 to bf16
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "plain_bitcasts"} {
  llvm.func @f(%n: i8) {
    // expected-error @below {{claims the form 'plain_bitcasts', but this 'llvm.bitcast' regroups an illegal type}}
    %0 = llvm.bitcast %n : i8 to vector<8xi1>
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "legal_vectors"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'legal_vectors', but this 'llvm.mlir.zero' has an illegal vector}}
    %0 = llvm.mlir.zero : vector<5xf32>
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "simple_wide_arithmetic"} {
  llvm.func @f(%n: i128) {
    // expected-error @below {{claims the form 'simple_wide_arithmetic', but this 'llvm.udiv' works on over 64 bits}}
    %0 = llvm.udiv %n, %n : i128
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "legal_integers"} {
  llvm.func @f(%n: i32) {
    // expected-error @below {{claims the form 'legal_integers', but this 'llvm.trunc' has an illegal integer}}
    %0 = llvm.trunc %n : i32 to i24
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "logical_booleans"} {
  llvm.func @f(%b: i1) {
    // expected-error @below {{claims the form 'logical_booleans', but this 'llvm.add' uses an i1 as a number}}
    %0 = llvm.add %b, %b : i1
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "described", spvk.abi = #spvk.abi<>} {
  // expected-error @below {{claims the form 'described', but this 'llvm.func' has no description}}
  llvm.func spir_kernelcc @k() {
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "no_arguments"} {
  // expected-error @below {{claims the form 'no_arguments', but this 'llvm.func' takes arguments}}
  llvm.func spir_kernelcc @k(%n: i32) {
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "split_accesses"} {
  llvm.func @f(%p: !llvm.ptr) {
    // expected-error @below {{claims the form 'split_accesses', but this 'llvm.load' moves an aggregate}}
    %0 = llvm.load %p : !llvm.ptr -> !llvm.array<2 x i32>
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "logical_pointers"} {
  llvm.func @f(%n: i32) {
    %p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
    // expected-error @below {{claims the form 'logical_pointers', but this 'llvm.getelementptr' makes a pointer}}
    %0 = llvm.getelementptr %p[%n] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.return
  }
}

// -----

module attributes {spvk.forms = "short_vectors"} {
  llvm.func @f() {
    // expected-error @below {{claims the form 'short_vectors', but this 'llvm.mlir.zero' has a vector of over 4 lanes}}
    %0 = llvm.mlir.zero : vector<8xf32>
    llvm.return
  }
}
