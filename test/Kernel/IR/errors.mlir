// RUN: spv-opt %s --split-input-file --verify-diagnostics

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{'FAbsolute' is no instruction}}
  %0 = spvk.inst FAbsolute(%x) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{'ThreadId' is no built-in variable}}
  %0 = spvk.builtin ThreadId : i32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{fma needs 3 operands}}
  %0 = spvk.inst CL.fma(%x) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{FAbs takes at most 1 operands}}
  %0 = spvk.inst GL.FAbs(%x, %x) : (f32, f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{FAbs has a result}}
  spvk.inst GL.FAbs(%x) : (f32) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{MemoryBarrier has no result}}
  %0 = spvk.inst MemoryBarrier(%n, %n) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{cannot stand for Return}}
  spvk.inst Return() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%x: f32, %n: i32) {
  // expected-error @below {{needs a type or 'unit' in 'pointees' for each operand}}
  spvk.inst MemoryBarrier(%n, %n) {pointees = [i32]} : (i32, i32) -> ()
  llvm.return
}

// -----

// expected-error @below {{has the unknown attribute "spvk.bindings"}}
llvm.func @f() attributes {spvk.bindings}

// -----

// expected-error @below {{is no place for "spvk.restrict"}}
llvm.func @f() attributes {spvk.restrict}

// -----

// expected-error @below {{has a value of the wrong kind for "spvk.binding"}}
llvm.func @f(!llvm.ptr<1> {spvk.binding = array<i32: 0, 1>})

// -----

// expected-error @below {{unknown field 'slot'}}
llvm.func @f(!llvm.ptr<1> {spvk.binding = #spvk.binding<slot = 1>})

// -----

// expected-error @below {{expected one of size, stride}}
llvm.func @f(!llvm.ptr<1>, i32 {spvk.derived = #spvk.derived<what = length>})

// -----

// expected-error @below {{must derive argument 0 from an earlier one}}
llvm.func @f(i32 {spvk.derived = #spvk.derived<what = size, argument = 1>}, !llvm.ptr<1>)

// -----

// expected-error @below {{unknown target 'metal'}}
module attributes {spvk.target = #spvk.target<"metal">} {}

// -----

// expected-error @below {{has an entry point, but is no kernel}}
llvm.func @f() attributes {spvk.entry_point = #spvk.entry_point<>}

// -----

module attributes {spvk.abi = #spvk.abi<>} {
  // expected-error @below {{has other arguments than its entry point}}
  llvm.func spir_kernelcc @k(%x: i32) attributes {spvk.entry_point = #spvk.entry_point<>} {
    llvm.return
  }
}

// -----

module attributes {spvk.abi = #spvk.abi<>} {
  // expected-error @below {{uses resource 0, which the module does not list}}
  llvm.func spir_kernelcc @k() attributes {spvk.entry_point = #spvk.entry_point<resources = [0]>} {
    llvm.return
  }
}

// -----

// expected-error @below {{names a form that does not exist}}
module attributes {spvk.forms = "tidy"} {}

// -----

// expected-error @below {{has an unknown or malformed attribute "spv.derived"}}
llvm.func @f(i32 {spv.derived = {what = "size"}})
