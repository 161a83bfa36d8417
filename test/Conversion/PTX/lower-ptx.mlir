// RUN: spv-opt %s --spv-lower-ptx | FileCheck %s

// A guarded vector load is one aligned load behind a branch.
// CHECK-LABEL: @masked_load
// CHECK: llvm.cond_br %arg1, ^[[LOAD:.*]], ^[[REST:.*]](%arg2, %{{.*}} : i32, i32)
// CHECK: ^[[LOAD]]:
// CHECK-NEXT: llvm.load %arg0 {alignment = 8 : i64} : !llvm.ptr<1> -> vector<2xi32>
llvm.func @masked_load(%p: !llvm.ptr<1>, %mask: i1, %other: i32) -> !llvm.struct<(i32, i32)> {
  %0 = llvm.inline_asm has_side_effects
    "mov.u32 $1, 0x0; /* none */ @$3 ld.global.L1::evict_last.v2.b32 { $0, $1 }, [ $2 + 0 ]; // $$",
    "=r,=r,l,b,0,~{memory}" %p, %mask, %other : (!llvm.ptr<1>, i1, i32) -> !llvm.struct<(i32, i32)>
  llvm.return %0 : !llvm.struct<(i32, i32)>
}

// A guarded computation needs no branch, and may be fused without `.rn`.
// CHECK-LABEL: @guarded_sum
// CHECK-NEXT: %[[SUM:.*]] = llvm.fadd %arg0, %arg0 {fastmathFlags = #llvm.fastmath<contract>}
// CHECK-NEXT: %[[PICKED:.*]] = llvm.select %arg1, %[[SUM]], %arg0
// CHECK-NEXT: llvm.fmul %[[PICKED]], %arg0 : f32
llvm.func @guarded_sum(%x: f32, %p: i1) -> f32 {
  %0 = llvm.inline_asm "mov.f32 $0, $1; @$2 add.f32 $0, $0, $1; mul.rn.f32 $0, $0, $1;",
    "=f,f,b" %x, %p : (f32, i1) -> f32
  llvm.return %0 : f32
}

// An address that passes through 32 bits stays a pointer.
// CHECK-LABEL: @through_registers
// CHECK-NEXT: %[[SHARED:.*]] = llvm.addrspacecast %arg0 : !llvm.ptr to !llvm.ptr<3>
// CHECK-NOT: inttoptr
// CHECK: llvm.store %arg1, %[[SHARED]] atomic syncscope("block") release {alignment = 4 : i64}
llvm.func @through_registers(%p: !llvm.ptr, %x: i32) {
  llvm.inline_asm has_side_effects
    "{ .reg .u64 wide; .reg .b32 r<2>; cvta.to.shared.u64 wide, $0; cvt.u32.u64 r1, wide; st.release.cta.shared.b32 [r1], $1; }",
    "l,r" %p, %x : (!llvm.ptr, i32) -> ()
  llvm.return
}

// A copy of all or nothing needs no loop over bytes.
// CHECK-LABEL: @masked_copy
// CHECK-NOT: -> i8
// CHECK: llvm.load %arg1 {alignment = 16 : i64} : !llvm.ptr<1> -> vector<4xi32>
// CHECK-NOT: -> i8
// CHECK: llvm.store %{{.*}}, %arg0 {alignment = 16 : i64}
llvm.func @masked_copy(%to: !llvm.ptr<3>, %from: !llvm.ptr<1>, %mask: i1) {
  %none = llvm.mlir.constant(0 : i32) : i32
  %all = llvm.mlir.constant(16 : i32) : i32
  %size = llvm.select %mask, %all, %none : i1, i32
  llvm.call_intrinsic "llvm.nvvm.cp.async.cg.shared.global.16.s"(%to, %from, %size)
    : (!llvm.ptr<3>, !llvm.ptr<1>, i32) -> ()
  llvm.return
}

// CHECK-LABEL: @butterfly
// CHECK: %[[LANE:.*]] = spvk.warp_lane 32
// CHECK: %[[SOURCE:.*]] = llvm.xor %[[LANE]]
// CHECK-NEXT: spvk.warp_exchange 32{{ ?}}(%arg1) [0] from{{ ?}}(%[[SOURCE]]) mask %arg0
llvm.func @butterfly(%mask: i32, %x: f32) -> f32 {
  %distance = llvm.mlir.constant(4 : i32) : i32
  %clamp = llvm.mlir.constant(31 : i32) : i32
  %0 = llvm.call_intrinsic "llvm.nvvm.shfl.sync.bfly.f32"(%mask, %x, %distance, %clamp)
    : (i32, f32, i32, i32) -> f32
  llvm.return %0 : f32
}

// These intrinsics order or choose their operands in ways of their own.
// CHECK-LABEL: @quirks
// CHECK: %[[FUNNEL:.*]] = llvm.intr.fshl(%arg0, %arg1, %arg2)
// CHECK: llvm.select %{{.*}}, %[[FUNNEL]], %arg1
// CHECK: %[[ZEROS:.*]] = "llvm.intr.ctlz"
// CHECK: llvm.select %{{.*}}, %{{.*}}, %[[ZEROS]]
// CHECK: llvm.call @__ocml_mul_rtn_f32(%arg3, %arg3)
// CHECK: llvm.intr.ceil
// CHECK: "llvm.fptoui.sat"
llvm.func @quirks(%high: i32, %low: i32, %amount: i32, %x: f32) -> i32 {
  %true = llvm.mlir.constant(true) : i1
  %0 = llvm.call_intrinsic "llvm.nvvm.fshl.clamp.i32"(%high, %low, %amount) : (i32, i32, i32) -> i32
  %1 = llvm.call_intrinsic "llvm.nvvm.flo.u.i32"(%0, %true) : (i32, i1) -> i32
  %2 = llvm.call_intrinsic "llvm.nvvm.mul.rm.f"(%x, %x) : (f32, f32) -> f32
  %3 = llvm.call_intrinsic "llvm.nvvm.f2ui.rp"(%2) : (f32) -> i32
  %4 = llvm.add %1, %3 : i32
  llvm.return %4 : i32
}

// The front end has the registers and barriers, and refuses what is left.
// CHECK-LABEL: @for_the_front_end
// CHECK: "llvm.nvvm.read.ptx.sreg.lanemask.lt"()
// CHECK: "llvm.nvvm.barrier.cta.sync.aligned.all"
// CHECK: "llvm.nvvm.wgmma.fence.sync.aligned"()
llvm.func @for_the_front_end() -> i32 {
  %0 = llvm.inline_asm has_side_effects "mov.u32 $0, %lanemask_lt; bar.sync 0;", "=r" : () -> i32
  llvm.call_intrinsic "llvm.nvvm.wgmma.fence.sync.aligned"() : () -> ()
  llvm.return %0 : i32
}
