//===- ModuleTranslator.h - Translates a whole module -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_MODULETRANSLATOR_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_MODULETRANSLATOR_H

#include "Pointees.h"
#include "Shader.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Kernel/Analysis/InitializerBudget.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Analysis/PointerCopies.h"
#include "TypeTranslator.h"

namespace mlir::spv::from_llvm {

class DebugInfoTranslator;

struct TranslationOptions {
  TargetEnv target;
  std::optional<abi::Reflection> reflection;
  DebugFormat debugFormat = DebugFormat::None;
  bool optimize = true;
  /// Whether the target has the LinkOnceODR linkage type.
  bool linkOnce = false;
  /// The version that the module will have in any case, which hints may use.
  Version version = Version::V1_0;
};

/// Collects the names and decorations of one id.
class AnnotationList {
public:
  explicit AnnotationList(MLIRContext *context, AnnotationsAttr start = {});

  void addName(StringRef name);
  /// Replaces an earlier decoration of the same kind, unless it may repeat.
  void add(Decoration decoration, ArrayRef<Operand> parameters = {});
  /// The kinds of id that some decorations are limited to.
  enum Target : uint8_t {
    Other = 0,
    Variable = 1,
    PointerParameter = 2,
    FloatConversion = 4,
    IntegerArithmetic = 8,
  };
  static Target classify(Operation *instruction);

  /// Adds the entries of `spirv.Decorations` metadata, which may be null.
  LogicalResult addMetadata(Location location, Attribute entries,
                            Target target = Other);

  AnnotationsAttr get() const {
    return AnnotationsAttr::getOrNull(context, names, decorations);
  }

private:
  MLIRContext *context;
  SmallVector<StringAttr, 1> names;
  SmallVector<DecorateAttr> decorations;
};

/// Reads metadata of the form `[enumerant, parameter...]`.
FailureOr<SmallVector<Operand>>
readEnumerant(Location location, OperandKind kind, Attribute entry);

/// What the translation of all functions shares. One translator owns the new
/// module. Other threads each have a read-only one, with caches of its own,
/// which can fill the bodies of functions but add nothing at module level.
class ModuleTranslator {
  /// What the read-only translators see of the owner.
  struct Shared {
    Shared(mlir::ModuleOp source, const TargetEnv &target);

    std::optional<ShaderTraits> shader;
    SymbolTable sourceSymbols;
    Pointees pointees;
    DenseMap<StringAttr, FunctionOp> functions;
    DenseMap<StringAttr, GlobalVariableOp> variables;
    /// Keyed by an array of whatever makes each unique.
    DenseMap<Attribute, Operation *> madeSymbols;
  };
  std::shared_ptr<Shared> shared;

public:
  ModuleTranslator(mlir::ModuleOp source, const TranslationOptions &options);
  ~ModuleTranslator();

  /// Empties the source's functions as it goes. Returns null after an error.
  OwningOpRef<ModuleOp> translate();

  mlir::ModuleOp source;
  const TranslationOptions &options;
  const bool isReadOnly = false;
  /// Only for Vulkan.
  const std::optional<ShaderTraits> &shader = shared->shader;
  LLVMLayout layout;
  TypeTranslator types;
  /// For variables with an initializer, whose arrays must fit an instruction.
  TypeTranslator initializerTypes;
  InitializerBudget initializerBudget;
  const Pointees &pointees = shared->pointees;
  /// Inserts at the end of the new module.
  InstructionBuilder builder;
  /// Null unless debug information is wanted.
  std::unique_ptr<DebugInfoTranslator> debugInfo;
  /// Whether some addition must not be fused with a multiplication.
  bool forbidsContraction = false;

  IntegerType getSizeType() {
    return builder.getIntegerType(layout.getPointerWidth());
  }

