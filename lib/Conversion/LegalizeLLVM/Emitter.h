//===- Emitter.h - A folding builder for expansions -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Expansions are formulas, and this builder lets them read as such. Every
// operation works lane by lane on vectors too. Constants fold as they are
// emitted, so one general formula also gives good code for a constant shift or
// a zero-extended operand, and keeps the initializers of globals constant.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_EMITTER_H
#define SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_EMITTER_H

#include "LegalTypes.h"

namespace mlir::spv::legalize {

using Predicate = LLVM::ICmpPredicate;
using FloatPredicate = LLVM::FCmpPredicate;

/// The value of an integer constant, or of a vector that repeats one. Undef and
/// poison read as zero, which is one of the values they may take.
std::optional<APInt> getConstant(Value value);

/// A value, or a number that takes the type of the operand beside it.
class Operand {
public:
  Operand(Value value) : value(value) {}
  Operand(int64_t number) : number(64, number, /*isSigned=*/true) {}
  Operand(APInt number) : number(std::move(number)) {}

private:
  friend class Emitter;
  Value value;
  APInt number;
};

/// The internal functions that one run of a pass has added to a module.
struct Helpers {
  explicit Helpers(Operation *module) : module(module) {}

  Operation *module;
  std::optional<SymbolTable> symbols;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
};

class Emitter {
public:
  /// Emits before `op`, at its location.
  Emitter(Operation *op, Helpers &helpers)
      : builder(op), location(op->getLoc()), helpers(helpers) {}

  OpBuilder &getBuilder() { return builder; }

  template <typename Op, typename... Args>
  Op create(Args &&...args) {
    return Op::create(builder, location, std::forward<Args>(args)...);
  }
  /// Creates the op `llvm.<name>`, which must need no attributes.
  Value createNamed(const Twine &name, Type type, ValueRange operands);
  /// Calls `llvm.<name>`, whose result has the type of its first operand.
  Value intrinsic(StringRef name, ValueRange operands);
  /// Copies `op`, with its flags, onto other operands and another result type.
  Value recreate(Operation *op, Type type, ValueRange operands);

  Value constant(Type type, const Operand &operand);
  Value floatConstant(Type type, const APFloat &number);
  Value floatConstant(Type type, double number);
  Value zero(Type type);
  Value poison(Type type);

  Value add(Value lhs, const Operand &rhs);
  Value sub(Value lhs, const Operand &rhs);
  Value mul(Value lhs, const Operand &rhs);
  Value bitAnd(Value lhs, const Operand &rhs);
  Value bitOr(Value lhs, const Operand &rhs);
  Value bitXor(Value lhs, const Operand &rhs);
  Value shl(Value lhs, const Operand &rhs);
  Value lshr(Value lhs, const Operand &rhs);
  Value ashr(Value lhs, const Operand &rhs);
  Value bitNot(Value value) { return bitXor(value, -1); }
  Value negate(Value value) { return sub(zero(value.getType()), value); }
  Value negateIf(Value condition, Value value);

  Value compare(Predicate predicate, Value lhs, const Operand &rhs);
  Value eq(Value lhs, const Operand &rhs);
  Value ne(Value lhs, const Operand &rhs);
  Value ult(Value lhs, const Operand &rhs);
  Value ugt(Value lhs, const Operand &rhs);
  Value isNegative(Value value);
  Value compare(FloatPredicate predicate, Value lhs, Value rhs);
  /// At least one of the choices must be a value.
  Value select(Value condition, const Operand &ifTrue, const Operand &ifFalse);
  /// `lhs` if it compares so to `rhs`, else `rhs`: a minimum or maximum.
  Value pick(Predicate predicate, Value lhs, const Operand &rhs);

  /// Extends or truncates to `width` bits.
  Value resize(Value value, unsigned width, bool isSigned = false);
  Value bitcast(Value value, Type type);
  /// The integer that holds the bits of a float.
  Value toBits(Value value);

  /// The members of a vector, array or struct, read off the ops that built it
  /// where possible.
  SmallVector<Value> members(Value composite);
  Value member(Value composite, uint64_t index);
  Value compose(Type type, ArrayRef<Value> members);
  Value splat(Type type, Value scalar);

  /// A private variable of `type`, at the start of the current function.
  Value allocate(Type type);
  /// The address of `pointer[index]`, for elements of `type`.
  Value elementAddress(Value pointer, Type type, Value index);

  /// Runs `body` if `condition` holds. Gives its results, or else `otherwise`.
  SmallVector<Value> ifThen(Value condition, ValueRange otherwise,
                            function_ref<SmallVector<Value>()> body);
  /// Runs `body`, which updates the state, until it returns true. Gives the
  /// last state.
  SmallVector<Value>
  repeatUntil(ValueRange initial,
              function_ref<Value(MutableArrayRef<Value> state)> body);
  /// Runs `body` on each index from 0 up to the unsigned `count`.
  void forEachIndex(Value count, function_ref<void(Value index)> body);

  /// Calls an internal function, which `body` defines on the first call with
  /// this name and these types.
  Value callHelper(const Twine &name, Type type, ValueRange arguments,
                   function_ref<Value(Emitter &, ValueRange)> body);

  /// Passes `value` through a volatile variable, which hides its origin from
  /// the driver's optimizer.
  Value makeOpaque(Value value);

private:
  Value extract(Value composite, uint64_t index);
  Value materialize(Type type, Attribute attribute);
  /// Ends the current block here, and returns the one that takes the rest.
  Block *splitBlock(TypeRange argumentTypes);
  void addArguments(Block *block, TypeRange types);

  OpBuilder builder;
  Location location;
  Helpers &helpers;
};

} // namespace mlir::spv::legalize

#endif // SPVDIALECT_LIB_CONVERSION_LEGALIZELLVM_EMITTER_H
