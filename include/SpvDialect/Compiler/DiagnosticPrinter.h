//===- DiagnosticPrinter.h - Prints diagnostics as spv-compile does -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_COMPILER_DIAGNOSTICPRINTER_H
#define SPVDIALECT_COMPILER_DIAGNOSTICPRINTER_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::spv {

/// Prints a context's diagnostics while it lives. Where MLIR's own handler
/// would give line 0, this names the function in bitcode, or the word of a
/// binary.
class DiagnosticPrinter : public SourceMgrDiagnosticHandler {
public:
  /// `program` stands for the place of a diagnostic that has none.
  DiagnosticPrinter(llvm::SourceMgr &sources, MLIRContext *context,
                    raw_ostream &stream, StringRef program = {});

private:
  void print(Diagnostic &diagnostic);

  std::string program;
};

} // namespace mlir::spv

#endif // SPVDIALECT_COMPILER_DIAGNOSTICPRINTER_H
