// RUN: spv-opt %s --convert-spv-to-llvm --split-input-file --verify-diagnostics

spv.module Logical GLSL450 {
  // expected-error @below {{only Kernel modules convert to LLVM, and this is a Shader module: it has the execution model GLCompute}}
  spv.EntryPoint GLCompute, @main, "main"
  spv.Function @main() {
    spv.Return
  }
}

// -----

// expected-error @below {{this is a Shader module: it has the memory model Vulkan}}
spv.module Logical Vulkan {
}

// -----

spv.module Physical64 OpenCL {
  spv.EntryPoint Kernel, @k, "k"
  // expected-error @below {{OpenCL C has no execution mode RoundingModeRTZ; builtins=spirv keeps it as metadata}}
  spv.ExecutionMode @k, RoundingModeRTZ(32)
  spv.Function @k() {
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%x: f32) {
    // expected-error @below {{LLVM IR cannot state the decoration FPRoundingMode here}}
    %0 = spv.FAdd %x, %x : f32 [FPRoundingMode(RTZ)]
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{is at offset 2, and OpenCL puts it at 4}}
  spv.GlobalVariable @g : !spv.ptr<CrossWorkgroup, !spv.struct<(i8 [Offset(0)], i32 [Offset(2)])>>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{has a stride of 16 bytes, and OpenCL's is 4}}
  spv.GlobalVariable @g : !spv.ptr<CrossWorkgroup, !spv.array<i32, 2 [ArrayStride(16)]>>
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{the alignment 3 is not a power of two}}
  spv.GlobalVariable @g : !spv.ptr<CrossWorkgroup, i32> [Alignment(3)]
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{has no form in LLVM IR for OpenCL}}
  spv.GlobalVariable @g : !spv.ptr<Private, i32>
}

// -----

spv.module Physical64 OpenCL {
  spv.GlobalVariable @a : !spv.ptr<CrossWorkgroup, i32> [LinkageAttributes("g", Export)]
  // expected-error @below {{two symbols have the linkage name "g"; link the module first}}
  spv.GlobalVariable @b : !spv.ptr<CrossWorkgroup, i32> [LinkageAttributes("g", Import)]
}

// -----

// A library's sin must not come to call itself.
spv.module Physical64 OpenCL {
  spv.Function @f(%x: f32) -> f32 [LinkageAttributes("_Z3sinf", Export)] {
    // expected-error @below {{this needs the builtin '_Z3sinf', but the module has another use for that name}}
    %0 = spv.CL.sin %x : f32
    spv.ReturnValue %0 : f32
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%x: f32) {
    // expected-error @below {{'spv.GL.Sin' has no form in LLVM IR for OpenCL}}
    %0 = spv.GL.Sin %x : f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%x: f32) {
    spv.ExtInst "NonSemantic.Profiler" 3(%x) : (f32) -> ()
    // expected-error @below {{the instruction set 'Vendor.std' is unknown}}
    spv.ExtInst "Vendor.std" 3(%x) : (f32) -> ()
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%x: f32) {
    // expected-error @below {{can only widen 8-bit floats, or round wider ones to the nearest}}
    %0 = spv.FConvert %x : f32 -> f8E5M2 [FPRoundingMode(RTZ)]
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{the built-in variable GlobalSize has the wrong type}}
  spv.GlobalVariable @size : !spv.ptr<Input, f32> [BuiltIn(GlobalSize)]
  spv.Function @f() {
    %0 = spv.mlir.ref @size : !spv.ptr<Input, f32>
    %1 = spv.Load %0 : !spv.ptr<Input, f32> -> f32
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  spv.SpecConstantOp @a : i32 = IAdd(@b, 1)
  spv.SpecConstantOp @b : i32 = IAdd(@a, 1)
  // expected-error @below {{@a is defined by itself}}
  spv.GlobalVariable @g : !spv.ptr<CrossWorkgroup, i32> = @a
}

// -----

spv.module Physical64 OpenCL {
  spv.Function @f(%x: i32) {
    // expected-error @below {{a value can only be replicated into a composite of its type, with at most 1048576 members}}
    %0 = spv.CompositeConstructReplicateEXT %x : i32 -> !spv.ptr<Function, i32>
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{a vector has more than 4096 lanes}}
  spv.Function @f(%x: vector<5000xi32>) {
    spv.Return
  }
}

// -----

spv.module Physical64 OpenCL {
  // expected-error @below {{has no form in LLVM IR for OpenCL}}
  spv.Function @f(%x: !spv.opaque<"handle">) {
    spv.Return
  }
}
