//===- Memory.cpp - The instructions that move values of any type ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv::to_llvm {

namespace {
struct Access {
  unsigned alignment = 1;
  bool isVolatile = false, isNontemporal = false;
};
} // namespace

static bool isVolatile(Instruction &in, Value pointer) {
  if (std::optional<bool> known =
          in.function.origins.lookup(pointer).isVolatile)
    return *known;
  // The pointer may be to any declaration in its address space.
  const auto &spaces = in.module.volatileSpaces;
  unsigned space = *getAddressSpace(pointer);
  return spaces.contains(space) || spaces.contains(kGenericSpace) ||
         (space == kGenericSpace && !spaces.empty());
}

/// How `pointer` is accessed, given the memory operands from `mask` on. `type`
/// is null for bytes.
static Access getAccess(Instruction &in, Value pointer, Type type,
                        unsigned mask) {
  auto has = [&](MemoryAccess bit) {
    return mask < in.size() && (in.getLiteral(mask) & llvm::to_underlying(bit));
  };
  Access access;
  if (has(MemoryAccess::Aligned))
    access.alignment =
        in.module.checkAlignment(in.getLiteral(mask + 1), in.op->getLoc());
  else if (type && !in.function.origins.lookup(pointer).isInPackedStruct)
    access.alignment = in.module.layout.getAlignment(type);
  access.isVolatile = has(MemoryAccess::Volatile) || isVolatile(in, pointer);
  access.isNontemporal = has(MemoryAccess::Nontemporal);
  return access;
}

static Value copyMemory(Instruction &in) {
  bool isSized = in.inst == Inst::CopyMemorySized;
  Type type = isSized ? nullptr : in.getPointee(in.getPointee(0) ? 0 : 1);
  if (!isSized && !type)
    return in.refuse("needs a pointer to a type that has a size");
  // A second mask is for the source alone.
  unsigned first = isSized ? 3 : 2, second = first;
  for (unsigned index = first; index < in.size(); ++index)
    if (in.operands[index].kind == OperandKind::MemoryAccess)
      second = index;
  Access to = getAccess(in, in[0], type, first);
  Access from = getAccess(in, in[1], type, second);
  Value size =
      isSized ? in.toSize(in[2])
              : in.constant(in.module.sizeType, in.module.layout.getSize(type));
  auto copy = in.create<LLVM::MemcpyOp>(in[0], in[1], size,
                                        to.isVolatile || from.isVolatile);
  auto align = [&](const Access &access) {
    return in.getDictionaryAttr(
        in.getNamedAttr(LLVM::LLVMDialect::getAlignAttrName(),
                        in.getI64IntegerAttr(access.alignment)));
  };
  copy.setArgAttrsAttr(
      in.getArrayAttr({align(to), align(from), in.getDictionaryAttr({})}));
  return nullptr;
}

static Type getTypeOperand(Instruction &in, unsigned index) {
  return in.module.convertStoredType(
      cast<TypeAttr>(in.operands[index].attribute).getValue(), in.op->getLoc());
}

static Value makeVariable(Instruction &in) {
  Type dataType = in.module.getPointee(in.op->getResult(0).getType());
  Type type = dataType ? in.module.convertStoredType(dataType, in.op->getLoc())
              : in.size() > 1 ? getTypeOperand(in, 1)
                              : nullptr;
  if (!type || isa<LLVM::LLVMVoidType>(type))
    return in.refuse("needs a type that has a size");
  Value variable = in.function.allocate(
      type, in.op,
      in.module.getAlignment(getAnnotations(in.op), in.op->getLoc()));
  if (Value initial = in.values.back())
    in.create<LLVM::StoreOp>(in.fitBools(initial, type), variable,
                             in.module.layout.getAlignment(type),
                             bool(in.find(Decoration::Volatile)));
  return variable;
}

bool isAccessChain(Inst inst) {
  return isOneOf(inst, {Inst::AccessChain, Inst::InBoundsAccessChain,
                        Inst::PtrAccessChain, Inst::InBoundsPtrAccessChain,
                        Inst::UntypedAccessChainKHR,
                        Inst::UntypedInBoundsAccessChainKHR,
                        Inst::UntypedPtrAccessChainKHR,
                        Inst::UntypedInBoundsPtrAccessChainKHR});
}

