//===- Initializers.cpp - Constants and constant expressions --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An initializer is a block of operations, which is evaluated here. Addresses
// stay symbolic, as a variable and an offset, for as long as they can, so that
// a difference of two becomes a number and a chain of offsets one instruction.
// What is left becomes OpSpecConstantOp.
//
//===----------------------------------------------------------------------===//

#include "Initializers.h"

#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

#include <map>

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

static bool isComposite(Type type) {
  return isAggregate(type) || isa<VectorType>(type);
}

/// The literal that all members of an aggregate have, or null if they differ.
static Attribute getRepeatedLiteral(Attribute literal) {
  if (auto splat = dyn_cast<SplatElementsAttr>(literal))
    return isZeroLiteral(splat) ? LLVM::ZeroAttr::get(literal.getContext())
                                : splat.getSplatValue<Attribute>();
  return isa<ArrayAttr, StringAttr, ElementsAttr, FlatSymbolRefAttr>(literal)
             ? nullptr
             : literal;
}

/// The literal of each member of an aggregate. Fewer if it cannot be read.
static SmallVector<Attribute> splitLiteral(Attribute literal, Type type) {
  uint64_t count = getMemberCount(type);
  if (auto members = dyn_cast<ArrayAttr>(literal))
    return llvm::to_vector(members);
  if (auto string = dyn_cast<StringAttr>(literal))
    return llvm::map_to_vector(string.getValue(), [&](char byte) -> Attribute {
      return Builder(type.getContext()).getI8IntegerAttr(byte);
    });
  auto elements = dyn_cast<ElementsAttr>(literal);
  if (!elements)
    return {};
  auto values = elements.tryGetValues<Attribute>();
  if (!values || count == 0)
    return {};
  SmallVector<Attribute> flat(values->begin(), values->end());
  if (!isComposite(getMemberType(type, 0)))
    return flat;

  int64_t length = flat.size() / count;
  auto rowType = RankedTensorType::get(length, elements.getElementType());
  SmallVector<Attribute> rows;
  for (uint64_t row = 0; row < count; ++row)
    rows.push_back(DenseElementsAttr::get(
        rowType, ArrayRef(flat).slice(row * length, length)));
  return rows;
}

namespace {

/// A partly evaluated constant, which is one of these.
struct Constant {
  /// An attribute of the LLVM dialect, or the symbol of a SPIR-V constant.
  Attribute literal;
  /// The address `offset` bytes into a variable, as a pointer or an integer.
  GlobalVariableOp base = nullptr;
  uint64_t offset = 0;
  /// The members of an aggregate that differ from what `literal` gives them.
  std::map<uint64_t, Constant> members = {};
};

class Evaluator {
public:
  Evaluator(ModuleTranslator &module, Location location, TypeTranslator &types)
      : module(module), location(location), types(types) {}

  FailureOr<Constant> evaluate(Block &block);
  /// Returns null after an error.
  Attribute materialize(const Constant &constant, Type type);

private:
  FailureOr<Constant> evaluate(Operation *op);
  FailureOr<Constant> evaluateInsertion(Operation *op, ArrayRef<int64_t> path);
  FailureOr<Constant> evaluateOffset(LLVM::GEPOp gep);
  FailureOr<Constant> evaluateCast(Operation *op);
  FailureOr<Constant> evaluateArithmetic(Operation *op);
  FailureOr<Constant> defer(Inst inst, Operation *op);
  Constant take(Value value);
  FailureOr<Constant *> getMember(Constant &whole, Type type, uint64_t index);

  Attribute materializeNumber(Attribute literal, Type type);
  Attribute materializeAddress(const Constant &address, Type type);
  Attribute materializeRepeated(const Constant &array, LLVM::LLVMArrayType type,
                                Attribute repeated);
  Attribute assemble(Type type, ArrayRef<Attribute> members);
  Attribute compose(Type type, ArrayRef<Attribute> constituents);
  Attribute specialize(Inst inst, Type type, ArrayRef<Attribute> operands);
  InFlightDiagnostic refuse() {
    return emitError(location, "a constant cannot ");
  }

