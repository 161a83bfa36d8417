//===- DescriptorBuilder.h - Between memrefs and pointers -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DESCRIPTORBUILDER_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DESCRIPTORBUILDER_H

#include "DeviceBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlir::spv::device {

/// Every buffer that a kernel is given, and every variable, is aligned to this.
inline constexpr unsigned kBufferAlignment = 16;

/// Lowers single ops ahead of the conversion to the LLVM dialect, with casts
/// that the conversion then cancels.
class DescriptorBuilder : public DeviceBuilder {
public:
  template <typename... Place>
  explicit DescriptorBuilder(const LLVMTypeConverter &converter, Place... place)
      : DeviceBuilder(place...), converter(converter) {}

  Type convertType(Type type) const { return converter.convertType(type); }
  Value toLLVM(Value value) {
    return retype(value, convertType(value.getType()));
  }

  /// A memref over `pointer`. `dynamic` has an index for each size, then each
  /// stride, then the offset, that does not follow from the type.
  Value makeMemRef(MemRefType type, Value pointer, ValueRange dynamic = {});
  Value getAddress(Value memref, ValueRange indices);
  /// The array that holds a memref whose span is known.
  LLVM::LLVMArrayType getStorageType(MemRefType type);

private:
  const LLVMTypeConverter &converter;
};

/// Gives a kernel the arguments of docs/gpu-input.md.
LogicalResult applyKernelABI(func::FuncOp kernel,
                             const LLVMTypeConverter &converter);

/// Replaces `memref.global`, `get_global` and `alloca`.
LogicalResult lowerStorage(mlir::ModuleOp module,
                           const LLVMTypeConverter &converter);

LogicalResult lowerAtomics(mlir::ModuleOp module,
                           const LLVMTypeConverter &converter);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_DESCRIPTORBUILDER_H
