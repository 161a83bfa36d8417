//===- Rewriting.h - The two drivers of the legalization passes -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `expandOps` replaces single ops by code of the same types; `retypeValues`
// gives every value of some types a new one. On a module that needs neither,
// each is one walk that changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_REWRITE_REWRITING_H
#define SPVDIALECT_KERNEL_REWRITE_REWRITING_H

#include "Emitter.h"

namespace mlir::spv {

enum class Outcome : uint8_t { Unchanged, Changed, Failed };

/// A pass whose work has an Outcome. If it changes nothing, MLIR need not
/// verify the module again.
template <typename Base>
class RewritingPass : public Base {
public:
  using Base::Base;

private:
  virtual Outcome rewrite(mlir::ModuleOp module) = 0;

  LogicalResult run(mlir::ModuleOp module) final {
    Outcome outcome = rewrite(module);
    if (outcome == Outcome::Unchanged)
      this->markAllAnalysesPreserved();
    return failure(outcome == Outcome::Failed);
  }
};

/// What becomes of an op.
class Rewrite {
public:
  /// The op is erased, and `replacement` stands for its result.
  Rewrite(Value replacement) : Rewrite(Kind::Erase, replacement) {}
  /// An error has been reported.
  Rewrite(const InFlightDiagnostic &) : Rewrite(Kind::Fail, {}) {}
  /// The op, which has no result, is erased.
  static Rewrite erase() { return {Kind::Erase, {}}; }
  /// The op stays, perhaps modified.
  static Rewrite keep() { return {Kind::Keep, {}}; }

  bool keepsOp() const { return kind == Kind::Keep; }
  LogicalResult applyTo(Operation *op) const;

private:
  enum class Kind : uint8_t { Keep, Erase, Fail };
  Rewrite(Kind kind, Value replacement)
      : kind(kind), replacement(replacement) {}

  Kind kind;
  Value replacement;
};

/// Applies `expand` to each op that `needsExpansion`. It may split blocks.
/// Threads share the search, so `needsExpansion` may not even fill a cache.
Outcome expandOps(mlir::ModuleOp module,
                  function_ref<bool(Operation *)> needsExpansion,
                  function_ref<Rewrite(Emitter &, Operation *)> expand);
/// Does the same for `ops`, which are in the order that `findOps` gives.
Outcome expandOps(mlir::ModuleOp module, ArrayRef<Operation *> ops,
                  function_ref<Rewrite(Emitter &, Operation *)> expand);
/// Does the same in functions of legal types. Threads share the functions, so
/// `expand` has no helpers, changes nothing outside its function, and does not
/// fail.
void expandInParallel(ArrayRef<Operation *> ops,
                      function_ref<Rewrite(Emitter &, Operation *)> expand);

/// An op that uses or defines a value whose type changes. Its operands are
/// already the new values.
struct RetypedOp {
  Operation *op;
  SmallVector<Type, 3> oldOperandTypes;
  /// Both are null without a result.
  Type oldType, newType;

  Value operand(unsigned index) const { return op->getOperand(index); }
  /// Reports that the op has no rule for these types.
  InFlightDiagnostic refuse() const;
};

/// Changes the scalar and vector types by `convert`, also inside aggregates and
/// signatures. Ops that only pass values on follow by themselves. The others go
/// to `rewrite` in dominance order; one that it keeps gets its new result type.
Outcome
retypeValues(mlir::ModuleOp module, function_ref<Type(Type)> convert,
             function_ref<Rewrite(Emitter &, const RetypedOp &)> rewrite);

/// Whether `op` is an instruction or native intrinsic that computes each lane
/// of its result from the same lane of its operands.
bool isLanewise(Operation *op);

/// Removes the parameter attributes that describe a value of the old type.
DictionaryAttr dropValueAttributes(DictionaryAttr attributes);

/// Makes `op` switch on `selector`, the zero extension of its old one.
void widenSwitch(LLVM::SwitchOp op, Value selector);

/// Whether the operands of an integer instruction are read as signed.
bool readsSigned(Operation *op);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_REWRITING_H