  ModuleTranslator &module;
  Location location;
  TypeTranslator &types;
  DenseMap<Value, Constant> values;
};

} // namespace

//===----------------------------------------------------------------------===//
// Making SPIR-V constants
//===----------------------------------------------------------------------===//

Attribute Evaluator::specialize(Inst inst, Type type,
                                ArrayRef<Attribute> operands) {
  SmallVector<Operand> all = {uint32_t(getInfo(inst).opcode)};
  llvm::append_range(all, operands);
  return module.getSymbol(Inst::SpecConstantOp, type, all);
}

Attribute Evaluator::compose(Type type, ArrayRef<Attribute> constituents) {
  if (llvm::none_of(constituents, llvm::IsaPred<FlatSymbolRefAttr>))
    return getCompositeConstant(type, constituents);
  return module.getSymbol(Inst::SpecConstantComposite, type,
                          llvm::to_vector_of<Operand>(constituents));
}

/// Adds the padding, or makes the chunks, that the type has gained.
Attribute Evaluator::assemble(Type type, ArrayRef<Attribute> members) {
  Type result = types.getValueType(type);
  if (isa<LLVM::LLVMStructType>(type)) {
    SmallVector<Attribute> padded;
    for (Type member : cast<StructType>(result).getMemberTypes())
      padded.push_back(NullAttr::get(member));
    for (auto [index, member] : llvm::enumerate(members))
      padded[types.getMemberIndex(type, index)] = member;
    return compose(result, padded);
  }

  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  uint64_t length = array ? types.getChunkLength(array) : 0;
  if (!length)
    return compose(result, members);
  Type chunksType = getElementType(result, 0);
  SmallVector<Attribute> chunks;
  for (; members.size() >= length; members = members.drop_front(length))
    chunks.push_back(
        compose(getElementType(chunksType, 0), members.take_front(length)));
  SmallVector<Attribute> parts = {compose(chunksType, chunks)};
  if (!members.empty())
    parts.push_back(compose(getElementType(result, 1), members));
  return compose(result, parts);
}

/// An attribute's type may differ from that of the value that it gives.
Attribute Evaluator::materializeNumber(Attribute literal, Type type) {
  auto integer = dyn_cast<IntegerAttr>(literal);
  auto real = dyn_cast<FloatAttr>(literal);
  if (isa<IntegerType>(type) && (integer || real)) {
    APInt bits =
        integer ? integer.getValue() : real.getValue().bitcastToAPInt();
    return IntegerAttr::get(type,
                            bits.sextOrTrunc(type.getIntOrFloatBitWidth()));
  }
  if (auto floatType = dyn_cast<FloatType>(type); floatType && real) {
    if (real.getType() == type)
      return real;
    APFloat value = real.getValue();
    bool losesInfo = false;
    value.convert(floatType.getFloatSemantics(), APFloat::rmNearestTiesToEven,
                  &losesInfo);
    return FloatAttr::get(type, value);
  }
  refuse() << "give a value of type " << type << " as " << literal;
  return nullptr;
}

Attribute Evaluator::materializeAddress(const Constant &address, Type type) {
  GlobalVariableOp base = address.base;
  StorageClass storageClass = *getStorageClass(base.getType());
  Type bytes = getPointerType(module.builder.getI8Type(), storageClass);
  Attribute pointer = FlatSymbolRefAttr::get(base);
  if (base.getType() != bytes)
    pointer = specialize(Inst::Bitcast, bytes, pointer);
  // A composite cannot hold a variable itself.
  if (address.offset || base.getType() == bytes) {
    IntegerType size = module.getSizeType();
    APInt offset = APInt(64, address.offset).trunc(size.getWidth());
    pointer = specialize(Inst::PtrAccessChain, bytes,
                         {pointer, IntegerAttr::get(size, offset)});
  }

  if (type == bytes)
    return pointer;
  if (isa<IntegerType>(type))
    return specialize(Inst::ConvertPtrToU, type, pointer);
  if (getStorageClass(type) == StorageClass::Generic &&
      storageClass != StorageClass::UniformConstant)
    return specialize(Inst::PtrCastToGeneric, type, pointer);
  refuse() << "hold the address of " << base.getSymNameAttr()
           << ", which lies in " << stringifyStorageClass(storageClass)
           << " memory, as " << type;
  return nullptr;
}

