//===- FunctionConverter.h - Converts one function or initializer ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each instruction is offered to one family after another: those that LLVM has
// an operation for, those that OpenCL C has a builtin for, and last a call
// named after the instruction, which the grammar alone describes.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_FUNCTIONCONVERTER_H
#define SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_FUNCTIONCONVERTER_H

#include "ModuleConverter.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"

namespace mlir::spv::to_llvm {

/// What is known of the memory behind a pointer.
struct Origin {
  /// Nothing if its declaration is unknown.
  std::optional<bool> isVolatile;
  bool isInPackedStruct = false;
};

class FunctionConverter {
public:
  /// `prologue` takes the constants and variables.
  FunctionConverter(ModuleConverter &module, Block *prologue, bool mayCall)
      : module(module), prologue(prologue), mayCall(mayCall) {}

  void convertBody(Operation *function, LLVM::LLVMFuncOp target);

  /// These give null after an error.
  Value get(Value value);
  Value getId(Attribute id, Operation *user);

  Value allocate(Type type, Operation *user, uint64_t alignment = 0);
  /// The variable that `pointer`, a value of the source, is, if it is built in.
  Operation *findBuiltIn(Value pointer);

  ModuleConverter &module;
  /// By value of the target.
  DenseMap<Value, Origin> origins;
  bool mayContract = false;
  /// The reads of built-in variables, which go if nothing uses them.
  DenseSet<Operation *> reads;

private:
  void convert(Operation *op, Block *block);
  Value convertInstruction(Operation *op, Block *block);
  /// Leaves `converted` short after an error.
  bool getAll(ValueRange values, SmallVectorImpl<Value> &converted);
  void convertBranch(Operation *op, Block *block);
  void sweep(Block &block);

  // Constants.cpp

  void getParts(Attribute id, SmallVectorImpl<Attribute> &parts);
  Value build(Attribute id, Operation *user);
  Value buildSymbol(Operation *symbol, Operation *user);
  Value buildComposite(Type type, ArrayRef<Attribute> parts, Operation *user);
  Value buildOperation(Operation *symbol);

  Block *prologue;
  bool mayCall;
  DenseMap<Value, Value> values;
  DenseMap<Attribute, Value> ids;
  DenseMap<Block *, Block *> blocks;
  /// The hints of the loop headers that have been converted.
  DenseMap<Block *, LLVM::LoopAnnotationAttr> loops;
  /// Holds the instructions that SpecConstantOps stand for.
  Block scratch;
};

/// An instruction being converted.
class Instruction : public CallEmitter {
public:
  Instruction(FunctionConverter &function, Operation *op, Block *block)
      : CallEmitter(function.module, op, block), function(function),
        info(*getInfo(op)), inst(info.inst) {}

  unsigned size() const { return operands.size(); }
  /// A converted operand. A literal is an `i32`.
  Value operator[](unsigned index) {
    return operands[index].isLiteral() ? word(operands[index].literal)
                                       : values[index];
  }
  uint32_t getLiteral(unsigned index) const { return operands[index].literal; }
  /// The value of an operand that is a constant integer.
  std::optional<uint64_t> getKnown(unsigned index);
  /// The stored type that an operand points to, or null if its type does not
  /// say.
  Type getPointee(unsigned index);
  DecorateAttr find(Decoration decoration) const {
    return findDecoration(getAnnotations(op), decoration);
  }

  /// Reports an error that starts with the instruction's name.
  Value refuse(const Twine &reason);

  FunctionConverter &function;
  const InstInfo &info;
  Inst inst;
  /// In binary order.
  SmallVector<Operand> operands;
  /// Null for an operand that is no value.
  SmallVector<Value> values;
  /// Null for void.
  Type type;
};

/// The result, which is null for void; or nothing, if the instruction is not of
/// the family, or is a case that the family cannot express.
using Outcome = std::optional<Value>;

/// Whether `inst` is an access chain, typed or not.
bool isAccessChain(Inst inst);
/// Whether `inst` is one of OpenCL.std's on unsigned integers.
bool isUnsignedMath(Inst inst);

Outcome convertArithmetic(Instruction &in);
Outcome convertMemory(Instruction &in);
Outcome callOpenCLMath(Instruction &in);
Outcome callOpenCLAtomic(Instruction &in);
Outcome callOpenCLGroup(Instruction &in);
Outcome callOpenCLImage(Instruction &in);
Outcome callOpenCLEnqueue(Instruction &in);
Value callByInstructionName(Instruction &in);

/// Calls `access` for signed or for unsigned texels, as an image's `channel`
/// type says at run time, in SPIR-V's numbers. `type` is that of its result, or
/// null.
Value accessByChannelType(Instruction &in, Value channel, Type type,
                          function_ref<Value(bool isUnsigned)> access);

/// The value of a built-in variable.
Value readBuiltIn(FunctionConverter &function, CallEmitter &emit,
                  Operation *variable);

/// How a conversion between numbers reads its operand and gives its result.
struct Conversion {
  /// Nothing for any other instruction.
  static std::optional<Conversion> get(Instruction &in);

  Inst inst;
  /// The LLVM op, without "llvm.", if one name fits all widths.
  StringRef operation;
  bool fromUnsigned, toUnsigned;
  /// Such as "_sat_rtp", where the default would not do.
  std::string suffixes = {};
};

/// Calls a builtin that returns the instruction's result through memory.
Value callWithMemoryResult(Instruction &in, const Twine &name,
                           ArrayRef<Argument> arguments);

} // namespace mlir::spv::to_llvm

#endif // SPVDIALECT_LIB_CONVERSION_SPVTOLLVM_FUNCTIONCONVERTER_H
