//===- KernelABI.cpp - The arguments of kernels ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref is a pointer, followed by what its type leaves open:
//
//   memref<?x8xf32, strided<[?, 1], offset: ?>>  ->  ptr, size 0, stride 0,
//   offset
//
// Dynamic shared memory is one more pointer, at the end.
//
//===----------------------------------------------------------------------===//

#include "DescriptorBuilder.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;
using What = spv::abi::Derivation::What;

namespace {
class Signature {
public:
  Signature(func::FuncOp kernel, const LLVMTypeConverter &converter)
      : kernel(kernel), builder(converter, kernel.getLoc(), &kernel.front()),
        layout(kernel->getParentOfType<ModuleOp>()) {}
  LogicalResult rewrite();

private:
  Value add(Type type, ArrayRef<NamedAttribute> attributes);
  Value addPointer(unsigned space, NamedAttrList attributes);
  Value addMemRef(MemRefType type, NamedAttrList attributes);
  Type getSourceType(Type type);
  unsigned getCountedBits(MemRefType type, What what, size_t dimension);
  LogicalResult addSharedMemory();

  func::FuncOp kernel;
  DescriptorBuilder builder;
  spv::LLVMLayout layout;
  SmallVector<DictionaryAttr> allAttributes;
};
} // namespace

Value Signature::add(Type type, ArrayRef<NamedAttribute> attributes) {
  allAttributes.push_back(builder.getDictionaryAttr(attributes));
  return kernel.front().addArgument(type, builder.getLoc());
}

Value Signature::addPointer(unsigned space, NamedAttrList attributes) {
  if (StringRef name = LLVM::LLVMDialect::getAlignAttrName();
      !attributes.get(name))
    attributes.set(name, builder.getI64IntegerAttr(kBufferAlignment));
  return add(LLVM::LLVMPointerType::get(builder.getContext(), space),
             attributes);
}

/// What the reflection says of `type`: it has no `index` and no memory space.
Type Signature::getSourceType(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return MemRefType::get(memref.getShape(),
                           getSourceType(memref.getElementType()),
                           memref.getLayout());
  return getElementTypeOrSelf(type).isIndex()
             ? spv::withElement(type,
                                builder.convertType(builder.getIndexType()))
             : type;
}

/// The bits of an element, if a host needs them to find this size or stride
/// from an array of bytes or of lanes, and otherwise 0.
unsigned Signature::getCountedBits(MemRefType type, What what,
                                   size_t dimension) {
  Type element = type.getElementType();
  if (isa<VectorType>(element))
    return what == What::Stride
               ? 8 * layout.getSize(builder.convertType(element))
               : 0;
  bool isLast = static_cast<int64_t>(dimension) + 1 == type.getRank();
  return what == (isLast ? What::Size : What::Stride) ? getPackedWidth(element)
                                                      : 0;
}

