// SPV_InstructionOp in Base.td hides three private functions of mlir::Op, which
// give MLIR an op's hooks. If a release of MLIR renames one, the build still
// succeeds, and only the behaviour that is checked here is lost.

// RUN: spv-opt %s | FileCheck %s --check-prefix PRINT
// RUN: spv-opt %s --canonicalize | FileCheck %s --check-prefix FOLD
// RUN: spv-opt %s --cse | FileCheck %s --check-prefix TRAIT

spv.module Physical64 OpenCL {
  // Without getPrintAssemblyFn, the op prints in the generic form. Without
  // getFoldHookFn, it stays.
  // PRINT-LABEL: @constants
  // PRINT: = spv.IMul %{{[a-z0-9_]+}}, %{{[a-z0-9_]+}} : i32
  // FOLD-LABEL: @constants
  // FOLD-NEXT: %[[PRODUCT:.*]] = spv.Constant 42 : i32
  // FOLD-NEXT: spv.ReturnValue %[[PRODUCT]]
  spv.Function @constants() -> i32 {
    %six = spv.Constant 6 : i32
    %seven = spv.Constant 7 : i32
    %product = spv.IMul %six, %seven : i32
    spv.ReturnValue %product : i32
  }

  // CSE asks the function from getHasTraitFn whether an op is commutative.
  // TRAIT-LABEL: @swapped
  // TRAIT-NEXT: %[[SUM:.*]] = spv.IAdd %arg0, %arg1
  // TRAIT-NEXT: spv.ISub %arg0, %arg1
  // TRAIT-NEXT: spv.ISub %arg1, %arg0
  // TRAIT-NEXT: spv.IMul %[[SUM]], %[[SUM]]
  spv.Function @swapped(%a: i32, %b: i32) -> i32 {
    %0 = spv.IAdd %a, %b : i32
    %1 = spv.IAdd %b, %a : i32
    %2 = spv.ISub %a, %b : i32
    %3 = spv.ISub %b, %a : i32
    %4 = spv.IMul %0, %1 : i32
    %5 = spv.IMul %2, %3 : i32
    %6 = spv.IMul %4, %5 : i32
    spv.ReturnValue %6 : i32
  }
}