  /// The type of the value at `site`, whose LLVM type is `type`. Reports an
  /// error and returns null if there is none.
  Type getType(Location location, Type type, std::optional<PointerSite> site);
  /// Reports a type that was too large for SPIR-V.
  LogicalResult checkLimits(Location location);

  /// These return null for any other symbol.
  FunctionOp getFunction(StringAttr name) const {
    return functions.lookup(name);
  }
  GlobalVariableOp getVariable(StringAttr name) const {
    return variables.lookup(name);
  }

  /// A symbol name that nothing else has.
  StringAttr makeName(StringRef stem);
  /// A module-level instruction. Equal ones are made once. If the translator
  /// is read-only, this and the next two give null for what is not made yet.
  FlatSymbolRefAttr getSymbol(Inst inst, Type type, ArrayRef<Operand> operands);
  /// One without an id keeps its value, but only the driver may rely on that.
  FlatSymbolRefAttr getSpecConstant(std::optional<uint32_t> id,
                                    TypedAttr value);
  GlobalVariableOp getBuiltInVariable(const EnumerantInfo &builtIn, Type type);

  /// The value of `llvm.mlir.constant`, in the types of `translator`.
  Attribute translateLiteral(Location location, Attribute literal, Type type,
                             TypeTranslator &translator);
  /// A read-only variable, for a constant that is too long for one instruction.
  GlobalVariableOp addConstantVariable(TypedAttr value, uint64_t alignment);

  /// The struct that a buffer of `array` is. An empty one has a run-time
  /// length.
  Type getBlockType(LLVM::LLVMArrayType array);

private:
  /// Makes a read-only translator.
  explicit ModuleTranslator(const ModuleTranslator *owner);

  /// The symbol for `key`, which `make` adds if it is new.
  Operation *getOrMake(Attribute key, function_ref<Operation *()> make);
  LogicalResult translateBodies(ArrayRef<LLVM::LLVMFuncOp> definitions);
  void tryBodiesInParallel(ArrayRef<LLVM::LLVMFuncOp> definitions);
  Type getSizedArrayType(LLVM::GlobalOp global);
  LogicalResult declareShaderVariable(LLVM::GlobalOp global);
  void addGroupSize(ArrayRef<uint32_t> specIds);
  void addShaderModes(const abi::Kernel &kernel,
                      function_ref<void(ArrayRef<Operand>)> add);
  unsigned chooseAddressSpace(LLVM::GlobalOp global);
  LogicalResult declareVariable(LLVM::GlobalOp global);
  LogicalResult defineVariable(LLVM::GlobalOp global);
  LogicalResult checkInitializersAreAcyclic();
  void nameWorkgroupVariables();
  void inlineUsersOfWorkgroupVariables();
  LogicalResult declareFunction(LLVM::LLVMFuncOp function);
  LogicalResult annotateParameters(LLVM::LLVMFuncOp function,
                                   FunctionOp result);
  LogicalResult addEntryPoint(LLVM::LLVMFuncOp kernel);
  void addSource();
  void addLinkage(AnnotationList &annotations, Operation *result,
                  LLVM::Linkage linkage, bool isDefinition);

  OwningOpRef<ModuleOp> result;
  const SymbolTable &sourceSymbols = shared->sourceSymbols;
  DenseMap<StringAttr, FunctionOp> &functions = shared->functions;
  DenseMap<StringAttr, GlobalVariableOp> &variables = shared->variables;
  llvm::StringMap<unsigned> nameCounts;
  /// The globals whose addresses become generic. Found when first needed.
  std::optional<DenseSet<StringAttr>> genericGlobals;
};

/// The instruction that an LLVM operation on numbers is, given the same
/// operands, or `Nop`.
Inst getPlainInstruction(Operation *op);

/// LLVM allows alignments that a literal cannot hold.
inline uint32_t getAlignmentLiteral(uint64_t alignment) {
  return std::clamp<uint64_t>(alignment, 1, 1U << 31);
}

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_MODULETRANSLATOR_H
