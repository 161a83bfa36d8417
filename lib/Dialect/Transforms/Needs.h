//===- Needs.h - What each part of a module needs ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_TRANSFORMS_NEEDS_H
#define SPVDIALECT_LIB_DIALECT_TRANSFORMS_NEEDS_H

#include "PlainTypes.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"

namespace mlir::spv {
class TargetEnv;
} // namespace mlir::spv

namespace mlir::spv::detail {

/// One of `capabilities`, if there are any, and either `version` or one of
/// `extensions`. Earlier choices are better.
struct Need {
  SmallVector<Capability, 2> capabilities;
  SmallVector<Extension, 1> extensions;
  Version version = Version::V1_0;
  Version lastVersion = Version::Never;

  /// The first op with this need, and the part of it that has it.
  Operation *op = nullptr;
  std::string cause;
};

/// Collects the distinct needs of a module, in the order of its ops.
class NeedCollector {
public:
  enum class Rules : uint8_t {
    /// Skips the prose of the specifications, which producers of valid modules
    /// read in different ways.
    Grammar,
    /// Adds the prose, but lets the module go on ignoring a rule that only
    /// Vulkan enforces and that most producers ignore.
    Prose,
    /// Adds those rules too.
    All,
  };

  NeedCollector(spv::ModuleOp module, Rules rules);

  std::vector<Need> collect();

private:
  /// The ops in `globals` that add a need to those collected so far.
  SmallVector<Operation *, 0> visitGlobals(ArrayRef<Operation *> globals);

  // What the grammar states, in GrammarNeeds.cpp.
  void visitOp(Operation *op);
  void visitHandWritten(Operation *op);
  void visitOperands(ArrayRef<Operand> operands);
  void visitEnumerant(OperandKind kind, uint32_t value);
  void visitAnnotations(AnnotationsAttr annotations, bool isMember = false);
  void visitAttribute(Attribute attribute);
  void visitType(Type type);
  void visitSet(StringRef name);
  void need(Inst inst);
  void need(const Availability &availability, const Twine &cause,
            bool needsAll = false);

  // What depends on a width, a storage class or a scope, in RuleNeeds.cpp.
  void applyOpRules(Operation *op, Inst inst, ArrayRef<Operand> operands);
  void applyTypeRules(Type type);
  void applyImageTypeRules(ImageType image);
  void applyImageRules(Inst inst, ArrayRef<Operand> operands);
  void applyAtomicRules(Operation *op, Inst inst);
  void applyScopeRules(const Operand &operand, bool isMemoryScope);
  void applyAccessChainRules(Operation *op, Inst inst);
  void applyUntypedChainRules(Operation *op, Type base);
  void applyDescriptorIndexRules(StorageClass storageClass, Type array,
                                 Value index);
  void applyCallRules(Operation *call);
  void applyMatrixRules(Type component);
  void applyBuiltInRules(BuiltIn builtIn, bool isAccessed);
  void applyVariableRules(Type pointer, Type data);
  void applyNarrowValueRules(Operation *op, Inst inst);
  /// The value is computed with, and not merely moved.
  void needArithmetic(Type type);
  void needStorage(StorageClass storageClass, Type data);
  void needVariablePointer(Type type);
  /// For the result of a select or a phi.
  void needPointerChoice(Value pointer);
  void need(ArrayRef<Capability> choices, const Twine &cause);
  void need(Version version, ArrayRef<Extension> extensions,
            const Twine &cause);
  void needAtMost(Version lastVersion, const Twine &cause);

  /// A mask of the 8-bit and 16-bit scalars in a value of `type`.
  unsigned getNarrowScalars(Type type);
  Type resolve(Type pointee) const;
  std::optional<uint64_t> getConstant(const Operand &operand) const;
  bool hasStage(ArrayRef<ExecutionModel> models) const;
  void add(Need need);

  spv::ModuleOp module;
  /// Copies of the collector share it.
  std::shared_ptr<const SymbolTable> symbols;
  /// What the module declares so far. May be null.
  RequirementsAttr declared;
  bool isKernel, appliesRules, appliesAllRules;
  /// Whether SPV_AMD_shader_ballot stands in for the capabilities of groups.
  bool reliesOnAMDBallot = false;
  SmallVector<ExecutionModel, 2> stages;

  Operation *current = nullptr;
  std::vector<Need> needs;
  DenseSet<const void *> visited;
  /// Every op looks in this set, which is faster without the many constants.
  DenseSet<Inst> visitedInstructions;
  /// The choices of each need that a rule has added.
  DenseSet<uint64_t> added;
  DenseMap<Type, unsigned> narrowScalars;
  PlainTypes plainTypes;
};

/// Adds to each entry point the variables that it must list at `version`, and
/// removes those that it must not.
void updateInterfaces(spv::ModuleOp module, Version version);

/// Replaces what `version` no longer has by its successor, or reports why not.
LogicalResult upgrade(spv::ModuleOp module, Version version);

/// Warns of each limit of `target` that an entry point exceeds. The entry
/// points must list all of the variables that they use.
void warnOfLimits(spv::ModuleOp module, const TargetEnv &target);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_TRANSFORMS_NEEDS_H
