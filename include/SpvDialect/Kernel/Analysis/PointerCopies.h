//===- PointerCopies.h - Where pointers are copied to and from --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_POINTERCOPIES_H
#define SPVDIALECT_KERNEL_ANALYSIS_POINTERCOPIES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// Something that holds a pointer: a value, a function's parameter or result,
/// or the memory at an address.
class PointerSite {
public:
  PointerSite(Value value) : key(value.getAsOpaquePointer(), kValue) {}

  static PointerSite getParameter(LLVM::LLVMFuncOp function, unsigned index) {
    return PointerSite({function.getAsOpaquePointer(), index});
  }
  static PointerSite getResult(LLVM::LLVMFuncOp function) {
    return PointerSite({function.getAsOpaquePointer(), kResult});
  }
  static PointerSite getContents(Value address) {
    return PointerSite({address.getAsOpaquePointer(), kContents});
  }

  /// The value that this is, or null.
  Value getValue() const {
    return key.second == kValue ? Value::getFromOpaquePointer(key.first)
                                : Value();
  }

private:
  friend struct llvm::DenseMapInfo<PointerSite>;
  using Key = std::pair<const void *, unsigned>;
  static constexpr unsigned kValue = -1U, kResult = -2U, kContents = -3U;

  explicit PointerSite(Key key) : key(key) {}

  Key key;
};

} // namespace mlir::spv

template <>
struct llvm::DenseMapInfo<mlir::spv::PointerSite> {
  using Site = mlir::spv::PointerSite;
  using KeyInfo = DenseMapInfo<Site::Key>;

  static Site getEmptyKey() { return Site(KeyInfo::getEmptyKey()); }
  static Site getTombstoneKey() { return Site(KeyInfo::getTombstoneKey()); }
  static unsigned getHashValue(Site site) {
    return KeyInfo::getHashValue(site.key);
  }
  static bool isEqual(Site lhs, Site rhs) { return lhs.key == rhs.key; }
};

namespace mlir::spv {

/// The undirected graph that joins two sites when a phi, select, cast, call,
/// return, load or store copies a pointer from one to the other.
class PointerCopies {
public:
  explicit PointerCopies(mlir::ModuleOp module);

  bool isCopied(PointerSite site) const { return neighbours.contains(site); }

  /// Gives each seed its type, and each site that the seeds reach the type of
  /// the nearest. Sites that are in `types` already keep theirs, and are not
  /// crossed. All calls with one map together take linear time.
  void spread(DenseMap<PointerSite, Type> &types,
              ArrayRef<std::pair<PointerSite, Type>> seeds) const;

private:
  void join(PointerSite site, Value value);
  void visit(Operation *op, const SymbolTable &symbols);

  DenseMap<PointerSite, SmallVector<PointerSite, 2>> neighbours;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_POINTERCOPIES_H
