//===- Operands.cpp - Reads and writes an instruction's operands ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Frame.h"

#include "llvm/IR/Intrinsics.h"

namespace mlir::spv::ptx {

/// NVIDIA's driver keeps this much zeroed shared memory for cooperative groups.
constexpr int64_t kReservedWords = 256;

Interpreter::Frame::Frame(Interpreter &shared, Emitter &emit,
                          const Program &program, const Assembly &assembly)
    : shared(shared), emit(emit), program(program) {
  for (const Assembly::Register &operand : assembly.operands)
    registers.push_back({operand});
  for (unsigned width : program.declaredWidths)
    registers.push_back({{width}});
}

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

Value Interpreter::Frame::load(unsigned index) {
  const Register &source = registers[index];
  Type type = emit.getIntegerType(source.width);
  if (source.variable)
    return emit.create<LLVM::LoadOp>(type, source.variable);
  return source.value ? source.value : emit.zero(type);
}

void Interpreter::Frame::store(Destination destination, Value value) {
  if (!destination.index)
    return;
  Register &target = registers[*destination.index];
  if (destination.isSigned && isa<IntegerType>(value.getType()) &&
      getWidth(value) < target.width)
    value = emit.resize(value, target.width, /*isSigned=*/true);
  if (target.variable)
    emit.create<LLVM::StoreOp>(
        reinterpret(emit, value, emit.getIntegerType(target.width)),
        target.variable);
  else
    target.value = value;
}

/// Gives the number of the register that holds the carry flag.
unsigned Interpreter::Frame::useCarry(bool isWritten) {
  Carry &flag = shared.carries[emit.getBlock()->getParent()];
  if (!flag.variable)
    flag.variable = emit.allocate(emit.getI32Type());
  flag.isSet |= isWritten;
  // The statements of a function are run from its last to its first.
  if (!isWritten)
    flag.firstRead = emit.getLoc();
  if (!carry) {
    carry = registers.size();
    registers.push_back({{32}, flag.variable});
  }
  return *carry;
}

/// Gives null after an error.
Value Interpreter::Frame::readSpecial(const Call &call, StringRef name) {
  if (name == "%reserved_smem_offset_1") {
    LLVM::GlobalOp &global = shared.reservedMemory;
    if (!global) {
      Type word = emit.getI32Type();
      global = shared.helpers.addGlobal(
          "__spv_reserved_shared",
          LLVM::LLVMArrayType::get(word, kReservedWords), kShared);
      global.setAlignment(16);
      global.setValueAttr(
          emit.getZeroAttr(RankedTensorType::get(kReservedWords, word)));
    }
    return emit.create<LLVM::AddressOfOp>(global);
  }

  std::string intrinsic = ("read.ptx.sreg." + name.drop_front()).str();
  if (name.starts_with("%lanemask_"))
    llvm::replace(intrinsic, '_', '.');
  StringRef reason = findRefusal(name);
  if (reason.empty() &&
      llvm::Intrinsic::lookupIntrinsicID("llvm.nvvm." + intrinsic)) {
    bool isLong = name == "%clock64" || name == "%globaltimer";
    return callFrontEnd(emit, intrinsic, emit.getIntegerType(isLong ? 64 : 32));
  }
  call.refuse() << "cannot read '" << name << "', because "
                << (reason.empty() ? "it is neither declared nor a special "
                                     "register that is supported"
                                   : reason);
  return nullptr;
}

static LogicalResult checkWidth(const Call &call, const Term &term,
                                unsigned width, DataType type,
                                bool mayBeWider) {
  unsigned wanted = type.getTotalWidth();
  if (width == wanted || (mayBeWider && width > wanted))
    return success();
  auto describe = [](unsigned bits) {
    return bits == 1 ? "a predicate"
                     : "a register of " + std::to_string(bits) + " bits";
  };
  return call.refuse() << "'" << term.name << "' is " << describe(width)
                       << ", where " << describe(wanted) << " must stand";
}

/// Gives null after an error.
Value Interpreter::Frame::read(const Call &call, const Term &term,
                               DataType type, bool mayBeWider) {
  Type wanted = getType(emit, type);
  bool takesFloat = isa<Float32Type, Float64Type>(wanted);
  unsigned floatWidth = term.kind == Term::Float ? 32 : 64;
  Value value;
  if (term.kind == Term::Register) {
    if (failed(checkWidth(call, term, registers[term.value].width, type,
                          mayBeWider)))
      return nullptr;
    value = load(term.value);
  } else if (term.kind == Term::Special) {
    value = readSpecial(call, term.name);
    if (!value)
      return nullptr;
  } else if (term.kind == Term::Integer && !takesFloat) {
    value = emit.constant(
        emit.getI64Type(),
        APInt(64, type.width == 1 ? term.value != 0 : term.value));
  } else if (term.kind == Term::Float || term.kind == Term::Double) {
    APFloat number(floatWidth == 32 ? APFloat::IEEEsingle()
                                    : APFloat::IEEEdouble(),
                   APInt(floatWidth, term.value));
    if (takesFloat)
      value = emit.floatConstant(wanted, number);
    else if (type.kind == DataType::Bits && type.width == floatWidth)
      value = emit.constant(wanted, number.bitcastToAPInt());
  }
  if (!value || (term.isNegated && type.kind != DataType::Predicate)) {
    call.refuse() << "an operand is not of the type that it takes";
    return nullptr;
  }
  value = reinterpret(emit, value, wanted);
  return term.isNegated ? emit.bitNot(value) : value;
}

/// The pointer that `value` is, or that it is the number of; else null.
static Value findPointer(Value value, unsigned space) {
  // Only an address of shared memory fits in 32 bits.
  while (space == kShared &&
         isa_and_present<LLVM::TruncOp, LLVM::ZExtOp>(value.getDefiningOp()) &&
         getWidth(value) >= 32)
    value = value.getDefiningOp()->getOperand(0);
  if (auto cast = value.getDefiningOp<LLVM::PtrToIntOp>())
    if (getWidth(value) >= (space == kShared ? 32U : 64U))
      return cast.getArg();
  return isPointer(value) ? value : nullptr;
}

/// Gives null after an error.
Value Interpreter::Frame::readAddress(const Call &call, const Operand &operand,
                                      unsigned space) {
  const Term &term = operand.terms[0];
  if (term.kind != Term::Register || term.isNegated ||
      registers[term.value].width < (space == kShared ? 32U : 64U)) {
    call.refuse() << "the address must be in a register of "
                  << (space == kShared ? "32 or " : "") << "64 bits";
    return nullptr;
  }
  Value value = load(term.value), pointer = findPointer(value, space);
  Type type = LLVM::LLVMPointerType::get(emit.getContext(), space);
  if (!pointer)
    pointer = reinterpret(emit, value, type);
  else if (space != kGeneric)
    pointer = reinterpret(emit, pointer, type);
  Type index = emit.getIntegerType(llvm::isInt<32>(operand.offset) ? 32 : 64);
  return emit.elementAddress(pointer, emit.getI8Type(),
                             emit.constant(index, operand.offset));
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

LogicalResult
Interpreter::Frame::bind(Call &call, Slot slot, const Operand &operand,
                         SmallVectorImpl<Destination> &destinations) {
  ArrayRef<Term> terms = operand.terms;
  if (slot.letter == 'M' && slot.type.kind == DataType::Bits &&
      llvm::is_contained({2U, 4U}, terms.size()) &&
      slot.type.width >= 8 * terms.size()) {
    slot.count = terms.size();
    slot.type.width /= slot.count;
  }
  if (slot.letter == 'z' && terms[0].kind == Term::Register &&
      registers[terms[0].value].width == 1)
    slot.type = {DataType::Predicate, 1};

  bool needsBrackets = slot.space && slot.letter != 'P';
  if (needsBrackets != (operand.shape == Operand::Address))
    return call.refuse() << (needsBrackets
                                 ? "an address must stand in brackets"
                                 : "only an address may stand in brackets");
  if (operand.shape == Operand::Pair)
    return call.refuse() << "it takes no '|' there";
  if (terms.size() != slot.count)
    return call.refuse() << "an operand has " << terms.size()
                         << " elements, where it takes " << slot.count;
  if (slot.letter == 'n' && terms[0].kind != Term::Integer)
    return call.refuse() << "an operand is not the constant that it must be";

  bool mayBeWider = slot.letter == 'V' || slot.letter == 'U';
  for (const Term &term : terms) {
    if (!slot.isDestination) {
      call.arguments.push_back(slot.space
                                   ? readAddress(call, operand, *slot.space)
                                   : read(call, term, slot.type, mayBeWider));
      if (!call.arguments.back())
        return failure();
      continue;
    }
    call.resultTypes.push_back(getType(emit, slot.type));
    Destination &destination = destinations.emplace_back();
    if (term.kind == Term::Sink)
      continue;
    if (term.kind != Term::Register || term.isNegated)
      return call.refuse() << "its destination must be a register";
    if (failed(checkWidth(call, term, registers[term.value].width, slot.type,
                          mayBeWider)))
      return failure();
    destination = {term.value, slot.type.isSigned()};
  }
  return success();
}

LogicalResult
Interpreter::Frame::bindAll(Call &call, ArrayRef<Operand> operands,
                            SmallVectorImpl<Destination> &destinations) {
  size_t least = 0, most = 0;
  for (const Slot &slot : call.slots) {
    bool isWritten = slot.letter != 'k' && !slot.isSecond;
    least += isWritten && !slot.isOptional;
    most += isWritten;
  }
  if (operands.size() < least || operands.size() > most)
    return call.refuse() << "it has " << operands.size()
                         << " operands, but takes "
                         << (least == most ? ""
                                           : std::to_string(least) + " to ")
                         << most;

  // `d|p` is bound as two operands.
  SmallVector<Operand> pending(llvm::reverse(operands));
  bool hasSecond = call.slots.size() > 1 && call.slots[1].isSecond &&
                   operands[0].shape == Operand::Pair;
  if (hasSecond) {
    Operand first = pending.pop_back_val();
    pending.push_back({Operand::Plain, {first.terms.pop_back_val()}});
    pending.push_back({Operand::Plain, first.terms});
  }
  size_t spare = operands.size() - least;
  for (const Slot &slot : call.slots) {
    if (slot.letter == 'k' && slot.isDestination) {
      call.resultTypes.push_back(emit.getI32Type());
      destinations.push_back({useCarry(/*isWritten=*/true)});
    } else if (slot.letter == 'k') {
      call.arguments.push_back(load(useCarry(/*isWritten=*/false)));
    } else if (slot.isOptional && spare == 0) {
      call.arguments.emplace_back();
    } else if (!slot.isSecond || hasSecond) {
      spare -= slot.isOptional;
      if (failed(bind(call, slot, pending.pop_back_val(), destinations)))
        return failure();
    }
  }
  return success();
}

} // namespace mlir::spv::ptx
