// RUN: spv-translate --serialize-spirv %s --split-input-file --verify-diagnostics

// expected-error @+1 {{run --spv-infer-requirements first}}
spv.module Physical64 OpenCL {
}

// -----

spv.module Physical64 OpenCL requires <v1.0, [Addresses, Kernel, Linkage], []> {
  // expected-error @+1 {{needs the capability Float64 for 'f64', which the module does not declare}}
  spv.GlobalVariable @x : !spv.ptr<CrossWorkgroup, f64>
}

// -----

spv.module Physical64 OpenCL requires <v1.0, [Addresses, Kernel, Linkage], []> {
  // expected-error @+1 {{is defined in terms of itself}}
  spv.SpecConstantOp @x : i32 = IAdd(@x, 1)
}

// -----

spv.module Physical64 OpenCL requires <v1.0, [Addresses, Kernel, Linkage], []> {
  // expected-error @+1 {{has a string with a null character}}
  spv.SpecConstant @x = 1 : i32 ["a\00b"]
}

// -----

spv.module Physical64 OpenCL requires <v1.0, [Addresses, Kernel, Linkage], []> {
  spv.Function @f(%x: i32) {
    // expected-error @+1 {{is not a SPIR-V instruction}}
    %0 = llvm.add %x, %x : i32
    spv.Return
  }
}
