//===- ImportDetail.h - The steps of the import that work on LLVM IR ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TARGET_LLVMIMPORT_IMPORTDETAIL_H
#define SPVDIALECT_LIB_TARGET_LLVMIMPORT_IMPORTDETAIL_H

#include "SpvDialect/Support/KernelSelection.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class LLVMContext;
class Module;
} // namespace llvm

namespace mlir::spv::detail {

/// Where the parts of a module came from: the line that debug information
/// gives, else the line of the IR's text, else the file and the function.
class SourcePlaces {
public:
  explicit SourcePlaces(Location file) : file(file) {}

  Location get() const { return file; }
  Location get(const llvm::Function &function) const;
  Location get(const llvm::Instruction &instruction) const;

  Location file;
  /// Keyed by name, because linking replaces functions and moves their bodies.
  llvm::StringMap<LocationAttr> functions;
  DenseMap<const llvm::Instruction *, LocationAttr> instructions;
};

/// Parses, verifies and links `inputs`. Returns null after reporting an error.
std::unique_ptr<llvm::Module>
readModules(ArrayRef<llvm::MemoryBufferRef> inputs,
            llvm::LLVMContext &llvmContext, SourcePlaces &places);

/// Refuses debug information that LLVM's verifier would loop on or let through.
/// Must run before that verifier.
llvm::Error checkDebugInfo(const llvm::Module &module);

/// Erases the functions and variables that `selection` has no use for.
LogicalResult dropUnselected(llvm::Module &module,
                             const KernelSelection &selection,
                             SourcePlaces &places);

/// Rewrites what upstream's import rejects or drops into what it takes, and
/// refuses what has no such form. Leaves no unreachable block.
LogicalResult normalizeModule(llvm::Module &module, SourcePlaces &places);

/// Puts blocks between each block that has very wide phis and its predecessors,
/// and returns them. Each only passes on its own phis, in the target's order.
SmallVector<llvm::BasicBlock *> addFunnels(llvm::Function &function);

/// Hides the zeros of long arrays from upstream's importer. If this returns
/// true, `restoreLongZeros` must run on the imported module.
bool disguiseLongZeros(llvm::Module &module);
void restoreLongZeros(Operation *module);

/// Runs upstream's importer, but keeps the metadata that matters to SPIR-V and
/// gives every operation a location. Returns null after reporting an error.
/// `copied` gets the functions whose bodies are known to be valid.
OwningOpRef<mlir::ModuleOp>
translateWithMetadata(std::unique_ptr<llvm::Module> module,
                      SourcePlaces &places, DenseSet<Operation *> &copied);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_TARGET_LLVMIMPORT_IMPORTDETAIL_H