/// An array whose elements are all `repeated` but for its `members`. The chunks
/// without such a member are one constant, so a long array costs little.
Attribute Evaluator::materializeRepeated(const Constant &array,
                                         LLVM::LLVMArrayType type,
                                         Attribute repeated) {
  Type element = type.getElementType(), result = types.getValueType(type);
  Attribute filler = materialize({repeated}, element);
  if (!filler)
    return nullptr;
  auto next = array.members.begin(), end = array.members.end();
  // A constituent takes a word, unless it is one that the input lists.
  auto fill = [&](SmallVector<Attribute> &list, uint64_t count,
                  Attribute common, uint64_t differing) {
    if (failed(module.initializerBudget.spend(location, count - differing,
                                              sizeof(uint32_t))))
      return false;
    list.assign(count, common);
    return true;
  };
  // The elements from `first` on, which `next` has reached.
  auto makeRun = [&](Type run, uint64_t first, uint64_t count) -> Attribute {
    auto last = array.members.lower_bound(first + count);
    if (next == last && isa<NullAttr>(filler))
      return NullAttr::get(run);
    SmallVector<Attribute> list;
    if (!fill(list, count, filler, std::distance(next, last)))
      return nullptr;
    for (; next != last; ++next) {
      Attribute member = materialize(next->second, element);
      if (!member)
        return nullptr;
      list[next->first - first] = member;
    }
    return compose(run, list);
  };

  uint64_t count = type.getNumElements(), length = types.getChunkLength(type);
  if (!length)
    return makeRun(result, 0, count);
  Type chunksType = getElementType(result, 0);
  SmallVector<Attribute> chunks;
  if (!fill(chunks, count / length, nullptr, 0))
    return nullptr;
  Attribute plainChunk;
  for (auto [index, chunk] : llvm::enumerate(chunks)) {
    bool isPlain = next == end || next->first / length != index;
    chunk = isPlain && plainChunk ? plainChunk
                                  : makeRun(getElementType(chunksType, 0),
                                            index * length, length);
    if (!chunk)
      return nullptr;
    if (isPlain)
      plainChunk = chunk;
  }
  SmallVector<Attribute> parts = {compose(chunksType, chunks)};
  if (uint64_t rest = count % length)
    parts.push_back(makeRun(getElementType(result, 1), count - rest, rest));
  return parts.back() ? compose(result, parts) : nullptr;
}

Attribute Evaluator::materialize(const Constant &constant, Type type) {
  Type result = types.getValueType(type);
  Attribute literal = constant.literal;
  bool isPlain = literal && constant.members.empty();
  if (isPlain && isa<LLVM::UndefAttr, LLVM::PoisonAttr>(literal))
    return UndefAttr::get(result ? result : types.getStorageType(type));
  if (isPlain && isZeroLiteral(literal))
    return getNull(result ? result : types.getStorageType(type));
  if (!result) {
    refuse() << "have the type " << type;
    return nullptr;
  }
  if (constant.base)
    return materializeAddress(constant, result);
  if (isa_and_present<FlatSymbolRefAttr>(literal))
    return literal;
  if (!isComposite(type))
    return materializeNumber(literal, result);

  uint64_t count = getMemberCount(type);
  Attribute repeated = getRepeatedLiteral(literal);
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type);
      array && repeated && count)
    return materializeRepeated(constant, array, repeated);
  SmallVector<Attribute> members = repeated
                                       ? SmallVector<Attribute>(count, repeated)
                                       : splitLiteral(literal, type);
  if (members.size() != count) {
    refuse() << "be read from this kind of attribute";
    return nullptr;
  }
  for (auto [index, member] : llvm::enumerate(members)) {
    Type memberType = getMemberType(type, index);
    auto replaced = constant.members.find(index);
    member = replaced == constant.members.end()
                 ? materialize({member}, memberType)
                 : materialize(replaced->second, memberType);
    if (!member)
      return nullptr;
  }
  return members.empty() ? NullAttr::get(result) : assemble(type, members);
}