static Value chain(Instruction &in) {
  // An untyped chain starts with the type that it indexes.
  unsigned base = in.info.operands[0].storage == Storage::Type, next = base + 1;
  Type element = base ? getTypeOperand(in, 0) : in.getPointee(0);
  if (!element || isa<LLVM::LLVMVoidType>(element))
    return in.refuse("needs a pointer to a type that has a size");
  SmallVector<LLVM::GEPArg> indices = {0};
  if (in.info.operands[next].name == "element") {
    in.module.checkStride(in.operands[base].value.getType(), element,
                          in.op->getLoc());
    indices[0] = in[next++];
  }

  Origin origin = in.function.origins.lookup(in[base]);
  Type type = element;
  for (; next < in.size() && !isCooperativeMatrix(type); ++next) {
    auto record = dyn_cast<LLVM::LLVMStructType>(type);
    uint64_t member = record ? in.getKnown(next).value_or(-1) : 0;
    if (record ? member >= record.getBody().size()
               : !isa<LLVM::LLVMArrayType, VectorType>(type))
      return in.refuse("has an index that selects no member");
    origin.isInPackedStruct |= record && record.isPacked();
    indices.push_back(record ? LLVM::GEPArg(member) : in[next]);
    type = getMemberType(type, member);
  }
  bool isInBounds =
      isOneOf(in.inst, {Inst::InBoundsAccessChain, Inst::InBoundsPtrAccessChain,
                        Inst::UntypedInBoundsAccessChainKHR,
                        Inst::UntypedInBoundsPtrAccessChainKHR});
  Value pointer = in.create<LLVM::GEPOp>(
      in[base].getType(), element, in[base], indices,
      isInBounds ? LLVM::GEPNoWrapFlags::inbounds : LLVM::GEPNoWrapFlags::none);
  // Only the back end knows where a matrix keeps its elements.
  if (next < in.size())
    pointer = in.call("__spirv_AccessChain", pointer.getType(),
                      {Argument::pointer(pointer, type), in[next]});
  in.function.origins[pointer] = origin;
  return pointer;
}

static Value castPointer(Instruction &in) {
  if (in[0].getType() == in.type)
    return in[0];
  Value pointer = in.createNamed("addrspacecast", in.type, in[0]);
  Origin origin = in.function.origins.lookup(in[0]);
  in.function.origins[pointer] = origin;
  return pointer;
}

static Value bitcast(Instruction &in) {
  Value value = in[0];
  bool toPointer = isa<LLVM::LLVMPointerType>(in.type);
  if (toPointer && getAddressSpace(value))
    return getStorageClass(in.operands[0].value.getType()) ==
                   getStorageClass(in.op->getResult(0).getType())
               ? value
               : castPointer(in);
  Type address = in.module.sizeType;
  if (getAddressSpace(value))
    value = in.createNamed("ptrtoint", address, value);
  Type type = toPointer ? address : in.type;
  auto countBits = [](Type each) {
    return getElementTypeOrSelf(each).isIntOrFloat()
               ? getWidth(each) * getLaneCount(each)
               : 0;
  };
  if (countBits(type) != countBits(value.getType()))
    return in.refuse("changes the number of bits");
  value = in.bitcast(value, type);
  return toPointer ? in.createNamed("inttoptr", in.type, value) : value;
}

static Value subtractPointers(Instruction &in) {
  Type pointee = in.getPointee(0);
  uint64_t size = pointee ? in.module.layout.getSize(pointee) : 1;
  Type address = in.module.sizeType;
  Value lhs = in.createNamed("ptrtoint", address, in[0]);
  Value bytes = in.sub(lhs, in.createNamed("ptrtoint", address, in[1]));
  if (pointee)
    in.module.checkStride(in.operands[0].value.getType(), pointee,
                          in.op->getLoc());
  return in.resize(
      in.createNamed("sdiv", address, {bytes, in.constant(address, size)}),
      getWidth(in.type), /*isSigned=*/true);
}

/// The operand is a pointer, or in some modules the type of one.
static Value getSize(Instruction &in) {
  Type pointer = in.operands[0].value.getType();
  if (Operation *reference = in.operands[0].value.getDefiningOp())
    if (auto named = reference->getAttrOfType<TypeAttr>("target"))
      pointer = named.getValue();
  Type pointee = in.module.getPointee(pointer);
  if (pointee)
    pointee = in.module.convertStoredType(pointee, in.op->getLoc());
  return pointee ? in.constant(in.type, in.module.layout.getSize(pointee))
                 : in.refuse("needs a pointer to a type that has a size");
}

