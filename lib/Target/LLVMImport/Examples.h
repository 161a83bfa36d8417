//===- Examples.h - Imports instructions by example -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's importer uses one thread, and builds each op's attributes anew.
// But most instructions of a large module differ from an earlier one only in
// their operands. So upstream gets one example of each kind, in a function of
// their own, and threads then copy its ops into the bodies.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TARGET_LLVMIMPORT_EXAMPLES_H
#define SPVDIALECT_LIB_TARGET_LLVMIMPORT_EXAMPLES_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"

namespace mlir::LLVM {
class ModuleImport;
} // namespace mlir::LLVM

namespace mlir::spv::detail {

class Examples {
public:
  struct Example {
    llvm::Instruction *instruction = nullptr;
    /// Null unless upstream made one valid op of the instruction's operands.
    Operation *op = nullptr;
    /// For each operand of the op, its position in the instruction.
    SmallVector<unsigned, 3> positions;
  };

  /// Notes what `function` needs. Returns false if it is left to upstream, as
  /// it is with debug information or metadata.
  bool add(llvm::Function &function);

  /// Puts the function that holds the examples at the start of `module`.
  llvm::Function *write(llvm::Module &module);

  /// Takes upstream's results, as soon as it has imported that function.
  void learn(LLVM::ModuleImport &import, MLIRContext *context);

  /// These take a part of an added function. A terminator or a phi has no
  /// example. A scalar integer has no value, and neither has an invalid
  /// constant.
  const Example &get(llvm::Instruction &instruction) const {
    return examples.find(&instruction)->second;
  }
  Value get(llvm::Constant *constant) const {
    return constants.lookup(constant);
  }
  Type get(llvm::Type *type) const { return types.lookup(type); }

private:
  /// Takes instructions for equal if their ops differ only in operands.
  struct SameKind : llvm::DenseMapInfo<llvm::Instruction *> {
    static unsigned getHashValue(const llvm::Instruction *instruction);
    static bool isEqual(const llvm::Instruction *a, const llvm::Instruction *b);
  };

  bool add(llvm::Instruction &instruction);
  bool add(llvm::Constant *constant);

  llvm::MapVector<llvm::Instruction *, Example,
                  DenseMap<llvm::Instruction *, unsigned, SameKind>>
      examples;
  llvm::MapVector<llvm::Constant *, Value> constants;
  llvm::MapVector<llvm::Type *, Type> types;
};

/// Gives an op what its instruction's example cannot. Threads call it.
using FinishOp = function_ref<void(llvm::Instruction &, Operation *)>;

/// The body of a function that `examples` took, with `place` as the location of
/// each op. Null if an example is of no use. Its ops are valid, since their
/// examples are. Changes nothing else, so threads may share the functions.
std::unique_ptr<Region> copyBody(llvm::Function &function,
                                 const Examples &examples, Location place,
                                 FinishOp finish);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_TARGET_LLVMIMPORT_EXAMPLES_H
