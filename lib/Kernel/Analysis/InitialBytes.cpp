//===- InitialBytes.cpp - The bytes that a global variable starts with ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/InitialBytes.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::spv {

static bool holdsOnlyZeros(Attribute literal) {
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(literal))
    return llvm::none_of(dense.getRawData(), [](char byte) { return byte; });
  if (auto integer = dyn_cast<IntegerAttr>(literal))
    return integer.getValue().isZero();
  return isa<LLVM::ZeroAttr, LLVM::UndefAttr, LLVM::PoisonAttr>(literal);
}

bool isZeroLiteral(Attribute literal) {
  if (auto string = dyn_cast<StringAttr>(literal))
    return string.getValue().find_first_not_of('\0') == StringRef::npos;
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(literal))
    return llvm::all_of(dense.getRawData(),
                        [](char byte) { return byte == 0; });
  return isa<LLVM::ZeroAttr>(literal);
}

bool hasInitialValue(LLVM::GlobalOp global) {
  if (Block *block = global.getInitializerBlock())
    return !isUndefined(block->getTerminator()->getOperand(0));
  Attribute value = global.getValueOrNull();
  return value && !isa<LLVM::UndefAttr, LLVM::PoisonAttr>(value);
}

bool startsBlank(LLVM::GlobalOp global) {
  if (Block *block = global.getInitializerBlock())
    return isBlank(block->getTerminator()->getOperand(0));
  return !global.getValueOrNull() || holdsOnlyZeros(global.getValueOrNull());
}

static std::optional<APInt> getBits(Attribute literal) {
  if (auto integer = dyn_cast<IntegerAttr>(literal))
    return integer.getValue();
  if (auto real = dyn_cast<FloatAttr>(literal))
    return real.getValue().bitcastToAPInt();
  return std::nullopt;
}

namespace {

struct Writer {
  std::optional<APInt> evaluate(Operation *op);
  LogicalResult write(Value value, uint64_t offset);
  LogicalResult write(Attribute literal, Type type, uint64_t offset);
  void writeFlat(function_ref<APInt()> next, Type type, uint64_t offset);
  void write(const APInt &bits, uint64_t offset);
  /// Accounts for `size` bytes that the input does not list.
  void spend(uint64_t size) {
    isTooLarge = isTooLarge || failed(budget.spend(location, size, 1));
  }

  unsigned getWidth(Type type) const {
    return type.isIntOrFloat() ? type.getIntOrFloatBitWidth()
                               : layout.getPointerWidth();
  }

  std::vector<uint8_t> &bytes;
  LLVMLayout &layout;
  InitializerBudget &budget;
  Location location;
  function_ref<uint64_t(LLVM::AddressOfOp)> getAddress;
  /// The scalars that are known.
  DenseMap<Value, APInt> numbers = DenseMap<Value, APInt>();
  /// Whether the budget has reported an error. Nothing more is then written.
  bool isTooLarge = false;
};

} // namespace

std::optional<APInt> Writer::evaluate(Operation *op) {
  Type type = op->getResult(0).getType();
  if (!type.isIntOrFloat() && !isa<LLVM::LLVMPointerType>(type))
    return std::nullopt;
  unsigned width = getWidth(type);
  SmallVector<APInt, 2> in;
  for (Value operand : op->getOperands()) {
    auto known = numbers.find(operand);
    if (known == numbers.end())
      return std::nullopt;
    in.push_back(known->second);
  }
  using namespace LLVM;
  std::optional<APInt> result =
      llvm::TypeSwitch<Operation *, std::optional<APInt>>(op)
          .Case([&](LLVM::ConstantOp op) { return getBits(op.getValue()); })
          .Case<ZeroOp, UndefOp, PoisonOp>([](auto) { return APInt(); })
          .Case([&](AddressOfOp op) { return APInt(64, getAddress(op)); })
          .Case<AddrSpaceCastOp, BitcastOp, PtrToIntOp, IntToPtrOp, TruncOp,
                ZExtOp>([&](auto) { return in[0]; })
          .Case([&](GEPOp op) -> std::optional<APInt> {
            auto [constant, terms] = layout.getOffset(op);
            APInt address = in[0] + constant;
            for (auto [index, stride] : terms)
              address += numbers[index].sextOrTrunc(width) * stride;
            return address;
          })
          .Case([&](AddOp) { return in[0] + in[1]; })
          .Case([&](SubOp) { return in[0] - in[1]; })
          .Case([&](MulOp) { return in[0] * in[1]; })
          .Case([&](XOrOp) { return in[0] ^ in[1]; })
          .Default([](auto) { return std::nullopt; });
  return result ? std::optional(result->zextOrTrunc(width)) : std::nullopt;
}

