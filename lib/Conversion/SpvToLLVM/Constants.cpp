//===- Constants.cpp - Converts module-level ids to values ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Kernel/Builtins/Images.h"
#include "SpvDialect/Kernel/Builtins/SpecConstants.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

namespace mlir::spv::to_llvm {

/// A replicated constant is written out in full.
static constexpr uint64_t kMaxReplicas = 1 << 20;

static DecorateAttr findSpecId(Operation *symbol) {
  return findDecoration(getAnnotations(symbol), Decoration::SpecId);
}

/// The constant that `symbol` stands for under any specialization, or null.
static TypedAttr getFixedValue(Operation *symbol) {
  if (!isa_and_present<GlobalConstantOp, SpecConstantOp>(symbol) ||
      findSpecId(symbol))
    return nullptr;
  return symbol->getAttrOfType<TypedAttr>("value");
}

static constexpr StringLiteral kFreezeFirst =
    "; a specialization constant can be so after --spv-freeze-spec-constants";

std::optional<uint64_t> ModuleConverter::getInteger(Attribute id,
                                                    Location location) {
  Operation *symbol = lookup(id);
  std::optional<uint64_t> value =
      getIntegerValue(symbol ? getFixedValue(symbol) : id);
  if (!value)
    refuse(location) << "LLVM needs " << id << " to be a constant integer"
                     << kFreezeFirst;
  return value;
}

Attribute ModuleConverter::computeData(Attribute constant, Type type,
                                       Location location) {
  MLIRContext *context = type.getContext();
  Type result = convertType(type, location);
  if (!result || isa<LLVM::LLVMTargetExtType>(result))
    return nullptr;
  if (isa<NullAttr>(constant))
    return result.isIntOrFloat() ? builder.getZeroAttr(result)
                                 : Attribute(LLVM::ZeroAttr::get(context));
  if (isa<UndefAttr>(constant))
    return LLVM::UndefAttr::get(context);
  if (auto integer = dyn_cast<IntegerAttr>(constant))
    return IntegerAttr::get(result, integer.getValue());
  if (auto real = dyn_cast<FloatAttr>(constant))
    return result == type
               ? constant
               : IntegerAttr::get(result, real.getValue().bitcastToAPInt());
  if (auto dense = dyn_cast<DenseElementsAttr>(constant))
    return dense.bitcast(getScalarType(result));
  uint64_t count = getMemberCount(result);
  if (!isa<CompositeAttr, ReplicateAttr>(constant) ||
      (isa<ReplicateAttr>(constant) && count > kMaxReplicas))
    return nullptr;

  auto vector = dyn_cast<VectorType>(result);
  SmallVector<Attribute> elements;
  for (uint64_t index = 0; index < count; ++index) {
    Attribute element = getConstantElement(constant, index);
    if (element)
      element = vector ? getData(element, getElementType(type, index), location)
                       : getStoredData(element, getElementType(type, index),
                                       location);
    if (!element)
      return nullptr;
    elements.push_back(element);
  }
  if (isa<LLVM::LLVMStructType>(result) || elements.empty() ||
      !llvm::all_of(elements, llvm::IsaPred<IntegerAttr, FloatAttr>))
    return vector ? nullptr : builder.getArrayAttr(elements);
  ShapedType shape = vector;
  if (!vector)
    shape = RankedTensorType::get(count, getMemberType(result, 0));
  return DenseElementsAttr::get(shape, elements);
}

Attribute ModuleConverter::getData(Attribute constant, Type type,
                                   Location location) {
  if (Operation *symbol = lookup(constant))
    constant = getFixedValue(symbol);
  // Matching types also bound the recursion.
  auto typed = dyn_cast_if_present<TypedAttr>(constant);
  if (!typed || typed.getType() != type)
    return nullptr;
  if (auto found = data.find(constant); found != data.end())
    return found->second;
  Attribute result = computeData(constant, type, location);
  return data[constant] = result;
}

Attribute ModuleConverter::getStoredData(Attribute constant, Type type,
                                         Location location) {
  Attribute value = getData(constant, type, location);
  if (!value || !type_class::isBools(type))
    return value;
  if (auto bit = dyn_cast<IntegerAttr>(value))
    return IntegerAttr::get(builder.getI8Type(), bit.getValue().zext(8));
  auto bits = dyn_cast<DenseIntElementsAttr>(value);
  if (!bits)
    return value;
  return bits.mapValues(builder.getI8Type(),
                        [](const APInt &bit) { return bit.zext(8); });
}

/// The value of one `llvm.mlir.constant` for `id`, or null.
static Attribute getNumbers(ModuleConverter &module, Attribute id,
                            Location location) {
  auto typed = dyn_cast<TypedAttr>(id);
  Attribute data = typed && isConstant(id)
                       ? module.getData(id, typed.getType(), location)
                       : nullptr;
  return isa_and_present<IntegerAttr, FloatAttr, DenseElementsAttr>(data)
             ? data
             : nullptr;
}

static SmallVector<Operand> getSymbolOperands(Operation *symbol) {
  SmallVector<Operand> operands;
  if (const InstInfo *info = getInfo(symbol))
    (void)getOperands(symbol, *info, operands);
  return operands;
}

void FunctionConverter::getParts(Attribute id,
                                 SmallVectorImpl<Attribute> &parts) {
  if (auto composite = dyn_cast<CompositeAttr>(id))
    llvm::append_range(parts, composite.getElements());
  else if (auto replicate = dyn_cast<ReplicateAttr>(id))
    parts.push_back(replicate.getElement());
  Operation *symbol = module.lookup(id);
  if (isa_and_present<GlobalConstantOp, SpecConstantOp>(symbol))
    parts.push_back(symbol->getAttr("value"));
  else if (symbol)
    for (const Operand &operand : getSymbolOperands(symbol))
      if (isId(operand.kind) && !isa<TypeAttr>(operand.attribute))
        parts.push_back(operand.attribute);
}

Value CallEmitter::fitBools(Value value, Type type) {
  if (getStoredType(value.getType()) != getStoredType(type) ||
      value.getType() == type)
    return value;
  return resize(value, getWidth(type));
}

Value CallEmitter::composeFitted(Type type, ArrayRef<Value> members) {
  SmallVector<Value> fitted;
  for (auto [index, member] : llvm::enumerate(members))
    fitted.push_back(fitBools(member, getMemberType(type, index)));
  return compose(type, fitted);
}

Value CallEmitter::replicate(Type type, Value member) {
  uint64_t count = getMemberCount(type);
  if (count > 0)
    member = fitBools(member, getMemberType(type, 0));
  if (count > 0 && count <= kMaxReplicas &&
      getMemberType(type, 0) == member.getType())
    return splat(type, member);
  module.refuse(op->getLoc()) << "a value can only be replicated into a "
                                 "composite of its type, with at most "
                              << kMaxReplicas << " members";
  return nullptr;
}

Value FunctionConverter::buildComposite(Type type, ArrayRef<Attribute> parts,
                                        Operation *user) {
  CallEmitter emit(module, user, prologue);
  auto members =
      llvm::map_to_vector(parts, [&](Attribute id) { return ids.lookup(id); });
  if (isCooperativeMatrix(type) && members.size() == 1 && mayCall)
    return emit.call("__spirv_CompositeConstruct_R" +
                         getTypeName(type, false, /*isSpirv=*/true),
                     type, {members[0]});
  if (members.size() == 1)
    return emit.replicate(type, members[0]);
  if (members.size() == getMemberCount(type) &&
      (isa<VectorType>(type) || isAggregate(type)))
    return emit.composeFitted(type, members);
  module.refuse(user->getLoc()) << "this composite has no form in LLVM IR";
  return nullptr;
}

Value FunctionConverter::buildOperation(Operation *symbol) {
  SmallVector<Operand> operands = getSymbolOperands(symbol);
  InstructionBuilder builder(symbol->getLoc(), symbol->getContext());
  builder.setInsertionPointToEnd(&scratch);
  for (Operand &operand : operands)
    if (Operation *part = module.lookup(operand.attribute))
      operand = RefOp::create(builder, getResultType(part), operand.attribute)
                    .getResult();

  // The module's verifier has not checked the operands against the instruction.
  Operation *op = builder.create(
      lookupInstruction(InstructionSet::Core, operands[0].literal)->inst,
      getResultType(symbol), ArrayRef(operands).drop_front());
  if (!op || failed(op->getName().verifyInvariants(op))) {
    module.refuse(symbol->getLoc()) << "this SpecConstantOp is malformed";
    return nullptr;
  }
  setAnnotations(op, getAnnotations(symbol));
  return convertInstruction(op, prologue);
}

Value FunctionConverter::buildSymbol(Operation *symbol, Operation *user) {
  CallEmitter emit(module, user, prologue);
  Operation *converted = module.getConverted(symbol);
  if (auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(converted))
    return emit.create<LLVM::AddressOfOp>(function);
  if (auto global = dyn_cast_or_null<LLVM::GlobalOp>(converted)) {
    Value address = emit.create<LLVM::AddressOfOp>(global);
    origins[address].isVolatile =
        bool(findDecoration(getAnnotations(symbol), Decoration::Volatile));
    return address;
  }

  SmallVector<Attribute> parts;
  getParts(SymbolRefAttr::get(symbol), parts);
  if (getFixedValue(symbol))
    return ids.lookup(parts[0]);
  if (isInst(symbol, Inst::SpecConstantOp))
    return buildOperation(symbol);
  Type type = module.convertType(getResultType(symbol), symbol->getLoc());
  if (!type)
    return nullptr;
  if (isInst(symbol, Inst::SpecConstantComposite) ||
      isInst(symbol, Inst::SpecConstantCompositeReplicateEXT))
    return buildComposite(type, parts, user);
  if (isInst(symbol, Inst::ConstantFunctionPointerINTEL))
    return ids.lookup(parts[0]);

  if (!mayCall) {
    module.refuse(user->getLoc())
        << "LLVM needs this initializer to be constant, and "
        << SymbolRefAttr::get(symbol) << " is not" << kFreezeFirst;
    return nullptr;
  }
  if (isa<SpecConstantOp>(symbol)) {
    emit.isPure = true;
    Value value = emit.call(
        "__spirv_SpecConstant", type,
        {emit.word(findSpecId(symbol).getLiteral(0)), ids.lookup(parts[0])});
    if (StringRef name = getFirstName(getAnnotations(symbol)); !name.empty())
      appendMetadata(value.getDefiningOp(), builtins::kSpecNameMetadata,
                     emit.getStringAttr(name));
    return value;
  }
  if (isInst(symbol, Inst::ConstantSampler)) {
    auto fields = getSymbolOperands(symbol);
    uint32_t bits = builtins::encodeSampler(
        fields[0].literal, fields[1].literal, fields[2].literal);
    return emit.callSymbol("__translate_sampler_initializer", type,
                           {emit.word(bits)});
  }
  if (isa<GlobalVariableOp>(symbol)) {
    // Only a built-in variable has no global. Something needs its address.
    Value value = readBuiltIn(*this, emit, symbol);
    if (!value)
      return nullptr;
    Value copy = allocate(value.getType(), user);
    emit.create<LLVM::StoreOp>(value, copy,
                               module.layout.getAlignment(value.getType()));
    return copy;
  }
  module.refuse(symbol->getLoc())
      << "'" << symbol->getName() << "' has no form in LLVM IR";
  return nullptr;
}

Value FunctionConverter::build(Attribute id, Operation *user) {
  if (Operation *symbol = module.lookup(id))
    return buildSymbol(symbol, user);
  if (!isConstant(id)) {
    module.refuse(user->getLoc()) << id << " is not a value";
    return nullptr;
  }
  Type type = module.convertType(cast<TypedAttr>(id).getType(), user->getLoc());
  if (!type)
    return nullptr;
  CallEmitter emit(module, user, prologue);
  if (Attribute numbers = getNumbers(module, id, user->getLoc()))
    return emit.create<LLVM::ConstantOp>(type, numbers);
  if (isa<NullAttr>(id))
    return emit.zero(type);
  if (isa<UndefAttr>(id))
    return emit.create<LLVM::UndefOp>(type);
  if (isa<PoisonAttr>(id))
    return emit.poison(type);
  SmallVector<Attribute> parts;
  getParts(id, parts);
  return buildComposite(type, parts, user);
}

Value FunctionConverter::getId(Attribute root, Operation *user) {
  // An id is null in `ids` while its parts are being built.
  SmallVector<std::pair<Attribute, bool>> stack = {{root, false}};
  while (!stack.empty() && !module.hasFailed()) {
    auto [id, hasParts] = stack.pop_back_val();
    if (hasParts) {
      Value value = build(id, user);
      ids[id] = value;
    } else if (auto [entry, isNew] = ids.try_emplace(id); isNew) {
      stack.emplace_back(id, true);
      SmallVector<Attribute> parts;
      if (!getNumbers(module, id, user->getLoc()))
        getParts(id, parts);
      for (Attribute part : llvm::reverse(parts))
        stack.emplace_back(part, false);
    } else if (!entry->second) {
      module.refuse(user->getLoc()) << id << " is defined by itself";
    }
  }
  return module.hasFailed() ? nullptr : ids.lookup(root);
}

} // namespace mlir::spv::to_llvm
