// RUN: spv-opt %s --spv-map-address-spaces --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: llvm.target_triple = "spirv64-unknown-unknown"
module attributes {llvm.target_triple = "nvptx64-nvidia-cuda"} {
  // CHECK: @table(1 : i32) {addr_space = 1 : i32}
  llvm.mlir.global internal constant @table(1 : i32) {addr_space = 4 : i32} : i32
  llvm.func @use(!llvm.ptr, !llvm.ptr<4>)

  // CHECK-LABEL: @variables
  // CHECK: %[[OWN:.*]] = llvm.alloca {{.*}} -> !llvm.ptr{{$}}
  // CHECK: %[[FLAT:.*]] = llvm.addrspacecast %[[OWN]] : !llvm.ptr to !llvm.ptr<4>
  // CHECK: %[[TABLE:.*]] = llvm.addrspacecast %{{.*}} : !llvm.ptr<1> to !llvm.ptr<4>
  // CHECK: llvm.store %arg0, %[[OWN]]
  // CHECK: llvm.call @use(%[[FLAT]], %[[TABLE]])
  llvm.func @variables(%one: i32) {
    %own = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %table = llvm.mlir.addressof @table : !llvm.ptr<4>
    llvm.store %one, %own : i32, !llvm.ptr
    llvm.call @use(%own, %table) : (!llvm.ptr, !llvm.ptr<4>) -> ()
    llvm.return
  }
}

// -----

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  // CHECK-LABEL: @short_pointers(%arg0: !llvm.ptr<4> {llvm.byval = !llvm.struct<(i32, i32)>})
  // CHECK: %[[FIELD:.*]] = llvm.getelementptr %arg0[0, 1] {{.*}}, !llvm.struct<(i32, i32)>
  // CHECK: %[[NUMBER:.*]] = llvm.load %[[FIELD]] : !llvm.ptr<4> -> i32
  // CHECK: llvm.inttoptr %[[NUMBER]] : i32 to !llvm.ptr<3>
  // CHECK: llvm.fence syncscope("device") acquire
  llvm.func spir_kernelcc @short_pointers(%p: !llvm.ptr<4> {llvm.byref = !llvm.struct<(ptr<5>, ptr<3>)>}) {
    %field = llvm.getelementptr %p[0, 1] : (!llvm.ptr<4>) -> !llvm.ptr<4>, !llvm.struct<(ptr<5>, ptr<3>)>
    %shared = llvm.load %field : !llvm.ptr<4> -> !llvm.ptr<3>
    llvm.fence syncscope("agent-one-as") acquire
    llvm.return
  }
}

// -----

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  // expected-error @below {{this pointer into address space 2 has no SPIR-V form}}
  llvm.func @region(!llvm.ptr<2>)
}

// -----

module attributes {llvm.target_triple = "amdgcn-amd-amdhsa"} {
  llvm.func @exchange(%p: !llvm.ptr, %new: !llvm.ptr<3>) {
    // expected-error @below {{a pointer of 32 bits can only be loaded and stored}}
    %old = llvm.atomicrmw xchg %p, %new monotonic : !llvm.ptr, !llvm.ptr<3>
    llvm.return
  }
}
