//===- FaultReporter.h - Tells the host of traps ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_COMMON_FAULTREPORTER_H
#define SPVDIALECT_LIB_TRANSFORMS_COMMON_FAULTREPORTER_H

#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv {

/// Numbers a module's traps, and emits the code that writes such a number to
/// the fault status. docs/reference/abi.md describes the status.
class FaultReporter {
public:
  explicit FaultReporter(mlir::ModuleOp module) : module(module) {}

  /// The code of `trap`, which is never 0. Traps with the same message and
  /// place share one.
  uint32_t addFault(Operation *trap);
  /// Emits the report of the i32 `code`.
  void emitReport(Emitter &emit, Value code);
  /// Puts the faults in the module's `spvk.abi`, if any is reported.
  void finish();

private:
  LLVM::LLVMFuncOp addReportFunction();

  mlir::ModuleOp module;
  LLVM::LLVMFuncOp reportFunction;
  std::vector<abi::Fault> faults;
  /// By message, function and place.
  DenseMap<std::tuple<Attribute, Attribute, Attribute>, uint32_t> codes;
};

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_COMMON_FAULTREPORTER_H
