//===- Storage.cpp - Globals and allocas as flat arrays -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Storage.h"

#include "DescriptorBuilder.h"
#include "SpvDialect/Kernel/Analysis/InitializerBudget.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "UpstreamAttributes.h"
#include "mlir/IR/DialectResourceBlobManager.h"

#include <map>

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

static DenseElementsAttr makeZeros(ShapedType type) {
  Builder builder(type.getContext());
  auto complex = dyn_cast<ComplexType>(type.getElementType());
  if (!complex)
    return DenseElementsAttr::get(type,
                                  builder.getZeroAttr(type.getElementType()));
  Attribute zero = builder.getZeroAttr(complex.getElementType());
  return DenseElementsAttr::get(type,
                                Attribute(builder.getArrayAttr({zero, zero})));
}

/// Whether a splat of complex numbers is also a splat of their parts.
static bool hasEqualParts(DenseElementsAttr splat) {
  auto parts = splat.getSplatValue<ArrayAttr>();
  return parts[0] == parts[1];
}

/// The numbers of `value` as they lie in memory, in one dimension.
static DenseElementsAttr flatten(DenseElementsAttr value, Type stored) {
  Type element = value.getElementType();
  int64_t count = value.getNumElements();
  auto row = [](int64_t length, Type type) {
    return RankedTensorType::get(length, type);
  };
  if (auto complex = dyn_cast<ComplexType>(element)) {
    if (value.isSplat() && hasEqualParts(value))
      return DenseElementsAttr::get(row(2 * count, complex.getElementType()),
                                    value.getSplatValue<ArrayAttr>()[0]);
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
    auto type = row(llvm::divideCeilSigned(count * packed, 8), byte);
    if (value.isSplat())
      return DenseElementsAttr::get(
          type, APInt::getSplat(8, value.getSplatValue<APInt>()));
    SmallVector<uint8_t> bytes(type.getNumElements());
    for (auto [index, number] : llvm::enumerate(value.getValues<APInt>()))
      bytes[index * packed / 8] |= number.getZExtValue() << index * packed % 8;
    return DenseElementsAttr::get(type, ArrayRef(bytes));
  }
  Type wide = element.isInteger(1) ? byte : stored;
  return cast<DenseIntElementsAttr>(value).mapValues(
      wide, [&](const APInt &number) {
        return number.zextOrTrunc(wide.getIntOrFloatBitWidth());
      });
}

DenseElementsAttr spv::device::packElements(ElementsAttr value) {
  DenseElementsAttr dense = makeDense(value);
  return dense ? flatten(dense, IntegerType::get(value.getContext(), 8))
               : nullptr;
}

/// The numbers that `sparse` lists, by their position in the array that
/// `flatten` would make of it.
static std::map<int64_t, TypedAttr> flattenSparse(SparseElementsAttr sparse,
                                                  Type stored) {
  std::map<int64_t, TypedAttr> numbers;
  DenseElementsAttr values = sparse.getValues();
  auto indices = sparse.getIndices().getValues<uint64_t>();
  ShapedType type = sparse.getType();
  unsigned packed = getPackedWidth(type.getElementType());
  DenseSet<int64_t> seen;
  for (int64_t entry : llvm::seq(values.getNumElements())) {
    int64_t index = 0;
    for (auto [axis, size] : llvm::enumerate(type.getShape()))
      index = index * size +
              static_cast<int64_t>(indices[entry * type.getRank() + axis]);
    // Of several entries for one element, the first counts.
    if (!seen.insert(index).second)
      continue;
    DenseElementsAttr one =
        flatten(DenseElementsAttr::get(type.clone({1}),
                                       values.getValues<Attribute>()[entry]),
                stored);
    if (!packed) {
      for (auto [part, number] : llvm::enumerate(one.getValues<Attribute>()))
        numbers[index * one.getNumElements() + static_cast<int64_t>(part)] =
            cast<TypedAttr>(number);
      continue;
    }
    unsigned low = index * packed % 8;
    APInt bits =
        one.getSplatValue<APInt>() & APInt::getBitsSet(8, low, low + packed);
    TypedAttr &byte = numbers[index * packed / 8];
    if (byte)
      bits |= cast<IntegerAttr>(byte).getValue();
    byte = IntegerAttr::get(one.getElementType(), bits);
  }
  return numbers;
}

/// Gives `global`, which starts as zeros, an insertion for each listed number.
static void insertNumbers(LLVM::GlobalOp global,
                          const std::map<int64_t, TypedAttr> &numbers) {
  ImplicitLocOpBuilder builder(global.getLoc(), global.getContext());
  global.removeValueAttr();
  builder.createBlock(&global.getInitializerRegion());
  Value array = LLVM::ZeroOp::create(builder, global.getType());
  for (auto [position, number] : numbers)
    array = LLVM::InsertValueOp::create(
        builder, array, LLVM::ConstantOp::create(builder, number), position);
  LLVM::ReturnOp::create(builder, array);
}

static LLVM::GlobalOp lowerGlobal(memref::GlobalOp op,
                                  const LLVMTypeConverter &converter,
                                  spv::InitializerBudget &budget) {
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
  Type stored = array.getElementType();
  auto sparse = dyn_cast_or_null<SparseElementsAttr>(initial);
  DenseElementsAttr value;
  if (initial && !initial.empty()) {
    value = sparse ? makeZeros(sparse.getType()) : makeDense(initial);
    if (!value)
      return refuse("its data is missing; give it as a dense attribute");
    if (auto complex = dyn_cast<ComplexType>(value.getElementType());
        complex && value.isSplat() && !hasEqualParts(value) &&
        failed(budget.spend(op.getLoc(), value.getNumElements(),
                            value.getRawData().size())))
      return nullptr;
    value = flatten(value, stored);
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
  // The host may read and write such a variable by its name.
  global.setExternallyInitialized(!isConstant && !isExternal &&
                                  space != Space::Workgroup);
  if (value && sparse)
    insertNumbers(global, flattenSparse(sparse, stored));
  if (!value && !isExternal) {
    builder.createBlock(&global.getInitializerRegion());
    LLVM::ReturnOp::create(builder, LLVM::UndefOp::create(builder, array));
  }
  return global;
}

LogicalResult spv::device::lowerStorage(ModuleOp module,
                                        const LLVMTypeConverter &converter) {
  llvm::StringMap<LLVM::GlobalOp> globals;
  InitializerBudget budget;
  for (auto op :
       llvm::make_early_inc_range(module.getOps<memref::GlobalOp>())) {
    LLVM::GlobalOp global = lowerGlobal(op, converter, budget);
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
