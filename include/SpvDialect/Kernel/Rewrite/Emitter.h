//===- Emitter.h - The builder of the kernel IR -----------------*- C++ -*-===//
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

#ifndef SPVDIALECT_KERNEL_REWRITE_EMITTER_H
#define SPVDIALECT_KERNEL_REWRITE_EMITTER_H

#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"

namespace mlir::spv {

using Predicate = LLVM::ICmpPredicate;
using FloatPredicate = LLVM::FCmpPredicate;

/// The same comparison of signed, or of unsigned, numbers.
Predicate withSign(Predicate predicate, bool isSigned);

/// A value, or a number that takes the type of the operand beside it.
struct ValueOrNumber {
  ValueOrNumber(Value value) : value(value) {}
  ValueOrNumber(int64_t number) : number(64, number, /*isSigned=*/true) {}
  ValueOrNumber(APInt number) : number(std::move(number)) {}
  template <typename Enum,
            typename = std::enable_if_t<std::is_enum_v<Enum> &&
                                        !std::is_convertible_v<Enum, int64_t>>>
  ValueOrNumber(Enum enumerant)
      : ValueOrNumber(static_cast<int64_t>(enumerant)) {}

  Value value;
  APInt number;
};

/// Adds internal functions and variables to a module, under names of their own.
class Helpers {
public:
  explicit Helpers(Operation *module) : module(module) {}

  /// The table is made when it is first needed, which is seldom.
  SymbolTable &getSymbols() {
    return symbols ? *symbols : symbols.emplace(module);
  }

  /// Adds a global without a value, under `name` or a free name like it.
  LLVM::GlobalOp addGlobal(const Twine &name, Type type, unsigned addressSpace,
                           LLVM::Linkage linkage = LLVM::Linkage::Internal);
  /// Likewise adds a function that only returns, and has no result.
  LLVM::LLVMFuncOp addProcedure(StringRef name, ArrayRef<Type> parameters);

private:
  friend class Emitter;

  Operation *module;
  std::optional<SymbolTable> symbols;
  llvm::StringMap<LLVM::LLVMFuncOp> functions;
};

class Emitter : public ImplicitLocOpBuilder {
public:
  /// Emits before `op`, at its location. Only `callHelper` needs `helpers`.
  explicit Emitter(Operation *op) : ImplicitLocOpBuilder(op->getLoc(), op) {}
  Emitter(Operation *op, Helpers &helpers) : Emitter(op) {
    this->helpers = &helpers;
  }

  /// Creates the op `llvm.<name>`, which must need no attributes.
  Value createNamed(const Twine &name, Type type, ValueRange operands);
  /// Calls `llvm.<name>`, whose result has the type of its first operand.
  Value intrinsic(StringRef name, ValueRange operands);
  /// Copies `op`, with its flags, onto other operands and another result type.
  Value recreate(Operation *op, Type type, ValueRange operands);

  /// Emits a SPIR-V instruction. If it has no result, `type` and the returned
  /// value are null.
  Value instruction(Inst inst, Type type, ValueRange operands,
                    LLVM::FastmathFlags flags = {});
  /// Reads a built-in variable, as an i32 unless `type` is given.
  Value builtIn(BuiltIn variable, Type type = {});

  Value constant(Type type, const ValueOrNumber &operand);
  /// A constant i32, such as a scope or another enumerant.
  Value word(const ValueOrNumber &number) {
    return constant(getI32Type(), number);
  }
  Value floatConstant(Type type, const APFloat &number);
  Value floatConstant(Type type, double number);
  Value zero(Type type);
  Value poison(Type type);

  Value add(Value lhs, const ValueOrNumber &rhs);
  Value sub(Value lhs, const ValueOrNumber &rhs);
  Value mul(Value lhs, const ValueOrNumber &rhs);
  Value bitAnd(Value lhs, const ValueOrNumber &rhs);
  Value bitOr(Value lhs, const ValueOrNumber &rhs);
  Value bitXor(Value lhs, const ValueOrNumber &rhs);
  Value shl(Value lhs, const ValueOrNumber &rhs);
  Value lshr(Value lhs, const ValueOrNumber &rhs);
  Value ashr(Value lhs, const ValueOrNumber &rhs);
  Value bitNot(Value value) { return bitXor(value, -1); }
  Value negate(Value value) { return sub(zero(value.getType()), value); }
  Value negateIf(Value condition, Value value);

  Value compare(Predicate predicate, Value lhs, const ValueOrNumber &rhs);
  Value eq(Value lhs, const ValueOrNumber &rhs);
  Value ne(Value lhs, const ValueOrNumber &rhs);
  Value ult(Value lhs, const ValueOrNumber &rhs);
  Value ugt(Value lhs, const ValueOrNumber &rhs);
  Value isNegative(Value value);
  Value compare(FloatPredicate predicate, Value lhs, Value rhs);
  /// At least one of the choices must be a value.
  Value select(Value condition, const ValueOrNumber &ifTrue,
               const ValueOrNumber &ifFalse);
  /// `lhs` if it compares so to `rhs`, else `rhs`: a minimum or maximum.
  Value pick(Predicate predicate, Value lhs, const ValueOrNumber &rhs);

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
  /// A scalar is its own only lane.
  SmallVector<Value> lanes(Value value);
  Value joinLanes(Type type, ArrayRef<Value> lanes);
  Value joinLanes(ArrayRef<Value> lanes) {
    return joinLanes(getVectorOrScalar(lanes[0].getType(), lanes.size()),
                     lanes);
  }
  /// Builds a value of `type` by applying `compute` to each lane of the
  /// operands. A scalar operand goes to every lane.
  Value mapLanes(Type type, ValueRange operands,
                 function_ref<Value(Type, ValueRange)> compute);

  /// A private variable of `type`, at the start of the current function.
  Value allocate(Type type);
  Value addressOf(LLVM::GlobalOp global);
  /// The address of `pointer[index]`, for elements of `type`.
  Value elementAddress(Value pointer, Type type, Value index);

  /// Runs `body` if `condition` holds. Gives its results, or else `otherwise`.
  SmallVector<Value> ifThen(Value condition, ValueRange otherwise,
                            function_ref<SmallVector<Value>()> body);
  void ifThen(Value condition, function_ref<void()> body);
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
  template <typename Op>
  Value binary(Value lhs, const ValueOrNumber &rhs);
  Value extract(Value composite, uint64_t index);
  Value materialize(Type type, Attribute attribute);
  /// Ends the current block here, and returns the one that takes the rest.
  Block *splitBlock(TypeRange argumentTypes);
  void addArguments(Block *block, TypeRange types);

  Helpers *helpers = nullptr;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_REWRITE_EMITTER_H
