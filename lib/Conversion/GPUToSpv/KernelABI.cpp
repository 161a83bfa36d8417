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
#include "SpvDialect/Conversion/LLVMLayout.h"
#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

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

Value Signature::addMemRef(MemRefType type, NamedAttrList attributes) {
  Space space = getSpace(type).value_or(Space::Global);
  if (space == Space::Private) {
    emitError(builder.getLoc(), "a host cannot pass private memory; make ")
        << type << " a private attribution";
    return nullptr;
  }
  if (int64_t span = getSpan(type).value_or(0)) {
    Type element = type.getElementType();
    unsigned packed = getPackedWidth(element);
    uint64_t bytes = packed
                         ? llvm::divideCeil(span * packed, 8)
                         : span * layout.getSize(builder.convertType(element));
    attributes.set(kSizeAttrName,
                   builder.getI64IntegerAttr(static_cast<int64_t>(bytes)));
  }
  auto position = static_cast<int32_t>(allAttributes.size());
  Value pointer = addPointer(space == Space::Workgroup  ? spv::kLocalSpace
                             : space == Space::Constant ? spv::kConstantSpace
                                                        : spv::kGlobalSpace,
                             attributes);

  SmallVector<Value> dynamic;
  auto addDynamic = [&](StringRef what, ArrayRef<int64_t> numbers) {
    for (auto [dimension, number] : llvm::enumerate(numbers)) {
      if (ShapedType::isStatic(number))
        continue;
      NamedAttrList derivation, derived;
      derivation.set("what", builder.getStringAttr(what));
      derivation.set("argument", builder.getI32IntegerAttr(position));
      derivation.set("dimension", builder.getI32IntegerAttr(
                                      static_cast<int32_t>(dimension)));
      // Workgroup memory comes without a shape.
      if (space != Space::Workgroup)
        derived.set("spv.derived", builder.getDictionaryAttr(derivation));
      dynamic.push_back(add(builder.getIndexType(), derived));
    }
  };
  addDynamic("size", type.getShape());
  if (!type.getLayout().isIdentity()) {
    auto [strides, offset] = type.getStridesAndOffset();
    addDynamic("stride", strides);
    addDynamic("offset", offset);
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
