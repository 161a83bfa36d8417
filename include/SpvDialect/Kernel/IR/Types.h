//===- Types.h - Queries on the kernel IR's types ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_TYPES_H
#define SPVDIALECT_KERNEL_IR_TYPES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv {

enum AddressSpace : unsigned {
  // These have SPIR's numbers.
  kPrivateSpace,
  kGlobalSpace,
  kConstantSpace,
  kLocalSpace,
  kGenericSpace,
  // These are only for Vulkan, and have the numbers that clang gives HLSL.
  /// A global variable of which each invocation has a copy.
  kInvocationSpace = 10,
  kStorageBufferSpace,
  kUniformSpace,
  kPushConstantSpace,
};

inline bool isPointer(Value value) {
  return isa<LLVM::LLVMPointerType>(value.getType());
}

inline unsigned getSpace(Value pointer) {
  return cast<LLVM::LLVMPointerType>(pointer.getType()).getAddressSpace();
}

/// The address space of a pointer or a vector of them, or else nothing.
std::optional<unsigned> getAddressSpace(Value value);

/// Upstream's `getElementTypeOrSelf`, without its slow search on scalars.
inline Type getLaneType(Type type) {
  return isa<IntegerType, Float32Type, LLVM::LLVMPointerType>(type)
             ? type
             : getElementTypeOrSelf(type);
}

/// The bits of an integer or float, or of each lane of a vector of them.
inline unsigned getWidth(Type type) {
  auto integer = dyn_cast<IntegerType>(type);
  return integer ? integer.getWidth()
                 : getLaneType(type).getIntOrFloatBitWidth();
}
inline unsigned getWidth(Value value) { return getWidth(value.getType()); }

/// A scalar has one lane.
unsigned getLaneCount(Type type);
/// `element`, or a vector of it if there are several lanes.
Type getVectorOrScalar(Type element, unsigned lanes);
/// `element`, or a vector of it if `shape` is a vector.
Type withElement(Type shape, Type element);
Type withIntegerWidth(Type shape, unsigned width);
/// Whether neither type is a vector, or both are and have one length.
bool haveSameShape(Type first, Type second);

inline bool isAggregate(Type type) {
  return isa<LLVM::LLVMArrayType, LLVM::LLVMStructType>(type);
}

/// The members of a struct, an array or a vector. Other types have none.
uint64_t getMemberCount(Type type);
Type getMemberType(Type type, uint64_t index);

/// Whether `type` is `!llvm.target<"spirv.NAME", ...>`.
bool isHandle(Type type, StringRef name);

/// The integer parameters of an image's type: the operands of OpTypeImage.
enum ImageParameter : uint8_t {
  kImageDim,
  kImageDepth,
  kImageArrayed,
  kImageMultisampled,
  kImageSampled,
  kImageFormat,
  kImageAccess,
};
/// The values of kImageSampled. A kernel's image has neither.
constexpr unsigned kSampledImage = 1, kStorageImage = 2;

/// Finds the scalar and vector types with some property, however deep in an
/// aggregate or function type, and remembers the answers.
class TypeFinder {
public:
  explicit TypeFinder(std::function<bool(Type)> matches)
      : matches(std::move(matches)) {}

  /// The first match inside `type`, or null.
  Type findIn(Type type);
  /// The first match among the values that `op` defines or uses.
  Type findInValues(Operation *op);
  /// The first match among the types with which `op` describes memory.
  Type findInMemory(Operation *op);

private:
  std::function<bool(Type)> matches;
  DenseMap<Type, Type> found;
};

/// The value of an integer constant, or of a vector that repeats one. Undef and
/// poison read as zero, which is one of the values that they may take.
std::optional<APInt> getConstant(Value value);

/// The value of index `position` of `gep`, if it is a constant.
std::optional<int64_t> getConstantIndex(LLVM::GEPOp gep, unsigned position);

/// The attribute of a scalar constant, or the one that a vector repeats. Null
/// for a value that is no constant.
Attribute getScalarAttribute(Value value);

inline bool isUndefined(Value value) {
  return isa_and_present<LLVM::UndefOp, LLVM::PoisonOp>(value.getDefiningOp());
}

/// Whether `value` is zero, undef or poison as a whole.
inline bool isBlank(Value value) {
  return isUndefined(value) || value.getDefiningOp<LLVM::ZeroOp>();
}

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_TYPES_H
