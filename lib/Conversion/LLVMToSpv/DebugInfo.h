//===- DebugInfo.h - Lines and debug instructions ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_DEBUGINFO_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_DEBUGINFO_H

#include "ModuleTranslator.h"
#include "SpvDialect/Kernel/IR/Ops.h"

namespace mlir::spv::from_llvm {

/// Translates the LLVM dialect's debug attributes to OpenCL.DebugInfo.100 or
/// NonSemantic.Shader.DebugInfo.100. What neither can describe becomes an
/// opaque type or is left out; nothing here changes code.
class DebugInfoTranslator {
public:
  explicit DebugInfoTranslator(ModuleTranslator &module);

  void addVariable(LLVM::GlobalOp global);
  void enterFunction(InstructionBuilder &body, LLVM::LLVMFuncOp function);
  /// States the scope of `op`, unless it is in force.
  void enterScope(InstructionBuilder &body, Operation *op);
  /// Gives the line of `op` to the instructions that were made from it.
  void setLines(Operation *op, Block::iterator begin, Block::iterator end);
  /// Translates `llvm.intr.dbg.declare` or `llvm.intr.dbg.value`.
  void describe(InstructionBuilder &body, Operation *op, Value value);

private:
  static constexpr unsigned kMaxDepth = 200;

  bool hasInstructions() const {
    return module.options.debugFormat != DebugFormat::Lines;
  }
  bool isOpenCL() const {
    return module.options.debugFormat == DebugFormat::OpenCL;
  }
  Inst getInst(StringRef name) const;
  Attribute make(StringRef name, ArrayRef<Operand> operands);
  Attribute getString(StringAttr text);
  Attribute getSize(uint64_t bits);
  Attribute getSource(LLVM::DIFileAttr file);

  /// Memoizes `translate`, and bounds its depth.
  Attribute get(Attribute node);
  Attribute translate(Attribute node);
  Attribute getScope(LLVM::DIScopeAttr scope);
  Attribute getOpaqueType(StringAttr name);
  Attribute translateUnit(LLVM::DICompileUnitAttr unit);
  Attribute translateFunction(LLVM::DISubprogramAttr function);
  Attribute translateBasic(LLVM::DIBasicTypeAttr type);
  Attribute translateDerived(LLVM::DIDerivedTypeAttr type);
  Attribute translateArray(LLVM::DICompositeTypeAttr type);
  Attribute translateTypedef(LLVM::DIDerivedTypeAttr type);
  Attribute translateEnum(LLVM::DICompositeTypeAttr type, StringAttr name);
  Attribute translateRecord(LLVM::DICompositeTypeAttr type,
                            StringAttr givenName);
  Attribute translateSignature(LLVM::DISubroutineTypeAttr type);
  Attribute getExpression(LLVM::DIExpressionAttr expression);
  Attribute getInlinedAt(Location caller);

  ModuleTranslator &module;
  DenseMap<Attribute, Attribute> nodes;
  /// The function that each subprogram describes.
  DenseMap<Attribute, FlatSymbolRefAttr> definitions;
  /// The names of the recursive types that are being translated.
  DenseMap<Attribute, StringAttr> recursiveNames;
  /// The values and names of an enum, by its name and line.
  DenseMap<std::pair<Attribute, uint64_t>, ArrayRef<Attribute>> enumerators;
  LLVM::DICompileUnitAttr firstUnit;
  unsigned depth = 0;

  bool isInSubprogram = false;
  Block *scopeBlock = nullptr;
  std::pair<Attribute, Attribute> scopeInForce;
};

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_DEBUGINFO_H
