// RUN: spv-opt %s --spv-legalize-booleans | FileCheck %s

// True is -1 where a sign is read.
// CHECK-LABEL: @ordered
// CHECK-COUNT-2: llvm.sext {{.*}} : vector<2xi1> to vector<2xi32>
// CHECK-NEXT:    llvm.icmp "slt" {{.*}} : vector<2xi32>
llvm.func @ordered(%a: vector<2xi1>, %b: vector<2xi1>) -> vector<2xi1> {
  %0 = llvm.icmp "slt" %a, %b : vector<2xi1>
  llvm.return %0 : vector<2xi1>
}

// CHECK-LABEL: @sum
// CHECK:         %[[SUM:.*]] = llvm.add {{.*}} : i32
// CHECK-NEXT:    llvm.trunc %[[SUM]] : i32 to i1
llvm.func @sum(%a: i1, %b: i1) -> i1 {
  %0 = llvm.add %a, %b : i1
  llvm.return %0 : i1
}

// CHECK-LABEL: @index
// CHECK-NEXT:    llvm.sext %arg1 : i1 to i32
llvm.func @index(%p: !llvm.ptr, %i: i1) -> !llvm.ptr {
  %0 = llvm.getelementptr %p[%i] : (!llvm.ptr, i1) -> !llvm.ptr, i32
  llvm.return %0 : !llvm.ptr
}

// CHECK-LABEL: @logic
// CHECK-NEXT:    llvm.xor %arg0, %arg1 : i1
// CHECK-NEXT:    llvm.icmp "ne" {{.*}} : i1
llvm.func @logic(%a: i1, %b: i1) -> i1 {
  %0 = llvm.xor %a, %b : i1
  %1 = llvm.icmp "ne" %0, %b : i1
  llvm.return %1 : i1
}
