// RUN: spv-opt %s --split-input-file --verify-diagnostics

spv.module Physical64 OpenCL {
  spv.Function @f(%a: f32) {
    // expected-error @+1 {{must be integer or vector of integers}}
    %0 = spv.IAdd %a, %a : f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: i32, %b: i64) {
    // expected-error @+1 {{'operand2' is 'i64', but must have the shape and width of 'result', 'i32'}}
    %0 = spv.IAdd %a, %b : i32, i64
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: vector<2xf32>) {
    // expected-error @+1 {{must have the number of components}}
    %0 = spv.FOrdEqual %a, %a : vector<2xf32> -> i1
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{must have the pointee type of 'pointer'}}
    %0 = spv.Load %p : !spv.ptr<Function, f32> -> i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{not a power of two}}
    %0 = spv.Load %p, Aligned(3) : !spv.ptr<Function, f32> -> f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{'Straight' is not a MemoryAccess}}
    %0 = spv.Load %p, Straight : !spv.ptr<Function, f32> -> f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{operands that do not fit its enumerants}}
    %0 = "spv.Load"(%p) <{memory_access = 2 : i32}> : (!spv.ptr<Function, f32>) -> f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: i32) {
    // expected-error @+1 {{expected ',' and the operand 'operand2'}}
    %0 = spv.IAdd %a : i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Input, f32>, %x: f32) {
    // expected-error @+1 {{read-only storage class Input}}
    spv.Store %p, %x : !spv.ptr<Input, f32>, f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f() {
    // expected-error @+1 {{must have the storage class Function}}
    %0 = spv.Variable Workgroup : !spv.ptr<Workgroup, f32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{must keep the storage class}}
    %0 = spv.AccessChain %p : !spv.ptr<Function, f32> -> !spv.ptr<Workgroup, f32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, !spv.struct<(i32, f32)>>, %i: i32) {
    // expected-error @+1 {{must index a struct with a constant}}
    %0 = spv.AccessChain %p, %i : !spv.ptr<Function, !spv.struct<(i32, f32)>>, i32 -> !spv.ptr<Function, f32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.mlir.pointee @S = !spv.struct<(i32, f32)>
  spv.GlobalConstant @zero = 0 : i32
  spv.Function @f(%p: !spv.ptr<Function, @S>) {
    %zero = spv.mlir.ref @zero : i32
    // expected-error @+1 {{the result's pointee is 'f32', but must be 'i32'}}
    %0 = spv.AccessChain %p, %zero : !spv.ptr<Function, @S>, i32 -> !spv.ptr<Function, f32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%s: !spv.struct<(i32, f32)>) {
    // expected-error @+1 {{which has no element 2}}
    %0 = spv.CompositeExtract %s, 2 : !spv.struct<(i32, f32)> -> f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: f32) {
    // expected-error @+1 {{gives 2 elements}}
    %0 = spv.CompositeConstruct %a, %a : f32 -> vector<3xf32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%v: vector<2xf32>) {
    // expected-error @+1 {{selects component 4 of 4}}
    %0 = spv.VectorShuffle %v, %v, 0, 4 : vector<2xf32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: i32) {
    // expected-error @+1 {{must keep the number of bits}}
    %0 = spv.Bitcast %a : i32 -> f64
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%a: i32) {
    // expected-error @+1 {{must change the width}}
    %0 = spv.UConvert %a : i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Function, f32>) {
    // expected-error @+1 {{must cast between Generic}}
    %0 = spv.PtrCastToGeneric %p : !spv.ptr<Function, f32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%v: vector<3xf32>, %m: !spv.matrix<vector<3xf32>, 2>) {
    // expected-error @+1 {{sizes do not fit}}
    %0 = spv.MatrixTimesVector %m, %v : !spv.matrix<vector<3xf32>, 2>, vector<3xf32> -> vector<3xf32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%s: i32) {
    %scope = spv.Constant 9 : i32
    // expected-error @+1 {{unknown scope 9}}
    spv.MemoryBarrier %scope, %s : i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%s: i32) {
    %both = spv.Constant 6 : i32
    // expected-error @+1 {{more than one ordering}}
    spv.MemoryBarrier %s, %both : i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f() {
    %device = spv.Constant 1 : i32
    // expected-error @+1 {{scope Subgroup or Workgroup}}
    %0 = spv.GroupNonUniformElect %device : i32 -> i1
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%p: !spv.ptr<Private, i32>, %s: i32) {
    // expected-error @+1 {{cannot be atomic in the storage class Private}}
    %0 = spv.AtomicLoad %p, %s, %s : !spv.ptr<Private, i32>, i32, i32 -> i32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f() {
    // expected-error @+1 {{must be directly in an spv.module}}
    spv.ModuleProcessed "x"
    spv.Return
  }
}
