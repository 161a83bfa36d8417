//===- BuiltinCall.h - One call to a builtin, and the means to replace it -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_BUILTINS_BUILTINCALL_H
#define SPVDIALECT_LIB_CONVERSION_BUILTINS_BUILTINCALL_H

#include "SpvDialect/Dialect/Grammar/Categories.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "mlir/IR/TypeUtilities.h"

#include <functional>

namespace mlir::spv::builtins {

/// What the lowerings need to know about the module and the target.
struct Environment {
  /// OpenCL's `size_t`.
  IntegerType sizeType;
  bool nativeHalf;
  /// Whether Intel's shuffles, and its block accesses, stay instructions.
  bool intelShuffles, intelBlocks;
  LLVMLayout &layout;
};

/// A call of a builtin, and the emitter of the code that replaces it.
class BuiltinCall : public Emitter {
public:
  BuiltinCall(Operation *op, ValueRange arguments, const Signature &signature,
              const Environment &environment);

  const Signature &signature;
  const Environment &environment;
  SmallVector<Value> arguments;
  /// Null for void.
  Type resultType;

  Value operator[](unsigned index) const { return arguments[index]; }
  unsigned size() const { return arguments.size(); }

  /// Reports an error that starts with the builtin's name. The lowering must
  /// then return null.
  InFlightDiagnostic refuse();
  bool isRefused() const { return refused; }

  /// Calls an instruction with exactly these operands. Returns null if `type`
  /// is null.
  Value emitExact(Inst inst, Type type, ValueRange operands);
  /// The same, but computes in float on the formats that the target lacks.
  Value emit(Inst inst, Type type, ValueRange operands);
  /// The same, but passes those formats as integers, for an instruction that
  /// only moves bits.
  Value emitOnBits(Inst inst, Type type, ValueRange operands);

  /// These three annotate the instruction that was emitted last.
  void requirePointee(unsigned operand, Type pointee);
  void decorate(Decoration decoration,
                std::optional<FPRoundingMode> rounding = {});
  void setFloat8Format(Type format);

  /// Repeats a scalar in as many lanes as `shape` has. Leaves a vector alone.
  Value broadcast(Value value, Type shape);
  Value getLane(Value vector, unsigned lane);
  /// A vector of `lanes`, or the only one.
  Value join(ValueRange lanes);
  Value isNonZero(Value value);
  /// OpenCL's truth values: 1 in a scalar, all ones in a vector.
  Value fromBool(Value condition, Type type);
  /// Whether `type` is made of floats that the target cannot compute on.
  bool isEmulated(Type type) const;
  /// `type`, with integers in place of such floats.
  Type getBitsType(Type type);

private:
  Operation *op;
  spvk::InstOp last;
  bool refused = false;
};

/// The value of an integer constant, as a number.
std::optional<uint64_t> getNumber(Value value);

/// Returns the value that replaces a call, or null if it has none.
using Lowering = std::function<Value(BuiltinCall &)>;

/// A builtin that is in no Family, because only this direction needs it. See
/// Signature::matches for the shape.
struct Builtin {
  StringLiteral name;
  StringLiteral shape;
  Value (*lower)(BuiltinCall &, Inst);
  Inst inst = Inst::Nop;
};

/// The lowering of the first row called `name` that fits `signature`, or null.
Lowering findInTable(ArrayRef<Builtin> table, StringRef name,
                     const Signature &signature);

/// Gives `lower` the instruction that `family` has for `name` and `signature`.
/// Null if it has none.
Lowering findInFamily(Family family, StringRef name, const Signature &signature,
                      Value (*lower)(BuiltinCall &, Inst));

/// Each returns null for a function that is not of its family.
Lowering findAtomic(const Signature &signature);
Lowering findConversion(const Signature &signature);
Lowering findEnqueue(const Signature &signature);
Lowering findGroup(const Signature &signature);
Lowering findImage(const Signature &signature);
Lowering findIntelSubgroup(const Signature &signature);
Lowering findMath(const Signature &signature);
Lowering findSpirvName(const Signature &signature);
Lowering findWorkItem(const Signature &signature);

/// Tries every family of OpenCL C.
Lowering findOpenCLBuiltin(const Signature &signature);

/// Takes the name of an `llvm.spv.*` intrinsic without that prefix and without
/// its types, and may make `signature` that of an OpenCL builtin.
Lowering findIntrinsic(StringRef name, std::optional<Signature> &signature);

/// Reads the built-in variable `name`, or one lane of it if the call has an
/// argument. Null if there is no such variable.
Lowering findVariable(StringRef name, const Signature &signature);

/// Replaces the loads through `address`, which is that of the external global
/// for the built-in variable `name`.
LogicalResult replaceVariableLoads(LLVM::AddressOfOp address, StringRef name,
                                   Type type, const Environment &environment);

/// Emits an OpenCL.std instruction, with the pointees that it requires.
Value emitExtended(BuiltinCall &call, Inst inst, ArrayRef<Value> operands);

/// The suffixes of a conversion's name.
struct ConversionModes {
  /// Consumes "_sat" and "_rte" and the like.
  static ConversionModes consume(StringRef &suffixes);

  bool saturates = false;
  std::optional<FPRoundingMode> rounding;
};

/// Emits a conversion instruction on the call's first argument.
Value emitConversion(BuiltinCall &call, Inst inst, ConversionModes modes);

/// Emits `atomicrmw` with the strongest ordering.
Value emitFloatAtomic(BuiltinCall &call, LLVM::AtomicBinOp operation,
                      Value pointer, Value operand);

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_LIB_CONVERSION_BUILTINS_BUILTINCALL_H
