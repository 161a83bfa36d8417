//===- Storage.cpp - Globals and allocas as flat arrays -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescriptorBuilder.h"
#include "SpvDialect/Conversion/LLVMLayout.h"
#include "UpstreamAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;
using namespace mlir::spv::device;

/// The initial value in dense form, or null if it cannot be read.
static DenseElementsAttr makeDense(ElementsAttr value) {
  if (auto dense = dyn_cast<DenseElementsAttr>(value))
    return dense;
  ShapedType type = value.getShapedType();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    ArrayRef<char> bytes = resource.getData();
    bool isSplat = false;
    return !type.getElementType().isInteger(1) &&
                   DenseElementsAttr::isValidRawBuffer(type, bytes, isSplat)
               ? DenseElementsAttr::getFromRawBuffer(type, bytes)
               : nullptr;
  }
  auto elements = value.tryGetValues<Attribute>();
  return elements ? DenseElementsAttr::get(type, llvm::to_vector(*elements))
                  : nullptr;
}

/// The numbers of `value` as they lie in memory, in one dimension.
static DenseElementsAttr flatten(DenseElementsAttr value, Type stored) {
  Type element = value.getElementType();
  int64_t count = value.getNumElements();
  auto row = [](int64_t length, Type type) {
    return RankedTensorType::get(length, type);
  };
  if (auto complex = dyn_cast<ComplexType>(element)) {
    SmallVector<APFloat> parts;
    for (const std::complex<APFloat> &number :
         value.getValues<std::complex<APFloat>>())
      parts.append({number.real(), number.imag()});
    return DenseElementsAttr::get(row(2 * count, complex.getElementType()),
                                  parts);
  }
  value = value.reshape(row(count, element));
  if (element == stored && !element.isInteger(1))
    return value;
  if (isa<FloatType>(element))
    value = value.bitcast(IntegerType::get(element.getContext(),
                                           element.getIntOrFloatBitWidth()));

  auto byte = IntegerType::get(element.getContext(), 8);
  if (unsigned packed = getPackedWidth(element)) {
    SmallVector<uint8_t> bytes(llvm::divideCeil(count * packed, 8));
    for (auto [index, number] : llvm::enumerate(value.getValues<APInt>()))
      bytes[index * packed / 8] |= number.getZExtValue() << index * packed % 8;
    return DenseElementsAttr::get(row(int64_t(bytes.size()), byte),
                                  ArrayRef(bytes));
  }
  Type wide = element.isInteger(1) ? byte : stored;
  return cast<DenseIntElementsAttr>(value).mapValues(
      wide, [&](const APInt &number) {
        return number.zextOrTrunc(wide.getIntOrFloatBitWidth());
      });
}

static LLVM::GlobalOp lowerGlobal(memref::GlobalOp op,
                                  const LLVMTypeConverter &converter) {
  DescriptorBuilder builder(converter, op.getOperation());
  auto refuse = [&](StringRef reason) {
    emitError(op.getLoc(), "a device cannot hold the global @")
        << op.getSymName() << ": " << reason;
    return LLVM::GlobalOp();
  };
  MemRefType type = op.getType();
  std::optional<Space> space = getSpace(type);
  auto initial = dyn_cast_or_null<ElementsAttr>(op.getInitialValueAttr());
  if (!space || space == Space::Private)
    return refuse("put it in global or workgroup memory");
  if (!getSpan(type) || (initial && !type.getLayout().isIdentity()))
    return refuse("it needs the default layout, and under 2^31 elements");

  LLVM::LLVMArrayType array = builder.getStorageType(type);
  DenseElementsAttr value;
  if (initial && !initial.empty()) {
    value = makeDense(initial);
    if (!value)
      return refuse("its data is missing; give it as a dense attribute");
    value = flatten(value, array.getElementType());
    array = LLVM::LLVMArrayType::get(value.getElementType(),
                                     value.getNumElements());
  }
  bool isConstant = op.getConstant() && space != Space::Workgroup;
  bool isExternal = op.isExternal() && space != Space::Workgroup;
  auto global = LLVM::GlobalOp::create(
      builder, array, isConstant,
      isExternal || op.isPublic() ? LLVM::Linkage::External
                                  : LLVM::Linkage::Internal,
      op.getSymName(), value,
      std::max<uint64_t>(op.getAlignment().value_or(0), kBufferAlignment),
      space == Space::Workgroup ? spv::kLocalSpace
      : isConstant              ? spv::kConstantSpace
                                : spv::kGlobalSpace);
  if (!value && !isExternal) {
    builder.createBlock(&global.getInitializerRegion());
    LLVM::ReturnOp::create(builder, LLVM::UndefOp::create(builder, array));
  }
  return global;
}

LogicalResult spv::device::lowerStorage(ModuleOp module,
                                        const LLVMTypeConverter &converter) {
  llvm::StringMap<LLVM::GlobalOp> globals;
  for (auto op :
       llvm::make_early_inc_range(module.getOps<memref::GlobalOp>())) {
    LLVM::GlobalOp global = lowerGlobal(op, converter);
    if (!global)
      return failure();
    globals[op.getSymName()] = global;
    op.erase();
  }

  for (Operation *op : collect<memref::AllocaOp, memref::GetGlobalOp>(module)) {
    DescriptorBuilder builder(converter, op);
    auto type = cast<MemRefType>(op->getResultTypes()[0]);
    Value pointer;
    if (auto use = dyn_cast<memref::GetGlobalOp>(op)) {
      pointer = LLVM::AddressOfOp::create(builder, globals[use.getName()]);
    } else {
      // One in a loop of branches must be checked for outliving its iteration.
      OpBuilder::InsertionGuard guard(builder);
      auto function = op->getParentOfType<FunctionOpInterface>();
      if (op->getParentWithTrait<OpTrait::AutomaticAllocationScope>() !=
          function)
        builder.setInsertionPointToStart(&function.front());
      pointer = LLVM::AllocaOp::create(
          builder, LLVM::LLVMPointerType::get(module.getContext()),
          builder.getStorageType(type), builder.i32(1), kBufferAlignment);
    }
    replaceOp(op, builder.makeMemRef(type, pointer));
  }
  return success();
}