//===----------------------------------------------------------------------===//
// Evaluating operations
//===----------------------------------------------------------------------===//

static Constant makeLiteral(Attribute literal) { return {literal}; }

/// Moves a value out at its only use, so that a chain of insertions is linear.
Constant Evaluator::take(Value value) {
  Constant &constant = values[value];
  if (value.hasOneUse())
    return std::move(constant);
  return constant;
}

/// Gives a member an entry of its own, so that it can be replaced.
FailureOr<Constant *> Evaluator::getMember(Constant &whole, Type type,
                                           uint64_t index) {
  if (auto found = whole.members.find(index); found != whole.members.end())
    return &found->second;
  if (Attribute repeated = getRepeatedLiteral(whole.literal))
    return &(whole.members[index] = makeLiteral(repeated));
  SmallVector<Attribute> literals = splitLiteral(whole.literal, type);
  if (literals.size() != getMemberCount(type))
    return refuse() << "be taken apart where it is not a literal";
  for (auto [position, literal] : llvm::enumerate(literals))
    whole.members[position] = makeLiteral(literal);
  return &whole.members[index];
}

FailureOr<Constant> Evaluator::evaluateInsertion(Operation *op,
                                                 ArrayRef<int64_t> path) {
  Constant whole = take(op->getOperand(0));
  Constant *part = &whole;
  Type type = op->getOperand(0).getType();
  for (uint64_t index : path) {
    if (index >= getMemberCount(type))
      return makeLiteral(LLVM::PoisonAttr::get(op->getContext()));
    FailureOr<Constant *> member = getMember(*part, type, index);
    if (failed(member))
      return failure();
    part = *member;
    type = getMemberType(type, index);
  }
  if (isa<LLVM::ExtractValueOp, LLVM::ExtractElementOp>(op))
    return std::move(*part);
  *part = take(op->getOperand(1));
  return whole;
}

FailureOr<Constant> Evaluator::evaluateOffset(LLVM::GEPOp gep) {
  auto [offset, terms] = module.layout.getOffset(gep);
  if (!terms.empty())
    return refuse() << "use an address as an index";

  Constant address = take(gep.getBase());
  if (address.base) {
    address.offset += offset;
    return address;
  }
  Attribute base = materialize(address, gep.getType());
  if (!base)
    return failure();
  return makeLiteral(
      specialize(Inst::PtrAccessChain, types.getValueType(gep.getType()),
                 {base, module.builder.getI64IntegerAttr(offset)}));
}

/// Leaves an operation to the driver.
FailureOr<Constant> Evaluator::defer(Inst inst, Operation *op) {
  Type type = types.getValueType(op->getResult(0).getType());
  if (inst == Inst::Nop || getInfo(inst).set != InstructionSet::Core || !type)
    return refuse() << "be computed by '" << op->getName() << "'";
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands()) {
    operands.push_back(materialize(values[operand], operand.getType()));
    if (!operands.back())
      return failure();
  }
  return makeLiteral(specialize(inst, type, operands));
}

FailureOr<Constant> Evaluator::evaluateCast(Operation *op) {
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  const Constant &operand = values[op->getOperand(0)];
  auto holdsAddress = [&](Type type) {
    return isa<LLVM::LLVMPointerType>(type) || type == module.getSizeType();
  };
  if (from == to || (operand.base && holdsAddress(to)) ||
      (isa_and_present<LLVM::ZeroAttr, LLVM::UndefAttr, LLVM::PoisonAttr>(
           operand.literal) &&
       operand.members.empty()))
    return operand;
  if (operand.base && isa<LLVM::PtrToIntOp, LLVM::TruncOp>(op)) {
    Attribute narrow = materialize(operand, to);
    if (!narrow)
      return failure();
    return makeLiteral(narrow);
  }
  return defer(getPlainInstruction(op), op);
}

