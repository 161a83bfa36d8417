// RUN: spv-opt %s --split-input-file --verify-diagnostics --verify-legal-llvm

llvm.func @legal(%x: vector<3xf32>, %c: vector<3xi1>) -> vector<3xf32> {
  %0 = llvm.intr.sqrt(%x) : (vector<3xf32>) -> vector<3xf32>
  %1 = llvm.select %c, %0, %x : vector<3xi1>, vector<3xf32>
  llvm.return %1 : vector<3xf32>
}

// -----

// expected-error @+1 {{'llvm.func' is not in the legal form: it has a value of type 'i24'}}
llvm.func @odd(!llvm.struct<(i32, i24)>)

// -----

// expected-error @+1 {{it has 'i1' in memory}}
llvm.mlir.global @flag(true) : i1

// -----

llvm.func @sum(%a: i1) -> i1 {
  // expected-error @+1 {{it uses i1 as a number}}
  %0 = llvm.add %a, %a : i1
  llvm.return %0 : i1
}

// -----

llvm.func @swap(%x: i32) -> i32 {
  // expected-error @+1 {{'llvm.intr.bswap' is not in the legal form: it has no SPIR-V instruction}}
  %0 = llvm.intr.bswap(%x) : (i32) -> i32
  llvm.return %0 : i32
}

// -----

// expected-error @+1 {{unsupported type 'vector<[4]xf32>': SPIR-V has no scalable vectors}}
llvm.func @scalable(vector<[4]xf32>)

// -----

// expected-error @+1 {{unsupported type 'vector<5000xi8>': the limit is 4096 elements}}
llvm.func @long(vector<5000xi8>)

// -----

// expected-error @+1 {{unsupported type 'f80': SPIR-V has no such float format}}
llvm.func @extended(f80)