void Writer::write(const APInt &bits, uint64_t offset) {
  unsigned size = llvm::divideCeil(bits.getBitWidth(), 8);
  if (bytes.size() < offset)
    spend(offset - bytes.size());
  if (isTooLarge)
    return;
  if (bytes.size() < offset + size)
    bytes.resize(offset + size);
  APInt whole = bits.zext(8 * size);
  for (unsigned index = 0; index < size; ++index)
    bytes[offset + index] = whole.extractBitsAsZExtValue(8, 8 * index);
}

/// An attribute lists its scalars in one row, however the type nests.
void Writer::writeFlat(function_ref<APInt()> next, Type type, uint64_t offset) {
  if (type.isIntOrFloat())
    return write(next().sextOrTrunc(getWidth(type)), offset);
  uint64_t count = getMemberCount(type);
  if (count == 0)
    return;
  Type member = getMemberType(type, 0);
  uint64_t stride = layout.getSize(member);
  for (uint64_t index = 0; index < count && !isTooLarge; ++index)
    writeFlat(next, member, offset + index * stride);
}

LogicalResult Writer::write(Attribute literal, Type type, uint64_t offset) {
  if (holdsOnlyZeros(literal))
    return success();
  if (auto members = dyn_cast<ArrayAttr>(literal))
    return success(llvm::all_of(llvm::seq(members.size()), [&](size_t index) {
      return succeeded(write(members[index], getMemberType(type, index),
                             offset + layout.getOffset(type, index)));
    }));
  if (isAggregate(type) &&
      isa<SplatElementsAttr, IntegerAttr, FloatAttr>(literal))
    spend(layout.getSize(type));
  size_t index = 0;
  if (auto string = dyn_cast<StringAttr>(literal))
    writeFlat([&] { return APInt(8, uint8_t(string.getValue()[index++])); },
              type, offset);
  else if (auto integers = dyn_cast<DenseIntElementsAttr>(literal))
    writeFlat([&] { return *(integers.begin() + ptrdiff_t(index++)); }, type,
              offset);
  else if (auto reals = dyn_cast<DenseFPElementsAttr>(literal))
    writeFlat(
        [&] {
          return (*(reals.begin() + ptrdiff_t(index++))).bitcastToAPInt();
        },
        type, offset);
  else if (std::optional<APInt> bits = getBits(literal))
    writeFlat([&] { return *bits; }, type, offset);
  else
    return failure();
  return success();
}

LogicalResult Writer::write(Value value, uint64_t offset) {
  SmallVector<Operation *> insertions;
  while (
      isa<LLVM::InsertValueOp, LLVM::InsertElementOp>(value.getDefiningOp())) {
    insertions.push_back(value.getDefiningOp());
    value = insertions.back()->getOperand(0);
  }
  if (auto known = numbers.find(value); known != numbers.end())
    write(known->second, offset);
  else if (auto constant = value.getDefiningOp<LLVM::ConstantOp>();
           constant
               ? failed(write(constant.getValue(), value.getType(), offset))
               : !isBlank(value))
    return failure();

  for (Operation *op : llvm::reverse(insertions)) {
    SmallVector<int64_t> path;
    if (auto insert = dyn_cast<LLVM::InsertValueOp>(op))
      path.assign(insert.getPosition());
    else if (uint64_t lane =
                 numbers.lookup(op->getOperand(2)).getLimitedValue();
             lane < getMemberCount(value.getType()))
      path.push_back(static_cast<int64_t>(lane));
    else
      continue;
    uint64_t place = offset;
    Type type = value.getType();
    for (int64_t index : path) {
      place += layout.getOffset(type, index);
      type = getMemberType(type, index);
    }
    if (failed(write(op->getOperand(1), place)))
      return failure();
  }
  return success();
}

LogicalResult
writeInitializer(LLVM::GlobalOp global, uint64_t offset,
                 std::vector<uint8_t> &bytes, LLVMLayout &layout,
                 InitializerBudget &budget,
                 function_ref<uint64_t(LLVM::AddressOfOp)> getAddress) {
  if (startsBlank(global))
    return success();
  Writer writer = {bytes, layout, budget, global.getLoc(), getAddress};
  Block *block = global.getInitializerBlock();
  if (block)
    for (Operation &op : block->without_terminator())
      if (op.getNumResults() == 1)
        if (std::optional<APInt> number = writer.evaluate(&op))
          writer.numbers[op.getResult(0)] = *number;
  if (succeeded(
          block ? writer.write(block->getTerminator()->getOperand(0), offset)
                : writer.write(global.getValueOrNull(), global.getType(),
                               offset)))
    return failure(writer.isTooLarge);
  return emitError(global.getLoc(), "the initializer of ")
         << global.getSymNameAttr()
         << " is more than numbers, addresses and their sums; store the value "
            "at run time";
}

} // namespace mlir::spv