FailureOr<Constant> Evaluator::evaluateArithmetic(Operation *op) {
  Constant lhs = values[op->getOperand(0)], rhs = values[op->getOperand(1)];
  bool subtracts = isa<LLVM::SubOp>(op);
  if (!subtracts && rhs.base)
    std::swap(lhs, rhs);
  if (auto amount = dyn_cast_or_null<IntegerAttr>(rhs.literal);
      amount && lhs.base) {
    uint64_t bytes = amount.getValue().getSExtValue();
    lhs.offset += subtracts ? -bytes : bytes;
    return lhs;
  }
  if (subtracts && lhs.base && lhs.base == rhs.base)
    return makeLiteral(
        module.builder.getI64IntegerAttr(lhs.offset - rhs.offset));
  return defer(getPlainInstruction(op), op);
}

FailureOr<Constant> Evaluator::evaluate(Operation *op) {
  MLIRContext *context = op->getContext();
  using Result = FailureOr<Constant>;
  return llvm::TypeSwitch<Operation *, Result>(op)
      .Case([&](LLVM::ConstantOp op) { return makeLiteral(op.getValue()); })
      .Case([&](LLVM::ZeroOp) {
        return makeLiteral(LLVM::ZeroAttr::get(context));
      })
      .Case<LLVM::UndefOp, LLVM::PoisonOp>(
          [&](auto) { return makeLiteral(LLVM::UndefAttr::get(context)); })
      .Case([&](LLVM::AddressOfOp op) -> Result {
        if (auto base = module.getVariable(op.getGlobalNameAttr().getAttr()))
          return Constant{nullptr, base, 0, {}};
        return refuse() << "hold the address of the function '"
                        << op.getGlobalName() << "'";
      })
      .Case<LLVM::InsertValueOp, LLVM::ExtractValueOp>(
          [&](auto op) { return evaluateInsertion(op, op.getPosition()); })
      .Case<LLVM::InsertElementOp, LLVM::ExtractElementOp>(
          [&](auto op) -> Result {
            APInt lane;
            if (!matchPattern(op.getPosition(), m_ConstantInt(&lane)))
              return refuse() << "use an address as an index";
            return evaluateInsertion(op, int64_t(lane.getLimitedValue()));
          })
      .Case([&](LLVM::GEPOp op) { return evaluateOffset(op); })
      .Case<LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::PtrToIntOp,
            LLVM::IntToPtrOp, LLVM::TruncOp>(
          [&](auto) { return evaluateCast(op); })
      .Case<LLVM::AddOp, LLVM::SubOp>(
          [&](auto) { return evaluateArithmetic(op); })
      .Default([&](auto) { return defer(getPlainInstruction(op), op); });
}

FailureOr<Constant> Evaluator::evaluate(Block &block) {
  for (Operation &op : block.without_terminator()) {
    if (op.use_empty())
      continue;
    FailureOr<Constant> value = evaluate(&op);
    if (failed(value))
      return failure();
    values[op.getResult(0)] = std::move(*value);
  }
  return take(block.getTerminator()->getOperand(0));
}

Attribute ModuleTranslator::translateLiteral(Location location,
                                             Attribute literal, Type type,
                                             TypeTranslator &translator) {
  // Most literals are numbers that stay as they are.
  if (isa<IntegerAttr, FloatAttr>(literal) && !isZeroLiteral(literal) &&
      cast<TypedAttr>(literal).getType() == type &&
      translator.getValueType(type))
    return literal;
  return Evaluator(*this, location, translator)
      .materialize(makeLiteral(literal), type);
}

Attribute from_llvm::translateInitializer(ModuleTranslator &module,
                                          LLVM::GlobalOp global,
                                          TypeTranslator &types) {
  Evaluator evaluator(module, global.getLoc(), types);
  FailureOr<Constant> value = makeLiteral(
      global.getValue().value_or(LLVM::UndefAttr::get(global.getContext())));
  if (Block *block = global.getInitializerBlock())
    value = evaluator.evaluate(*block);
  return failed(value) ? nullptr
                       : evaluator.materialize(*value, global.getType());
}
