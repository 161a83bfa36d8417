//===- Import.cpp - LLVM IR to the LLVM dialect ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An import has four steps: read and link the inputs (Reader.cpp), rewrite what
// upstream's importer cannot take (Normalize.cpp, LongZeros.cpp), run that
// importer without losing metadata (Metadata.cpp), and verify the result.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/LLVMImport/Import.h"

#include "ImportDetail.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Support/Recovery.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Threading.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

/// Verifies what is nested in `op`, and then `op` itself.
static LogicalResult verifyTree(Operation *op, SymbolTableCollection &symbols) {
  auto isValid = [&](Block &block) {
    return llvm::all_of(block, [&](Operation &inner) {
      return succeeded(verifyTree(&inner, symbols));
    });
  };
  auto areValid = [&](ArrayRef<Block *> run) {
    return llvm::all_of(llvm::make_pointee_range(run), isValid);
  };
  for (Region &region : op->getRegions())
    if (isLarge(region) ? !allRuns(getBlocks(region), areValid)
                        : !llvm::all_of(region, isValid))
      return failure();
  OperationName name = op->getName();
  if (failed(name.verifyInvariants(op)) ||
      (op->getNumRegions() && failed(name.verifyRegionInvariants(op))))
    return failure();
  return name.hasInterface<SymbolUserOpInterface>()
             ? cast<SymbolUserOpInterface>(op).verifySymbolUses(symbols)
             : success();
}

/// Verifies as `mlir::verify` does, but leaves out what LLVM has checked: that
/// names are unique, and dominance, in the same control-flow graph.
static LogicalResult verifyOperations(ModuleOp module,
                                      const DenseSet<Operation *> &copied) {
  SymbolTableCollection tables;
  LockedSymbolTableCollection symbols(tables);
  return failableParallelForEach(
      module.getContext(),
      llvm::to_vector(llvm::make_pointer_range(module.getOps())),
      [&](Operation *symbol) {
        return copied.contains(symbol)
                   ? symbol->getName().verifyInvariants(symbol)
                   : verifyTree(symbol, symbols);
      });
}

/// Takes every step but the verification. Returns null after an error.
static OwningOpRef<ModuleOp>
readAndTranslate(ArrayRef<llvm::MemoryBufferRef> inputs, Location file,
                 const ImportOptions &options, DenseSet<Operation *> &copied) {
  llvm::LLVMContext llvmContext;
  SourcePlaces places(file);
  std::unique_ptr<llvm::Module> module =
      readModules(inputs, llvmContext, places);
  if (!module || failed(dropUnselected(*module, options.selection, places)) ||
      failed(normalizeModule(*module, places)))
    return nullptr;
  if (!options.debugInfo && !module->debug_compile_units().empty())
    llvm::StripDebugInfo(*module);

  // Upstream warns about each entry of a layout that it has no attribute for,
  // so the layout is taken off the module and translated below.
  llvm::DataLayout layout = module->getDataLayout();
  module->setDataLayout("");

  bool hasLongZeros = disguiseLongZeros(*module);
  OwningOpRef<ModuleOp> result =
      translateWithMetadata(std::move(module), places, copied);
  if (!result)
    return nullptr;
  if (hasLongZeros)
    restoreLongZeros(*result);

  MLIRContext *context = file.getContext();
  (*result)->setAttr(DLTIDialect::kDataLayoutAttrName,
                     translateDataLayout(layout, context));
  (*result)->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(context, layout.getStringRepresentation()));
  return result;
}

OwningOpRef<ModuleOp> spv::importLLVMIR(ArrayRef<llvm::MemoryBufferRef> inputs,
                                        MLIRContext *context,
                                        const ImportOptions &options) {
  assert(!inputs.empty() && "nothing to import");
  registerLLVMDialectImport(*context);
  context->loadDialect<DLTIDialect, LLVM::LLVMDialect>();

  // Upstream reports some errors with no location; those get the file's. A
  // handler that returns failure passes the diagnostic on as it is.
  Location file =
      FileLineColLoc::get(context, inputs[0].getBufferIdentifier(), 0, 0);
  ScopedDiagnosticHandler locate(context, [&](Diagnostic &diagnostic) {
    if (!isa<UnknownLoc>(diagnostic.getLocation()))
      return failure();
    context->getDiagEngine().emit(file, diagnostic.getSeverity())
        << diagnostic.str();
    return success();
  });

  // Damaged bitcode can crash LLVM's reader, and damaged debug information that
  // LLVM's verifier accepts can crash upstream's importer.
  OwningOpRef<ModuleOp> result;
  DenseSet<Operation *> copied;
  auto import = [&] {
    result = readAndTranslate(inputs, file, options, copied);
  };
  if (!options.isolate || llvm::none_of(inputs, isBitcode))
    import();
  else if (llvm::Error error = runWithRecovery(import))
    emitError(file, "LLVM cannot read this file")
        << (inputs.size() > 1 ? " or a later one: " : ": ")
        << llvm::toString(std::move(error));

  // Upstream places debug intrinsics by itself, so their dominance is new.
  if (!result || failed(options.debugInfo ? verify(*result)
                                          : verifyOperations(*result, copied)))
    return nullptr;
  return result;
}
