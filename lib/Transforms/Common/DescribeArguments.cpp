//===- DescribeArguments.cpp - The reflection of arguments ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescribeArguments.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

namespace mlir::spv {

/// A value with more pointers lists none, which keeps the reflection small.
constexpr size_t kMaxListedPointers = 1024;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

std::optional<abi::NumberType> describeNumber(Type type, LLVMLayout &layout) {
  auto vector = dyn_cast<VectorType>(type);
  Type lane = vector ? vector.getElementType() : type;
  auto complex = dyn_cast<ComplexType>(lane);
  Type part = complex ? complex.getElementType() : lane;
  if (!part.isIntOrFloat() || !getWidth(part) ||
      (vector && vector.getRank() > 1))
    return std::nullopt;

  abi::NumberType number;
  auto bits = IntegerType::get(type.getContext(), getWidth(part));
  // The lanes of a vector lie bit by bit.
  number.bits = vector ? bits.getWidth() : 8 * layout.getSize(bits);
  number.bits *= complex ? 2 : 1;
  number.lanes = vector ? vector.getNumElements() : 1;
  // These two spare nearly all kernels the start of MLIR's printer.
  if (lane.isInteger())
    number.name = "i" + std::to_string(bits.getWidth());
  else if (isa<Float16Type, Float32Type, Float64Type>(lane))
    number.name = "f" + std::to_string(bits.getWidth());
  else
    llvm::raw_string_ostream(number.name) << lane;
  return number;
}

static void describeMemRef(MemRefType type, LLVMLayout &layout,
                           abi::Argument &argument) {
  Type element = type.getElementType();
  argument.type = describeNumber(element, layout);
  // Only in an array do several numbers share a byte.
  if (element.isIntOrFloat() && llvm::is_contained({2U, 4U}, getWidth(element)))
    argument.type->bits = getWidth(element);

  // A dynamic number is negative, and so is left to the host.
  auto getStatic = [](int64_t number) -> uint64_t {
    return std::max<int64_t>(number, 0);
  };
  abi::ArrayLayout &array = argument.array.emplace();
  llvm::append_range(array.shape, llvm::map_range(type.getShape(), getStatic));
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (type.getLayout().isIdentity() ||
      failed(type.getStridesAndOffset(strides, offset)))
    return;
  llvm::append_range(array.strides, llvm::map_range(strides, getStatic));
  array.offset = getStatic(offset);
}

static bool mayPointToBuffer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() != kPrivateSpace &&
         pointer.getAddressSpace() != kLocalSpace;
}

ArgumentDescriber::ArgumentDescriber(CallGraph &graph, LLVMLayout &layout)
    : graph(graph), layout(layout), bufferPointers(mayPointToBuffer) {}

/// Returns false if there are too many.
bool ArgumentDescriber::findPointers(Type type, uint32_t offset,
                                     std::vector<uint32_t> &found) {
  if (mayPointToBuffer(type))
    found.push_back(offset);
  if (isAggregate(type) && bufferPointers.findIn(type) && layout.getSize(type))
    for (uint64_t member : llvm::seq(getMemberCount(type)))
      if (!findPointers(getMemberType(type, member),
                        offset + layout.getOffset(type, member), found))
        return false;
  return found.size() <= kMaxListedPointers;
}

//===----------------------------------------------------------------------===//
// Writes
//===----------------------------------------------------------------------===//

/// Adds the pointer that `use` makes of its own, if any. Returns false if it
/// may write through the pointer, or lets it out of sight.
bool ArgumentDescriber::follow(OpOperand &use,
                               SmallVectorImpl<Value> &derived) {
  Operation *op = use.getOwner();
  unsigned position = use.getOperandNumber();
  if (std::optional<Access> access = getAccess(op))
    return access->operand == position && !access->writes;
  if (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::SelectOp>(
          op)) {
    derived.push_back(op->getResult(0));
    return true;
  }
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    derived.push_back(*branch.getSuccessorBlockArgument(position));
    return true;
  }
  if (LLVM::LLVMFuncOp callee = graph.getCallee(op);
      callee && position < callee.getNumArguments()) {
    derived.push_back(callee.getArgument(position));
    return true;
  }
  if (isa<LLVM::MemcpyOp>(op))
    return position == 1;
  return isa<LLVM::ICmpOp, LLVM::DbgValueOp, LLVM::DbgDeclareOp>(op) ||
         (isa<spvk::InstOp>(op) && hasSingleEffect<MemoryEffects::Read>(op) &&
          llvm::none_of(op->getResults(), isPointer));
}

/// No pointer is searched twice. So all that a failed search has met counts as
/// written, which errs on the safe side.
bool ArgumentDescriber::isOnlyRead(Value pointer) {
  SmallVector<Value> open = {pointer}, met;
  bool result = true;
  while (result && !open.empty()) {
    Value value = open.pop_back_val();
    auto [known, isNew] = onlyRead.try_emplace(value, true);
    result = known->second;
    if (!isNew)
      continue;
    met.push_back(value);
    result = llvm::all_of(value.getUses(),
                          [&](OpOperand &use) { return follow(use, open); });
  }
  if (!result)
    for (Value value : met)
      onlyRead[value] = false;
  return result;
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

static abi::Kind getKind(Type type, bool isByValue) {
  if (std::optional<abi::Kind> kind = getDescriptorKind(type))
    return *kind;
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  if (!pointer || isByValue)
    return abi::Kind::Value;
  return pointer.getAddressSpace() == kLocalSpace ? abi::Kind::Local
                                                  : abi::Kind::Buffer;
}

FailureOr<abi::Argument> ArgumentDescriber::describe(LLVM::LLVMFuncOp kernel,
                                                     unsigned index) {
  using LLVM::LLVMDialect;
  abi::Argument argument;
  argument.name = getMetadataString(kernel, "kernel_arg_name", index);
  if (spvk::DerivedAttr derived = spvk::kDerived.get(kernel, index))
    argument.derivation = derived.getValue();
  Value parameter = kernel.getArgument(index);
  auto byValue =
      kernel.getArgAttrOfType<TypeAttr>(index, LLVMDialect::getByValAttrName());
  argument.kind = getKind(parameter.getType(), bool(byValue));
  Type type = byValue ? byValue.getValue() : parameter.getType();
  TypeAttr stated = spvk::kSourceType.get(kernel, index);
  Type source = stated ? stated.getValue() : type;

  if (argument.kind == abi::Kind::Value) {
    uint64_t size = layout.getSize(type);
    if (size > UINT32_MAX / 2)
      return emitError(kernel.getLoc(), "argument ")
             << index << " of this kernel has over 2 GiB";
    argument.size = size;
    argument.type = describeNumber(source, layout);
    if (!findPointers(type, 0, argument.pointers))
      argument.pointers.clear();
    return argument;
  }
  if (!isPointer(parameter))
    return argument;

  if (auto memref = dyn_cast<MemRefType>(source))
    describeMemRef(memref, layout, argument);
  for (StringRef name : {StringRef(spvk::kBufferSize.name),
                         LLVMDialect::getDereferenceableAttrName()})
    if (auto bytes = kernel.getArgAttrOfType<IntegerAttr>(index, name))
      argument.minSize =
          std::max(argument.minSize, bytes.getValue().getLimitedValue());
  argument.isReadOnly =
      argument.kind == abi::Kind::Buffer &&
      (getSpace(parameter) == kConstantSpace ||
       kernel.getArgAttr(index, LLVMDialect::getReadonlyAttrName()) ||
       isOnlyRead(parameter));
  return argument;
}

} // namespace mlir::spv
