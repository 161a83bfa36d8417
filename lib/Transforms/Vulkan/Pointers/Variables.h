//===- Variables.h - The typed arrays that stand for roots ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Merged roots share one variable. A buffer gets a view for each type that it
// is accessed as, all with one binding. Any other memory can have just one
// type, its unit, which is chosen from the accesses.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_VARIABLES_H
#define SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_VARIABLES_H

#include "Roots.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/InitializerBudget.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::spv::pointers {

/// An access whose `type` is a scalar or a vector, with integers in place of
/// pointers, and whose `alignment` is the best that is known.
struct VariableAccess : Access {
  /// For a matrix, a power of two that divides the bytes from row to row.
  uint64_t rowAlignment = 0;
};

struct Variable {
  Memory memory = Memory::Null;
  SmallVector<RootId, 1> members;
  SmallVector<const VariableAccess *> accesses;
  uint64_t size = 0;
  uint32_t tag = 0;
  /// The first of the two specialization constants with the address of a buffer
  /// that the host may make null, or a view of another.
  std::optional<uint32_t> addressId;
  bool isWritten = false;
  /// One of its allocas, if no other function knows of it. Otherwise null.
  Operation *localSlot = nullptr;

  /// Null if it has views.
  Type unit;
  /// An alloca or a global for each unit; made when first needed.
  llvm::SmallMapVector<Type, Operation *, 4> views;
  std::vector<uint8_t> initialBytes;

  /// Whether no other invocation can see it.
  bool isUnshared() const {
    return memory == Memory::Private || memory == Memory::Constant;
  }
};

class Variables {
public:
  Variables(ModuleOp module, CallGraph &graph, Roots &roots, LLVMLayout &layout,
            const TargetEnv &target, bool shareViews);

  /// Places the roots, and chooses the units and the tags.
  LogicalResult plan();
  /// Replaces the old globals, and tells the ABI what came of them.
  void finish();

  Variable &operator[](RootId root) { return variables[roots.getLeader(root)]; }
  uint64_t getOffset(RootId root) const { return offsets[root]; }
  /// The number that stands for the start of a variable. With an `addressId`,
  /// this is only its default.
  uint64_t getBase(const Variable &variable) const {
    return uint64_t(variable.tag) << tagShift;
  }
  /// A number's bits from this one up are the tag.
  unsigned getTagShift() const { return tagShift; }
  /// No device address has this top byte, and every 64-bit tag does.
  static constexpr uint32_t kTagMark = 0x40;

  /// Whether the target can keep this scalar in `memory`.
  bool canStore(Memory memory, Type scalar) const;
  /// Makes a global that views `variable` as `unit`, or finds one to share.
  Operation *createGlobalView(Variable &variable, Type unit);

  /// Notes that offsets into `root` are read as signed numbers.
  void limitSize(RootId root) { limited.insert(root); }

  const TargetEnv &target;

private:
  LogicalResult place(Variable &variable);
  LogicalResult chooseUnit(Variable &variable);
  Type findCommonScalar(const Variable &variable);
  Type widenUnit(const Variable &variable, Type scalar);
  LogicalResult assignTags();
  void makeUpAddresses();
  LogicalResult initialize(Variable &variable);
  bool sharesViews(const Variable &variable) const;
  void markViews();
  void addGlobalsResource(Variable &variable);

  ModuleOp module;
  CallGraph &graph;
  Roots &roots;
  LLVMLayout &layout;
  /// By root. Only the entries of leaders are used.
  std::vector<Variable> variables;
  SmallVector<uint64_t> offsets;
  InitializerBudget initializerBudget;
  unsigned tagShift = 32;
  DenseSet<RootId> limited;
  SmallVector<Operation *> oldGlobals;
  DenseMap<Attribute, unsigned> nameCounts;
  bool shareViews;
  /// By address space, type and binding.
  DenseMap<std::tuple<unsigned, Type, Attribute>, Operation *> sharedViews;
};

/// Gives one function the addresses of views. Threads share the functions, but
/// the names and the order of globals must not depend on them. So one thread
/// calls `makeGlobals` in order, and only then do the addresses get their
/// names.
class Views {
public:
  /// The address of the view of `variable` as `unit`, and what it points to.
  std::pair<Value, Type> get(Emitter &emit, Variable &variable, Type unit,
                             LLVMLayout &layout);
  void makeGlobals(Variables &variables);
  void nameGlobals();

private:
  SmallVector<std::tuple<LLVM::AddressOfOp, Variable *, Type>> unnamed;
};

/// Fills in each kernel's resources and its use of memory.
void reflectMemory(ModuleOp module);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_TRANSFORMS_VULKAN_POINTERS_VARIABLES_H
