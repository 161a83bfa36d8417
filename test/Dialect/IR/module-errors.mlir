// RUN: spv-opt %s --split-input-file --verify-diagnostics

spv.module Physical64 OpenCL {
  // expected-error @+1 {{must be in a function}}
  spv.Nop
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{refers to @missing, which is not defined}}
  spv.EntryPoint Kernel, @missing, "k"
}

// -----

spv.module Physical64 OpenCL {
  spv.SpecConstant @n = 1 : i32
  // expected-error @+1 {{@n is not a function}}
  spv.EntryPoint Kernel, @n, "k"
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{has no body, so it needs the decoration}}
  spv.Function @f()
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{cannot have the storage class Function}}
  spv.GlobalVariable @v : !spv.ptr<Function, f32>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{holds 'f32', but is given 'i32'}}
  spv.GlobalVariable @v : !spv.ptr<Private, f32> = 1 : i32
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{cannot hold 'ui32'}}
  spv.GlobalVariable @v : !spv.ptr<Private, ui32>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{a symbol or a positive integer}}
  spv.GlobalVariable @v : !spv.ptr<Private, !spv.array<f32, 0>>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{refers to @n, which is not defined}}
  spv.GlobalVariable @v : !spv.ptr<Private, !spv.array<f32, @n>>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{expected '('}}
  spv.GlobalVariable @v : !spv.ptr<Private, f32> [Location]
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{cannot be made of 1 elements}}
  spv.GlobalConstant @c = #spv.composite<1> : !spv.array<i32, 2>
}

// -----

spv.module Physical64 OpenCL {
  spv.SpecConstant @x = 1.0 : f32
  // expected-error @+1 {{gives 'f32' for element 1}}
  spv.SpecConstantComposite @c : vector<2xi32> = 1, @x
}

// -----

spv.module Physical64 OpenCL {
  spv.SpecConstant @n = 1 : i32
  spv.Function @f() {
    // expected-error @+1 {{its target has 'i32'}}
    %0 = spv.mlir.ref @n : f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-note @+1 {{as the function declares}}
  spv.Function @f(%a: i32) -> f32 {
    // expected-error @+1 {{does not return 'f32'}}
    spv.ReturnValue %a : i32
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-note @+1 {{the callee is here}}
  spv.Function @f(%a: i32) {
    // expected-error @+1 {{does not match the callee}}
    spv.FunctionCall @f() : () -> ()
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{cannot stand directly in an spv.module}}
  llvm.func @foreign()
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{is an import, so it cannot have an initializer}}
  spv.GlobalVariable @v : !spv.ptr<CrossWorkgroup, i32> = 1 : i32 [LinkageAttributes("v", Import)]
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @+1 {{refers to @Node, which is not defined}}
  spv.Function @f() {
    spv.Return
  ^unreachable(%p: !spv.ptr<Generic, @Node>):
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f() -> i32 {
    // expected-error @+1 {{use of undeclared SSA value name}}
    spv.ReturnValue %later : i32
  }
  spv.Function @g(%x: i32) -> i32 {
    %later = spv.IAdd %x, %x : i32
    spv.ReturnValue %later : i32
  }
}
