//===- DiagnosticPrinter.cpp - Prints diagnostics that may have no line ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Compiler/DiagnosticPrinter.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using llvm::WithColor;

spv::DiagnosticPrinter::DiagnosticPrinter(llvm::SourceMgr &sources,
                                          MLIRContext *context,
                                          raw_ostream &stream,
                                          StringRef program)
    : SourceMgrDiagnosticHandler(sources, context, stream), program(program) {
  setHandler([this](Diagnostic &diagnostic) { print(diagnostic); });
}

void spv::DiagnosticPrinter::print(Diagnostic &diagnostic) {
  Location location = diagnostic.getLocation();
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (place && place.getLine() > 0)
    return emitDiagnostic(diagnostic);

  std::string prefix = place ? place.getFilename().str() : program;
  if (auto name = location->findInstanceOf<NameLoc>())
    prefix += (prefix.empty() ? "in '" : ": in '") + name.getName().str() + "'";
  if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
    WithColor::error(os, prefix);
  else if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
    WithColor::warning(os, prefix);
  else
    WithColor::remark(os, prefix);
  os << diagnostic;
  if (place && place.getColumn() > 0)
    os << " (at word " << place.getColumn() << ")";
  os << '\n';
  for (Diagnostic &note : diagnostic.getNotes())
    WithColor::note(os, prefix) << note << '\n';
}
