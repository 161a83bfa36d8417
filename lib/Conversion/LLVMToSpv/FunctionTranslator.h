//===- FunctionTranslator.h - Translates the body of a function -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One walk, in reverse post-order, builds a new body beside the old one. A
// pointer has whatever SPIR-V type its definition gives it, and is cast where a
// use needs another.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_FUNCTIONTRANSLATOR_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_FUNCTIONTRANSLATOR_H

#include "ModuleTranslator.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "SpvDialect/Kernel/IR/Ops.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Support/NearMap.h"

namespace mlir::spv::from_llvm {

inline constexpr StringLiteral kChoiceOfHandles =
    "Vulkan cannot choose between images or samplers at run time; use each in "
    "its own branch";

class FunctionTranslator {
public:
  FunctionTranslator(ModuleTranslator &module, LLVM::LLVMFuncOp source);

  /// Fills the function that `module` declared for the source. If `module` is
  /// read-only and lacks something, this fails without an error. The source
  /// keeps its meaning, so that it can be translated again.
  LogicalResult translate();

private:
  // FunctionTranslator.cpp
  LogicalResult createBlocks(ArrayRef<Block *> order);
  LogicalResult translate(Operation *op);
  Value dispatch(Operation *op, Type type);
  LogicalResult annotate(Operation *op, Value result);

  /// After an error these return a placeholder, so that callers need not check.
  /// The walk stops at the end of the operation.
  Value get(Value value);
  Value get(Value value, Type type);
  /// `pointer`, in its own storage class, with another pointee.
  Value getPointerTo(Value pointer, Type pointee);
  /// Adapts the instruction to the rules of the target's API, and creates it.
  Value emit(Inst inst, Type type, ArrayRef<Operand> operands);
  Value create(Inst inst, Type type, ArrayRef<Operand> operands);
  InFlightDiagnostic refuse();

  Value castPointer(Value pointer, Type type);
  Value getConstant(Attribute constant);
  Value getReference(FlatSymbolRefAttr symbol, Type type);
  Value getInt(Type type, int64_t value);
  Value getFloat(Type type, double value);
  bool needsZeroForUndefined(Type type);
  Value materialize(Operation *constant, Type type);

  // ControlFlow.cpp
  SmallVector<Value> getBranchOperands(Block *target, ValueRange operands);
  void translateBranch(LLVM::CondBrOp branch);
  void translateSwitch(LLVM::SwitchOp branch);
  void translateReturn(LLVM::ReturnOp exit);
  Value selectByBranch(Value condition, Value ifTrue, Value ifFalse);
  /// Nothing if `call` is no convergence marker.
  Value translateToken(Operation *op, ConvergenceMarker marker, Type type);
  void markUnstructured(ArrayRef<Block *> order);
  static LLVM::LoopUnrollAttr getUnrollHint(Operation *terminator);
  void addLoopHints(ArrayRef<Block *> order);

  // Arithmetic.cpp
  Value translatePlain(Operation *op, Type type);
  Value translateOnBools(Operation *op, Type type);
  Value translateComparison(LLVM::ICmpOp compare, Type type);
  Value translateComparison(LLVM::FCmpOp compare, Type type);
  Value translateSelect(LLVM::SelectOp select, Type type);
  Value translatePower(Operation *op, Inst inst, Type type);
  Value translateLaneAccess(Operation *op, Type type);
  Value limitLane(Value position, int64_t count);
  Value translateShuffle(LLVM::ShuffleVectorOp shuffle, Type type);
  Value translateExtraction(LLVM::ExtractValueOp extract);
  Value translateInsertion(LLVM::InsertValueOp insert, Type type);
  Type appendPath(Type aggregate, ArrayRef<int64_t> path,
                  SmallVectorImpl<Operand> &operands);
  Value splat(Value scalar, Type shape);
  Value resize(Value integer, Type type);

  // Memory.cpp
  Value translateAlloca(LLVM::AllocaOp slot);
  Value translateOffset(LLVM::GEPOp gep);
  Value translateAccessChain(LLVM::GEPOp gep);
  Value offsetByMembers(LLVM::GEPOp gep, Inst inst);
  Value offsetByBytes(LLVM::GEPOp gep, Inst inst);
  Value translateSpaceCast(LLVM::AddrSpaceCastOp op, Type type);
  Value getAccessPointer(Value address, Type accessed);
  void appendAccess(SmallVectorImpl<Operand> &operands, uint64_t alignment,
                    bool isVolatile, bool isNontemporal = false);
  Value translateLoad(LLVM::LoadOp load);
  void translateStore(LLVM::StoreOp store);
  void translateCopy(LLVM::MemcpyOp copy);
  void translateLifetime(Operation *marker, Inst inst);
  Value translateUpdate(LLVM::AtomicRMWOp update, Type type);
  Value translateExchange(LLVM::AtomicCmpXchgOp exchange, Type type);
  void translateFence(LLVM::FenceOp fence);

  // KernelAtomics.cpp
  Value emitSynchronization(Inst inst, Type type, ArrayRef<Operand> given);
  Value emitForOpenCL12(Inst inst, Type type, MutableArrayRef<Operand> operands,
                        size_t scopeAt);
  std::optional<Value> emitPlainAccess(Inst inst, Type type,
                                       ArrayRef<Operand> operands);

  // Calls.cpp
  Value translateCall(LLVM::CallOp call);
  Value translateInstruction(spvk::InstOp call, Type type);
  Value translateBuiltIn(spvk::BuiltInOp op, Type type);
  Value translatePick(spvk::PickBufferOp op);
  Value translateOnSignedImage(const InstInfo &info, Type type,
                               MutableArrayRef<Operand> operands, Type texel);
  Value accessMatrixElement(ArrayRef<Operand> operands, Type type);
  Value translateSpecConstant(spvk::SpecConstantOp op, Type type);
  Value translateFloat8Conversion(spvk::InstOp call, Type format, Type type);
  std::optional<Operand> getOperand(spvk::InstOp call, unsigned index,
                                    const OperandInfo &info, bool isConstant);
  /// The constant or the symbol that `value` is, or null.
  static Attribute getModuleLevelId(Value value);

  ModuleTranslator &module;
  TypeTranslator &types;
  LLVM::LLVMFuncOp source;
  FunctionOp result;
  InstructionBuilder builder;
  bool hasFailed = false;
  /// The last operation that `annotate` has handled, which it does only once.
  Operation *annotated = nullptr;

  NearMap<Value, Value> values;
  /// A block can become several; this is the first.
  NearMap<Block *, Block *> firstBlocks;
  /// The last block made of each one whose branch has a hint for its loop.
  DenseMap<Block *, Block *> latches;
  /// Constants and references, at the start of the entry block.
  DenseMap<Attribute, Value> constants;
  DenseMap<std::pair<Value, Type>, Value> casts;
  /// Operations made in case they are needed, and erased if they are not.
  SmallVector<Operation *> speculative;
};

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_FUNCTIONTRANSLATOR_H
