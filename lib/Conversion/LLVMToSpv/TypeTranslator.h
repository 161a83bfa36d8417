//===- TypeTranslator.h - LLVM types as SPIR-V types ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_TYPETRANSLATOR_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_TYPETRANSLATOR_H

#include "SpvDialect/Dialect/IR/Types.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

namespace mlir::spv::from_llvm {

/// Nothing for an address space that kernels lack.
std::optional<StorageClass> getStorageClassOf(unsigned addressSpace,
                                              bool isShader = false);

/// Kernels state no offsets: a driver lays types out as OpenCL C does. Each
/// type made here has the size and offsets that the LLVM type has in its
/// module, as a packed struct with padding, or as bytes, where that is the only
/// way.
///
/// Pointers inside aggregates point to bytes, so no type is recursive.
class TypeTranslator {
public:
  /// An array of more than `maxArrayLength` elements becomes a struct of an
  /// array of chunks and an array of the rest.
  TypeTranslator(LLVMLayout &layout, bool isShader,
                 uint64_t maxArrayLength = -1)
      : layout(layout), isShader(isShader), maxArrayLength(maxArrayLength) {}

  /// The type of a value, or null if SPIR-V has none.
  Type getValueType(Type type);

  /// The type of the memory that holds `type`. There always is one.
  Type getStorageType(Type type);

  /// An LLVM type that `storageType` was made from, or null. Several may have
  /// one storage type. Those of the module's declarations come first, and then
  /// those of the current function.
  Type getSourceType(Type storageType) const;

  /// Forgets which types earlier functions have used, so that no function's
  /// code depends on them. `declarations` has translated the module's
  /// declarations, and may be this object.
  void startFunction(const TypeTranslator &declarations);

  /// Whether the elements of `type` can be reached by index in its storage
  /// type.
  bool isIndexable(Type type);

  /// Whether `type` has a bool in it, which has no place in memory.
  bool holdsBool(Type type) { return getStorage(type).holdsBool; }

  /// Where a struct's member went among the padding.
  unsigned getMemberIndex(Type structType, unsigned member);

  /// The length of the chunks into which `array` is split, or 0.
  uint64_t getChunkLength(LLVM::LLVMArrayType array) const;

  /// The first of SPIR-V's limits that a type went past, or an empty string.
  StringRef getExceededLimit() const { return exceededLimit; }

private:
  struct Storage {
    Type type;
    /// What a driver aligns it to.
    uint64_t alignment = 1;
    unsigned depth = 0;
    bool holdsBool = false;
    /// Whether `getSourceType` may answer with the LLVM type.
    bool isSource = false;
  };

  Storage getStorage(Type type);
  Storage computeStorage(Type type);
  Storage computeArray(LLVM::LLVMArrayType array);
  Storage computeStruct(LLVM::LLVMStructType record);
  Type getHandleType(LLVM::LLVMTargetExtType handle);

  LLVMLayout &layout;
  /// A shader's aggregates are only values, and so have no layout.
  bool isShader;
  uint64_t maxArrayLength;
  DenseMap<Type, Storage> storages;
  DenseMap<Type, Type> declarationSources, functionSources;
  /// Null until the first function starts.
  const TypeTranslator *declarations = nullptr;
  /// Only for the structs that have padding.
  DenseMap<Type, SmallVector<unsigned>> memberIndices;
  unsigned openAggregates = 0;
  StringRef exceededLimit;
};

/// Zero, or undefined for a handle that has no null.
TypedAttr getNull(Type type);

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_TYPETRANSLATOR_H
