// RUN: spv-opt %s --spv-lower-amdgpu --split-input-file --verify-diagnostics | FileCheck %s

// One load takes two fields, and needs no copy of the packet.
// CHECK-LABEL: @packet
// CHECK-NOT: llvm.alloca
// CHECK-COUNT-2: spvk.builtin WorkgroupSize
llvm.func @packet() -> i32 {
  %packet = llvm.call_intrinsic "llvm.amdgcn.dispatch.ptr"() : () -> !llvm.ptr<4>
  %field = llvm.getelementptr %packet[4] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i8
  %xy = llvm.load %field : !llvm.ptr<4> -> i32
  llvm.return %xy : i32
}

// CHECK-LABEL: @buffer_pointer
// CHECK: llvm.cond_br
// CHECK: llvm.load {{.*}} : !llvm.ptr<1> -> f32
llvm.func @buffer_pointer(%p: !llvm.ptr<1>, %stride: i16, %size: i64, %i: i32) -> f32 {
  %buffer = llvm.call_intrinsic "llvm.amdgcn.make.buffer.rsrc"(%p, %stride, %size, %i) : (!llvm.ptr<1>, i16, i64, i32) -> !llvm.ptr<7>
  %element = llvm.getelementptr %buffer[%i] : (!llvm.ptr<7>, i32) -> !llvm.ptr<7>, f32
  %x = llvm.load %element : !llvm.ptr<7> -> f32
  llvm.return %x : f32
}

// CHECK-LABEL: @by_default
// CHECK: llvm.mlir.constant(64 : i32)
llvm.func @by_default() -> i32 {
  %size = llvm.call_intrinsic "llvm.amdgcn.wavefrontsize"() : () -> i32
  llvm.return %size : i32
}

// -----

// CHECK-LABEL: @by_processor
// CHECK: llvm.mlir.constant(32 : i32)
llvm.func @by_processor() -> i32 attributes {target_cpu = "gfx1100"} {
  %size = llvm.call_intrinsic "llvm.amdgcn.wavefrontsize"() : () -> i32
  llvm.return %size : i32
}

// -----

// CHECK-LABEL: @by_lane_number
// CHECK: spvk.warp_exchange 32
llvm.func @by_lane_number(%x: i32) -> i32 {
  %id = llvm.call_intrinsic "llvm.amdgcn.workitem.id.x"() : () -> i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %lanes = llvm.mlir.constant(124 : i32) : i32
  %bytes = llvm.shl %id, %two : i32
  %address = llvm.and %bytes, %lanes : i32
  %y = llvm.call_intrinsic "llvm.amdgcn.ds.bpermute"(%address, %x) : (i32, i32) -> i32
  llvm.return %y : i32
}

// -----

llvm.func @in_doubt(%x: i32) -> i32 {
  // expected-error @below {{nothing tells whether a wave has 32 or 64 lanes}}
  %y = llvm.call_intrinsic "llvm.amdgcn.readfirstlane"(%x) : (i32) -> i32
  llvm.call_intrinsic "llvm.amdgcn.wave.barrier"() : () -> ()
  llvm.return %y : i32
}

// -----

llvm.func @short() attributes {target_cpu = "gfx1100"} {
  llvm.return
}
// expected-error @below {{this function has waves of 64 lanes, and an earlier one of 32}}
llvm.func @long() attributes {target_cpu = "gfx1100", target_features = #llvm.target_features<["+wavefrontsize64"]>} {
  llvm.return
}

// -----

llvm.func @heap() -> i64 {
  %arguments = llvm.call_intrinsic "llvm.amdgcn.implicitarg.ptr"() : () -> !llvm.ptr<4>
  %field = llvm.getelementptr %arguments[96] : (!llvm.ptr<4>) -> !llvm.ptr<4>, i8
  // expected-error @below {{this reads offset 96 of the implicit arguments}}
  %heap = llvm.load %field : !llvm.ptr<4> -> i64
  llvm.return %heap : i64
}

// -----

llvm.func @whole_wave(%x: i32) -> i32 {
  // expected-error @below {{'llvm.amdgcn.strict.wwm' computes in inactive lanes}}
  %y = llvm.call_intrinsic "llvm.amdgcn.strict.wwm"(%x) : (i32) -> i32
  llvm.return %y : i32
}

// -----

// CHECK-LABEL: @assembly
// CHECK-NOT: inline_asm
// CHECK: spvk.inst ControlBarrier
// CHECK-NEXT: llvm.return %arg0
llvm.func @assembly(%x: i32) -> i32 {
  %same = llvm.inline_asm has_side_effects "", "=v,0" %x : (i32) -> i32
  llvm.inline_asm has_side_effects "s_waitcnt lgkmcnt(0) \n\ts_barrier ; all", "~{memory}" : () -> ()
  llvm.return %same : i32
}

// -----

llvm.func @computes(%x: i32) -> i32 {
  // expected-error @below {{the inline assembly 'v_not_b32' has no SPIR-V form}}
  %y = llvm.inline_asm "v_not_b32 $0, $1", "=v,0" %x : (i32) -> i32
  llvm.return %y : i32
}
