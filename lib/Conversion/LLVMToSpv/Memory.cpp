//===- Memory.cpp - Variables, addresses, memory accesses and atomics -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

static Type getPointee(Value pointer) {
  return cast<PointerType>(pointer.getType()).getPointeeType();
}

static Type withPointee(Value pointer, Type pointee) {
  return getPointerType(pointee, *getStorageClass(pointer.getType()));
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

Value FunctionTranslator::translateAlloca(LLVM::AllocaOp slot) {
  unsigned space = getSpace(slot);
  if (space != kPrivateSpace && space != kGenericSpace)
    refuse() << "alloca can only make private memory, in address space 0";

  Type element = slot.getElemType();
  Type type = isa<LLVM::LLVMPointerType>(element)
                  ? module.getType(slot.getLoc(), element,
                                   PointerSite::getContents(slot))
                  : types.getStorageType(element);
  hasFailed |= !type;
  if (!type)
    return nullptr;

  APInt count;
  if (matchPattern(slot.getArraySize(), m_ConstantInt(&count))) {
    if (count.ugt(1))
      type = getArrayType(type, count.getLimitedValue());
  } else if (Attribute length = getModuleLevelId(get(slot.getArraySize()));
             isa_and_present<FlatSymbolRefAttr>(length)) {
    type = ArrayType::get(type.getContext(), type, length, nullptr);
  } else if (!slot.getArraySize().getDefiningOp<LLVM::ZeroOp>()) {
    refuse() << "the size of this alloca is known only at run time; make it a "
                "constant or a specialization constant";
  }

  // A driver turns a small variable into values, which must not be undefined.
  constexpr uint64_t kMostBytesInValues = 256;
  SmallVector<Operand> operands = {StorageClass::Function};
  if (!type.isIntOrFloat() && needsZeroForUndefined(type) &&
      matchPattern(slot.getArraySize(), m_Constant()) &&
      llvm::SaturatingMultiply(module.layout.getSize(element),
                               count.getLimitedValue()) <= kMostBytesInValues)
    operands.emplace_back(getNull(type));
  Value variable = emit(Inst::Variable,
                        getPointerType(type, StorageClass::Function), operands);
  if (!module.shader)
    addDecoration(variable.getDefiningOp(), Decoration::Alignment,
                  {getAlignmentLiteral(slot.getAlignment().value_or(
                      module.layout.getAlignment(element)))});
  if (space == kPrivateSpace)
    return variable;
  return emit(Inst::PtrCastToGeneric,
              getPointerType(type, StorageClass::Generic), {variable});
}

void FunctionTranslator::translateLifetime(Operation *marker, Inst inst) {
  // The marker lets variables share memory, which a scalar has no use for.
  Value variable = get(marker->getOperand(0));
  if (isInst(variable.getDefiningOp(), Inst::Variable) &&
      isa<ArrayType, StructType>(getPointee(variable)))
    emit(inst, nullptr, {variable, 0U});
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

/// Restates a constant offset in bytes over the type that the base points to,
/// which spares a cast on each side. Returns null if it ends inside a scalar.
Value FunctionTranslator::offsetByMembers(LLVM::GEPOp gep, Inst inst) {
  LLVMLayout &layout = module.layout;
  Value base = get(gep.getBase());
  Type type = types.getSourceType(getPointee(base));
  int64_t bytes = getConstantIndex(gep, 0).value_or(-1);
  uint64_t size = type ? layout.getSize(type) : 0;
  if (size == 0 || bytes < 0)
    return nullptr;

  Type wanted = module.pointees.get(gep.getRes());
  SmallVector<Operand> operands = {base,
                                   getInt(module.getSizeType(), bytes / size)};
  uint64_t offset = bytes % size;
  while ((offset > 0 || type != wanted) && types.isIndexable(type) &&
         offset < layout.getSize(type)) {
    if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
      auto members = llvm::seq<unsigned>(record.getBody().size());
      unsigned member =
          *std::prev(llvm::partition_point(members, [&](unsigned m) {
            return layout.getOffset(record, m) <= offset;
          }));
      offset -= layout.getOffset(record, member);
      operands.emplace_back(
          getInt(builder.getI32Type(), types.getMemberIndex(record, member)));
      type = record.getBody()[member];
      continue;
    }
    Type element = getMemberType(type, 0);
    uint64_t index = offset / layout.getSize(element);
    // A vector of three has the size of four.
    if (auto vector = dyn_cast<VectorType>(type);
        vector && index >= uint64_t(vector.getNumElements()))
      return nullptr;
    operands.emplace_back(getInt(module.getSizeType(), index));
    offset %= layout.getSize(element);
    type = element;
  }
  if (offset > 0)
    return nullptr;
  return emit(inst, withPointee(base, types.getStorageType(type)), operands);
}

/// For the types that SPIR-V cannot index, such as an array of no elements.
Value FunctionTranslator::offsetByBytes(LLVM::GEPOp gep, Inst inst) {
  Type sizeType = module.getSizeType();
  Value pointer = getPointerTo(gep.getBase(), builder.getI8Type());
  auto [constant, terms] = module.layout.getOffset(gep);
  Value offset = getInt(sizeType, constant);
  for (auto [index, stride] : terms) {
    Value term = emit(Inst::IMul, sizeType,
                      {resize(get(index), sizeType), getInt(sizeType, stride)});
    offset = emit(Inst::IAdd, sizeType, {offset, term});
  }
  return emit(inst, pointer.getType(), {pointer, offset});
}

/// A shader's GEP selects an element, and perhaps a lane, of a variable.
Value FunctionTranslator::translateAccessChain(LLVM::GEPOp gep) {
  Value base = get(gep.getBase());
  auto array = dyn_cast<LLVM::LLVMArrayType>(gep.getElemType());
  if (array &&
      getStorageClass(base.getType()) == StorageClass::PhysicalStorageBuffer)
    base = getPointerTo(gep.getBase(), module.getBlockType(array));

  // The first index steps into the struct that a block wraps around its array.
  Type type = getPointee(base);
  SmallVector<Operand> operands = {base};
  for (unsigned position : llvm::seq(gep.getIndices().size())) {
    if (!type || (position == 0 && !isa<StructType>(type)))
      continue;
    std::optional<int64_t> known = getConstantIndex(gep, position);
    operands.emplace_back(known ? getInt(builder.getI32Type(), *known)
                                : get(cast<Value>(gep.getIndices()[position])));
    type = getElementType(type, 0);
  }
  if (!type)
    refuse() << "this getelementptr does not fit its variable";
  return type ? emit(Inst::AccessChain, withPointee(base, type), operands)
              : base;
}

Value FunctionTranslator::translateOffset(LLVM::GEPOp gep) {
  size_t count = gep.getIndices().size();
  if (count == 0)
    return get(gep.getBase());
  if (module.shader)
    return translateAccessChain(gep);
  Inst inst =
      bitEnumContainsAll(gep.getNoWrapFlags(), LLVM::GEPNoWrapFlags::inbounds)
          ? Inst::InBoundsPtrAccessChain
          : Inst::PtrAccessChain;
  Type type = gep.getElemType();
  if (module.options.optimize && count == 1 && type.isInteger(8))
    if (Value typed = offsetByMembers(gep, inst))
      return typed;

  Type inner = type;
  for (unsigned position = 1; position < count; ++position) {
    if (!types.isIndexable(inner))
      return offsetByBytes(gep, inst);
    inner = getMemberType(inner, getConstantIndex(gep, position).value_or(0));
  }

  Value base = getPointerTo(gep.getBase(), types.getStorageType(type));
  SmallVector<Operand> operands = {base};
  for (auto [position, index] : llvm::enumerate(gep.getIndices())) {
    std::optional<int64_t> known = getConstantIndex(gep, position);
    if (position > 0 && isa<LLVM::LLVMStructType>(type))
      operands.emplace_back(
          getInt(builder.getI32Type(), types.getMemberIndex(type, *known)));
    else
      operands.emplace_back(known ? getInt(module.getSizeType(), *known)
                                  : get(cast<Value>(index)));
    if (position > 0)
      type = getMemberType(type, known.value_or(0));
  }
  return emit(inst, withPointee(base, types.getStorageType(type)), operands);
}

Value FunctionTranslator::translateSpaceCast(LLVM::AddrSpaceCastOp op,
                                             Type type) {
  if (isBlank(op.getArg()))
    return materialize(op.getArg().getDefiningOp(), type);

  Value pointer = get(op.getArg());
  StorageClass from = *getStorageClass(pointer.getType());
  StorageClass to = *getStorageClass(type);
  if (from == to)
    return pointer;
  if ((from != StorageClass::Generic && to != StorageClass::Generic) ||
      from == StorageClass::UniformConstant ||
      to == StorageClass::UniformConstant)
    refuse() << "SPIR-V cannot cast a " << stringifyStorageClass(from)
             << " pointer to a " << stringifyStorageClass(to)
             << " one; casts go between generic and private, global or local";
  return emit(to == StorageClass::Generic ? Inst::PtrCastToGeneric
                                          : Inst::GenericCastToPtr,
              getPointerType(getPointee(pointer), to), {pointer});
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

/// LLVM's orderings apply to all memory.
static MemorySemantics getSemantics(LLVM::AtomicOrdering ordering) {
  MemorySemantics memory =
      MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory;
  switch (ordering) {
  case LLVM::AtomicOrdering::acquire:
    return memory | MemorySemantics::Acquire;
  case LLVM::AtomicOrdering::release:
    return memory | MemorySemantics::Release;
  case LLVM::AtomicOrdering::acq_rel:
    return memory | MemorySemantics::AcquireRelease;
  case LLVM::AtomicOrdering::seq_cst:
    return memory | MemorySemantics::SequentiallyConsistent;
  default:
    return MemorySemantics{};
  }
}

/// `address`, as a pointer to what the LLVM type `accessed` becomes.
Value FunctionTranslator::getAccessPointer(Value address, Type accessed) {
  Type type = types.getValueType(accessed);
  if (!type || types.holdsBool(accessed)) {
    refuse() << "a memory access of type " << accessed << " is not legal yet";
    return get(address);
  }
  // A variable that holds a pointer knows its pointee.
  Value pointer = get(address);
  if (isa<PointerType>(type) &&
      getStorageClass(getPointee(pointer)) == getStorageClass(type))
    return pointer;
  return getPointerTo(address, type);
}

void FunctionTranslator::appendAccess(SmallVectorImpl<Operand> &operands,
                                      uint64_t alignment, bool isVolatile,
                                      bool isNontemporal) {
  MemoryAccess access = MemoryAccess::Aligned;
  if (isVolatile)
    access = access | MemoryAccess::Volatile;
  if (isNontemporal)
    access = access | MemoryAccess::Nontemporal;
  operands.append({access, getAlignmentLiteral(alignment)});
}

Value FunctionTranslator::translateLoad(LLVM::LoadOp load) {
  Value pointer = getAccessPointer(load.getAddr(), load.getType());
  if (load.getOrdering() != LLVM::AtomicOrdering::not_atomic)
    return emit(Inst::AtomicLoad, getPointee(pointer),
                {pointer, parseSyncScope(load.getSyncscope()),
                 getSemantics(load.getOrdering())});
  SmallVector<Operand, 3> operands = {pointer};
  appendAccess(operands,
               load.getAlignment() ? *load.getAlignment()
                                   : module.layout.getAlignment(load.getType()),
               load.getVolatile_(), load.getNontemporal());
  return emit(Inst::Load, getPointee(pointer), operands);
}

void FunctionTranslator::translateStore(LLVM::StoreOp store) {
  Type type = store.getValue().getType();
  Value pointer = getAccessPointer(store.getAddr(), type);
  if (hasFailed)
    return;
  Value value = get(store.getValue(), getPointee(pointer));
  if (store.getOrdering() != LLVM::AtomicOrdering::not_atomic) {
    emit(Inst::AtomicStore, nullptr,
         {pointer, parseSyncScope(store.getSyncscope()),
          getSemantics(store.getOrdering()), value});
    return;
  }
  SmallVector<Operand, 4> operands = {pointer, value};
  appendAccess(operands,
               store.getAlignment() ? *store.getAlignment()
                                    : module.layout.getAlignment(type),
               store.getVolatile_(), store.getNontemporal());
  emit(Inst::Store, nullptr, operands);
}

void FunctionTranslator::translateCopy(LLVM::MemcpyOp copy) {
  Value target = get(copy.getDst());
  if (getStorageClass(target.getType()) == StorageClass::UniformConstant)
    refuse() << "this copies into constant memory";
  SmallVector<Operand> operands = {target, get(copy.getSrc()),
                                   get(copy.getLen())};
  // Before SPIR-V 1.4, one alignment stands for both pointers.
  Intrinsic call = *Intrinsic::get(copy);
  unsigned alignment = std::min(call.getAlignment(0), call.getAlignment(1));
  appendAccess(operands, std::max(alignment, 1U), copy.getIsVolatile());
  emit(Inst::CopyMemorySized, nullptr, operands);
}

Value FunctionTranslator::translateUpdate(LLVM::AtomicRMWOp update, Type type) {
  using Op = LLVM::AtomicBinOp;
  static constexpr std::pair<Op, Inst> kUpdates[] = {
      {Op::xchg, Inst::AtomicExchange}, {Op::add, Inst::AtomicIAdd},
      {Op::sub, Inst::AtomicISub},      {Op::_and, Inst::AtomicAnd},
      {Op::_or, Inst::AtomicOr},        {Op::_xor, Inst::AtomicXor},
      {Op::min, Inst::AtomicSMin},      {Op::max, Inst::AtomicSMax},
      {Op::umin, Inst::AtomicUMin},     {Op::umax, Inst::AtomicUMax}};
  for (auto [operation, inst] : kUpdates)
    if (operation == update.getBinOp())
      return emit(inst, type,
                  {getPointerTo(update.getPtr(), type),
                   parseSyncScope(update.getSyncscope()),
                   getSemantics(update.getOrdering()), get(update.getVal())});
  refuse() << "atomicrmw " << stringifyAtomicBinOp(update.getBinOp())
           << " is not legal yet";
  return nullptr;
}

Value FunctionTranslator::translateExchange(LLVM::AtomicCmpXchgOp exchange,
                                            Type type) {
  // In SPIR-V a failure cannot order more than a success.
  using Ordering = LLVM::AtomicOrdering;
  Ordering onSuccess = exchange.getSuccessOrdering();
  Ordering onFailure = exchange.getFailureOrdering();
  if (onFailure == Ordering::acquire && onSuccess == Ordering::release)
    onSuccess = Ordering::acq_rel;
  onSuccess = std::max(onSuccess, onFailure);

  Value expected = get(exchange.getCmp());
  Value found =
      emit(Inst::AtomicCompareExchange, expected.getType(),
           {getPointerTo(exchange.getPtr(), expected.getType()),
            parseSyncScope(exchange.getSyncscope()), getSemantics(onSuccess),
            getSemantics(onFailure), get(exchange.getVal()), expected});
  Value matched = emit(Inst::IEqual, builder.getI1Type(), {found, expected});

  Value pair = getConstant(UndefAttr::get(type));
  for (auto [index, member] : llvm::enumerate(std::array{found, matched})) {
    pair =
        emit(Inst::CompositeInsert, type,
             {member, pair, types.getMemberIndex(exchange.getType(), index)});
    speculative.push_back(pair.getDefiningOp());
  }
  return pair;
}

void FunctionTranslator::translateFence(LLVM::FenceOp fence) {
  emit(Inst::MemoryBarrier, nullptr,
       {parseSyncScope(fence.getSyncscope()),
        getSemantics(fence.getOrdering())});
}