Value Signature::addMemRef(MemRefType type, NamedAttrList attributes) {
  Space space = getSpace(type).value_or(Space::Global);
  if (space == Space::Private) {
    emitError(builder.getLoc(), "a host cannot pass private memory; make ")
        << type << " a private attribution";
    return nullptr;
  }
  LLVM::LLVMArrayType storage = builder.getStorageType(type);
  if (getSpan(type).value_or(0)) {
    Attribute bytes = builder.getI64IntegerAttr(
        static_cast<int64_t>(layout.getSize(storage)));
    attributes.set(spvk::kBufferSize.name, bytes);
    if (attributes.get(spvk::kUniform.name))
      attributes.set(spvk::kUniform.name, bytes);
  }
  unsigned addressSpace = space == Space::Workgroup  ? spv::kLocalSpace
                          : space == Space::Constant ? spv::kConstantSpace
                                                     : spv::kGlobalSpace;
  if (attributes.get(spvk::kPushed.name)) {
    if (!getSpan(type)) {
      emitError(builder.getLoc(), "push constants have a fixed size; give ")
          << type << " a static shape and layout, or use Uniform";
      return nullptr;
    }
    addressSpace = spv::kPrivateSpace;
    attributes.set(LLVM::LLVMDialect::getByValAttrName(),
                   TypeAttr::get(storage));
    attributes.set(
        LLVM::LLVMDialect::getAlignAttrName(),
        builder.getI64IntegerAttr(static_cast<int64_t>(std::min<uint64_t>(
            layout.getAlignment(storage), kBufferAlignment))));
  }
  auto position = static_cast<uint32_t>(allAttributes.size());
  Value pointer = addPointer(addressSpace, attributes);

  SmallVector<Value> dynamic;
  auto addDynamic = [&](What what, ArrayRef<int64_t> numbers) {
    for (auto [dimension, number] : llvm::enumerate(numbers)) {
      if (ShapedType::isStatic(number))
        continue;
      spv::abi::Derivation derivation = {what, position,
                                         static_cast<uint32_t>(dimension),
                                         getCountedBits(type, what, dimension)};
      NamedAttrList derived;
      // Workgroup memory comes without a shape.
      if (space != Space::Workgroup)
        derived.set(spvk::kDerived.name,
                    builder.getAttr<spvk::DerivedAttr>(derivation));
      dynamic.push_back(add(builder.getIndexType(), derived));
    }
  };
  addDynamic(What::Size, type.getShape());
  if (!type.getLayout().isIdentity()) {
    auto [strides, offset] = type.getStridesAndOffset();
    addDynamic(What::Stride, strides);
    addDynamic(What::Offset, offset);
  }
  return builder.makeMemRef(type, pointer, dynamic);
}

LogicalResult Signature::addSharedMemory() {
  Value pointer;
  for (Operation *op : collect<gpu::DynamicSharedMemoryOp>(kernel)) {
    for (Operation *user : op->getUsers()) {
      auto metadata = dyn_cast<memref::ExtractStridedMetadataOp>(user);
      if (isa<memref::DimOp>(user) ||
          (metadata && !metadata.getSizes()[0].use_empty()))
        return emitError(user->getLoc(),
                         "a kernel is not told the size of its dynamic shared "
                         "memory; pass that as an argument");
    }
    if (!pointer)
      pointer = addPointer(spv::kLocalSpace, {});
    builder.setInsertionPoint(op);
    replaceOp(op, builder.makeMemRef(cast<MemRefType>(op->getResultTypes()[0]),
                                     pointer, builder.index(INT32_MAX)));
  }
  return success();
}

LogicalResult Signature::rewrite() {
  Block &entry = kernel.front();
  unsigned count = entry.getNumArguments();
  for (unsigned index = 0; index < count; ++index) {
    BlockArgument old = entry.getArgument(index);
    builder.setLoc(old.getLoc());
    if (isa<gpu::MMAMatrixType>(old.getType()))
      return emitError(old.getLoc(), "a host cannot pass a matrix; load it "
                                     "from a memref");
    NamedAttrList attributes(kernel.getArgAttrDict(index));
    auto memref = dyn_cast<MemRefType>(old.getType());
    if (Type source = getSourceType(old.getType());
        memref || source != builder.convertType(old.getType()))
      attributes.set(spvk::kSourceType.name, TypeAttr::get(source));
    Value value =
        memref ? addMemRef(memref, attributes) : add(old.getType(), attributes);
    if (!value)
      return failure();
    old.replaceAllUsesWith(value);
  }
  if (failed(addSharedMemory()))
    return failure();
  entry.eraseArguments(0, count);
  kernel.setFunctionType(builder.getFunctionType(entry.getArgumentTypes(),
                                                 kernel.getResultTypes()));
  kernel.setAllArgAttrs(allAttributes);
  return success();
}

LogicalResult spv::device::applyKernelABI(func::FuncOp kernel,
                                          const LLVMTypeConverter &converter) {
  return Signature(kernel, converter).rewrite();
}