static Value callIndirectly(Instruction &in) {
  if (in.values.empty() || !getAddressSpace(in[0]))
    return in.refuse("needs a pointer to a function");
  auto type = LLVM::LLVMFunctionType::get(
      in.type ? in.type : in.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(ValueRange(in.values).drop_front().getTypes()));
  auto call = in.create<LLVM::CallOp>(type, in.values);
  call.setCConv(LLVM::CConv::SPIR_FUNC);
  call.setConvergent(true);
  return call.getResult();
}

static Value allocateArray(Instruction &in) {
  bool isUntyped = in.inst == Inst::UntypedVariableLengthArrayINTEL;
  Type pointee = in.module.getPointee(in.op->getResult(0).getType());
  Type element = isUntyped ? getTypeOperand(in, 0)
                 : pointee
                     ? in.module.convertStoredType(pointee, in.op->getLoc())
                     : nullptr;
  if (!element || isa<LLVM::LLVMVoidType>(element) ||
      !in.values.back().getType().isInteger())
    return in.refuse("needs a type that has a size, and an integer length");
  return in.create<LLVM::AllocaOp>(
      in.type, element, in.values.back(),
      std::max(in.module.getAlignment(getAnnotations(in.op), in.op->getLoc()),
               in.module.layout.getAlignment(element)));
}

Outcome convertMemory(Instruction &in) {
  if (isAccessChain(in.inst))
    return chain(in);
  switch (in.inst) {
  case Inst::Variable:
  case Inst::UntypedVariableKHR:
    return makeVariable(in);
  case Inst::VariableLengthArrayINTEL:
  case Inst::UntypedVariableLengthArrayINTEL:
    return allocateArray(in);
  case Inst::SaveMemoryINTEL:
    return isa<LLVM::LLVMPointerType>(in.type)
               ? in.createNamed("intr.stacksave", in.type, {})
               : in.refuse("must give a pointer");
  case Inst::RestoreMemoryINTEL:
    if (!getAddressSpace(in[0]))
      return in.refuse("needs a pointer");
    in.create<LLVM::StackRestoreOp>(in[0]);
    return Value();
  case Inst::Load: {
    Type stored = getStoredType(in.type);
    Access access = getAccess(in, in[0], stored, 1);
    return in.fitBools(in.create<LLVM::LoadOp>(stored, in[0], access.alignment,
                                               access.isVolatile,
                                               access.isNontemporal),
                       in.type);
  }
  case Inst::Store: {
    Type stored = getStoredType(in[1].getType());
    Access access = getAccess(in, in[0], stored, 2);
    in.create<LLVM::StoreOp>(in.fitBools(in[1], stored), in[0],
                             access.alignment, access.isVolatile,
                             access.isNontemporal);
    return Value();
  }
  case Inst::CopyMemory:
  case Inst::CopyMemorySized:
    return copyMemory(in);
  case Inst::PtrCastToGeneric:
  case Inst::GenericCastToPtr:
  case Inst::PtrCastToCrossWorkgroupALTERA:
  case Inst::CrossWorkgroupCastToPtrALTERA:
    return castPointer(in);
  case Inst::ConvertPtrToU:
    return in.createNamed("ptrtoint", in.type, in[0]);
  case Inst::ConvertUToPtr:
    return in.createNamed("inttoptr", in.type, in[0]);
  case Inst::Bitcast:
    return isCooperativeMatrix(in.type) ? Outcome() : bitcast(in);
  case Inst::PtrDiff:
    return subtractPointers(in);
  case Inst::SizeOf:
    return getSize(in);
  case Inst::CopyObject:
    return in[0];
  case Inst::CopyLogical:
    return in[0].getType() == in.type
               ? in[0]
               : in.refuse("cannot copy between packed and unpacked structs");
  case Inst::Select:
    return in.createNamed("select", in.type, in.values);
  case Inst::FreezeKHR:
    return in.createNamed("freeze", in.type, in.values);
  case Inst::Undef:
    return in.createNamed("mlir.undef", in.type, {});
  case Inst::PoisonKHR:
    return in.poison(in.type);
  case Inst::FunctionPointerCallINTEL:
    return callIndirectly(in);
  case Inst::Return:
  case Inst::ReturnValue:
    in.create<LLVM::ReturnOp>(ValueRange(in.values));
    return Value();
  case Inst::Unreachable:
    in.create<LLVM::UnreachableOp>();
    return Value();
  default:
    return std::nullopt;
  }
}

} // namespace mlir::spv::to_llvm
