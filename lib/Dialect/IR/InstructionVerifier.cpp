//===- InstructionVerifier.cpp - Checks a generated op --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// ODS has checked the class of each type. This checks the relations between
// them that the overlay gives, and the rules that no signature can express.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "Verifiers.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;

/// 1 for a scalar; nothing where the count is not a constant.
static std::optional<uint64_t> countComponents(Type type) {
  if (type_class::isVector(type) || type_class::isMatrices(type))
    return getNumElements(type);
  return 1;
}

static bool mayBeEqual(std::optional<uint64_t> a, std::optional<uint64_t> b) {
  return !a || !b || *a == *b;
}

static unsigned getScalarWidth(Type type) {
  Type scalar = getScalarType(type);
  return scalar.isIntOrFloat() ? scalar.getIntOrFloatBitWidth() : 0;
}

namespace {
class InstructionVerifier {
public:
  InstructionVerifier(Operation *op, const SymbolTable *symbols)
      : op(op), info(*getInfo(op)), symbols(symbols),
        result(getResultType(op)) {}

  LogicalResult verify();

private:
  LogicalResult verifyRelation(StringRef name, Type type, TypeRule rule);
  LogicalResult verifyOperand(size_t position);
  LogicalResult verifySpecialRules();

  LogicalResult verifyVariable();
  LogicalResult verifyWritable();
  LogicalResult verifyAccessChain(unsigned firstIndex);
  LogicalResult verifyCompositeAccess(unsigned composite, Type element);
  LogicalResult verifyConstruct();
  LogicalResult verifyShuffle();
  LogicalResult verifyBitcast();
  LogicalResult verifyGenericCast(Type generic, Type specific);
  LogicalResult verifyProduct();
  LogicalResult verifyAtomic();

  Type typeOf(unsigned position) const {
    return operands[position].value.getType();
  }
  /// Null for an untyped pointer, or where the pointee is out of sight.
  Type getPointee(Type pointer) const;
  std::optional<uint64_t> getConstant(Value value) const;

  LogicalResult require(bool condition, const char *message) const {
    return condition ? success() : op->emitOpError(message);
  }
  LogicalResult requireType(Type actual, Type expected,
                            const char *what) const {
    if (!actual || !expected || actual == expected)
      return success();
    return op->emitOpError() << what << " is " << describe(actual)
                             << ", but must be " << describe(expected);
  }

  Operation *op;
  const InstInfo &info;
  const SymbolTable *symbols;
  Type result;
  SmallVector<Operand, 8> operands;
};
} // namespace

Type InstructionVerifier::getPointee(Type type) const {
  auto pointer = dyn_cast<PointerType>(type);
  if (!pointer)
    return {};
  auto forward = dyn_cast<ForwardType>(pointer.getPointeeType());
  if (!forward)
    return pointer.getPointeeType();
  auto pointee = symbols
                     ? symbols->lookup<PointeeOp>(forward.getSymbol().getAttr())
                     : PointeeOp();
  return pointee ? pointee.getType() : Type();
}

std::optional<uint64_t> InstructionVerifier::getConstant(Value value) const {
  Attribute constant;
  if (auto literal = value.getDefiningOp<ConstantOp>())
    constant = literal.getValueAttr();
  if (auto reference = value.getDefiningOp<RefOp>(); reference && symbols)
    if (auto name = dyn_cast<FlatSymbolRefAttr>(reference.getTarget()))
      if (auto global = symbols->lookup<GlobalConstantOp>(name.getAttr()))
        constant = global.getValue();
  return getIntegerValue(constant);
}

LogicalResult InstructionVerifier::verifyRelation(StringRef name, Type type,
                                                  TypeRule rule) {
  if (rule.relation == Relation::None)
    return success();
  bool isResult = rule.other == TypeRule::result;
  Type other = isResult ? result : typeOf(rule.other);
  bool sameCount = mayBeEqual(countComponents(type), countComponents(other));
  const char *fault = nullptr;
  switch (rule.relation) {
  case Relation::None:
    break;
  case Relation::SameType:
    fault = type == other ? nullptr : "the type";
    break;
  case Relation::SameShapeAndWidth:
    if (!sameCount || getScalarWidth(type) != getScalarWidth(other))
      fault = "the shape and width";
    break;
  case Relation::SameComponentCount:
    fault = sameCount ? nullptr : "the number of components";
    break;
  case Relation::SameComponentType:
    if (getScalarType(type) != getScalarType(other))
      fault = "the component type";
    break;
  case Relation::ComponentOf:
    fault = type == getScalarType(other) ? nullptr : "the component type";
    break;
  case Relation::PointeeOf:
    if (Type pointee = getPointee(other); pointee && pointee != type)
      fault = "the pointee type";
    break;
  }
  if (!fault)
    return success();
  return op->emitOpError() << "'" << name << "' is " << describe(type)
                           << ", but must have " << fault << " of '"
                           << (isResult
                                   ? StringRef("result")
                                   : StringRef(info.operands[rule.other].name))
                           << "', " << describe(other);
}

LogicalResult InstructionVerifier::verifyOperand(size_t position) {
  const Operand &operand = operands[position];
  if (operand.kind == OperandKind::MemoryAccess &&
      (operand.literal & static_cast<uint32_t>(MemoryAccess::Aligned)))
    return require(llvm::isPowerOf2_32(operands[position + 1].literal),
                   "has an alignment that is not a power of two");
  if (!operand.value || operand.kind == OperandKind::IdRef)
    return success();

  if (!type_class::isI32(operand.value.getType()))
    return op->emitOpError("needs a 32-bit integer as a scope or semantics");
  std::optional<uint64_t> value = getConstant(operand.value);
  if (!value)
    return success();
  if (operand.kind == OperandKind::IdScope) {
    std::optional<Scope> scope = symbolizeScope(*value);
    if (!scope)
      return op->emitOpError() << "has the unknown scope " << *value;
    return require(!info.is(InstInfo::Subgroup) || scope == Scope::Subgroup ||
                       scope == Scope::Workgroup,
                   "must have the scope Subgroup or Workgroup");
  }
  constexpr MemorySemantics orderings =
      MemorySemantics::Acquire | MemorySemantics::Release |
      MemorySemantics::AcquireRelease | MemorySemantics::SequentiallyConsistent;
  return require(llvm::popcount(*value & static_cast<uint32_t>(orderings)) <= 1,
                 "has memory semantics with more than one ordering");
}

LogicalResult InstructionVerifier::verifyVariable() {
  if (operands[0].literal != static_cast<uint32_t>(StorageClass::Function) ||
      getStorageClass(result) != StorageClass::Function)
    return op->emitOpError("must have the storage class Function; use "
                           "spv.GlobalVariable for any other");
  if (op->getNumOperands() == 0)
    return success();
  Value initializer = op->getOperand(0);
  if (!matchPattern(initializer, m_Constant()))
    return op->emitOpError("must be initialized by a constant or a symbol");
  return requireType(initializer.getType(), getPointee(result),
                     "the initializer");
}

LogicalResult InstructionVerifier::verifyWritable() {
  StorageClass storageClass = *getStorageClass(typeOf(0));
  if (llvm::is_contained({StorageClass::UniformConstant, StorageClass::Input,
                          StorageClass::PushConstant},
                         storageClass))
    return op->emitOpError() << "writes to the read-only storage class "
                             << stringifyStorageClass(storageClass);
  return success();
}

LogicalResult InstructionVerifier::verifyAccessChain(unsigned firstIndex) {
  if (getStorageClass(result) != getStorageClass(typeOf(0)))
    return op->emitOpError("must keep the storage class of its base");
  Type type = getPointee(typeOf(0));
  for (const Operand &index : ArrayRef(operands).drop_front(firstIndex)) {
    if (!type)
      return success();
    std::optional<uint64_t> member = 0;
    if (isa<StructType>(type))
      member = getConstant(index.value);
    if (!member)
      return require(!symbols && index.value.getDefiningOp<RefOp>(),
                     "must index a struct with a constant");
    Type element = getElementType(type, *member);
    if (!element)
      return op->emitOpError() << "indexes " << describe(type)
                               << ", which has no element " << *member;
    type = element;
  }
  return requireType(getPointee(result), type, "the result's pointee");
}

LogicalResult InstructionVerifier::verifyCompositeAccess(unsigned composite,
                                                         Type element) {
  Type type = typeOf(composite);
  ArrayRef<Operand> indices = ArrayRef(operands).drop_front(composite + 1);
  if (indices.empty())
    return op->emitOpError("needs an index");
  for (const Operand &index : indices) {
    Type inner = getElementType(type, index.literal);
    if (!inner)
      return op->emitOpError() << "indexes " << describe(type)
                               << ", which has no element " << index.literal;
    type = inner;
  }
  return requireType(element, type, "the element");
}

LogicalResult InstructionVerifier::verifyConstruct() {
  bool isVector = type_class::isVector(result);
  std::optional<uint64_t> count = 0;
  for (auto [index, type] : llvm::enumerate(op->getOperandTypes())) {
    // A vector may be put together from shorter ones.
    std::optional<uint64_t> added = isVector ? countComponents(type) : 1;
    count = count && added ? std::optional(*count + *added) : std::nullopt;
    if (failed(requireType(isVector ? getScalarType(type) : type,
                           getElementType(result, isVector ? 0 : index),
                           "a constituent")))
      return failure();
  }
  if (!getElementType(result, 0) && !isa<StructType>(result))
    return op->emitOpError() << describe(result) << " is not a composite";
  if (!mayBeEqual(count, getNumElements(result)) &&
      !isInst(op->getNextNode(), Inst::CompositeConstructContinuedINTEL))
    return op->emitOpError()
           << "gives " << *count << " elements for " << describe(result);
  return success();
}

LogicalResult InstructionVerifier::verifyShuffle() {
  ArrayRef<Operand> components = ArrayRef(operands).drop_front(2);
  if (!mayBeEqual(components.size(), getNumElements(result)))
    return op->emitOpError("must select as many components as its result has");
  std::optional<uint64_t> first = getNumElements(typeOf(0));
  std::optional<uint64_t> second = getNumElements(typeOf(1));
  constexpr uint32_t undefined = ~0U;
  for (const Operand &component : components)
    if (first && second && component.literal != undefined &&
        component.literal >= *first + *second)
      return op->emitOpError() << "selects component " << component.literal
                               << " of " << *first + *second;
  return success();
}

LogicalResult InstructionVerifier::verifyBitcast() {
  Type source = typeOf(0);
  for (Type type : {source, result})
    if (!type_class::isNumbers(type) && !type_class::isPointers(type))
      return op->emitOpError() << "cannot cast " << describe(type)
                               << ", which holds neither numbers nor pointers";
  if (type_class::isPointers(source) || type_class::isPointers(result))
    return require(!type_class::isFloats(source) &&
                       !type_class::isFloats(result),
                   "cannot cast between a pointer and a float");
  std::optional<uint64_t> from = countComponents(source);
  std::optional<uint64_t> to = countComponents(result);
  return require(!from || !to ||
                     *from * getScalarWidth(source) ==
                         *to * getScalarWidth(result),
                 "must keep the number of bits");
}

LogicalResult InstructionVerifier::verifyGenericCast(Type generic,
                                                     Type specific) {
  generic = getScalarType(generic);
  specific = getScalarType(specific);
  if (getStorageClass(generic) != StorageClass::Generic ||
      !llvm::is_contained({StorageClass::Workgroup, StorageClass::Function,
                           StorageClass::CrossWorkgroup},
                          *getStorageClass(specific)))
    return op->emitOpError("must cast between Generic and one of Workgroup, "
                           "CrossWorkgroup and Function");
  return requireType(getPointee(generic), getPointee(specific),
                     "the generic pointee");
}

LogicalResult InstructionVerifier::verifyProduct() {
  using Shape = std::pair<uint64_t, uint64_t>;
  auto getShape = [](Type type, bool isRow) -> Shape {
    if (auto matrix = dyn_cast<MatrixType>(type))
      return {*getNumElements(matrix.getColumnType()), matrix.getColumnCount()};
    uint64_t count = getNumElements(type).value_or(1);
    return isRow ? Shape(1, count) : Shape(count, 1);
  };
  bool takesRow = info.inst == Inst::VectorTimesMatrix;
  Shape left = getShape(typeOf(0), takesRow);
  Shape right = getShape(typeOf(1), info.inst == Inst::OuterProduct);
  return require(left.second == right.first &&
                     getShape(result, takesRow) ==
                         Shape(left.first, right.second),
                 "has operands and a result whose sizes do not fit");
}

LogicalResult InstructionVerifier::verifyAtomic() {
  StorageClass storageClass = *getStorageClass(typeOf(0));
  if (llvm::is_contained({StorageClass::UniformConstant, StorageClass::Input,
                          StorageClass::Output, StorageClass::Private,
                          StorageClass::PushConstant},
                         storageClass))
    return op->emitOpError() << "cannot be atomic in the storage class "
                             << stringifyStorageClass(storageClass);
  return success();
}

LogicalResult InstructionVerifier::verifySpecialRules() {
  switch (info.inst) {
  case Inst::Variable:
  case Inst::UntypedVariableKHR:
    return verifyVariable();
  case Inst::Store:
    return verifyWritable();
  case Inst::CopyMemory:
    return requireType(getPointee(typeOf(1)), getPointee(typeOf(0)),
                       "the source's pointee");
  case Inst::AccessChain:
  case Inst::InBoundsAccessChain:
    return verifyAccessChain(1);
  case Inst::PtrAccessChain:
  case Inst::InBoundsPtrAccessChain:
    return verifyAccessChain(2);
  case Inst::CompositeExtract:
    return verifyCompositeAccess(0, result);
  case Inst::CompositeInsert:
    return verifyCompositeAccess(1, typeOf(0));
  case Inst::CompositeConstruct:
    return verifyConstruct();
  case Inst::VectorShuffle:
    return verifyShuffle();
  case Inst::Bitcast:
    return verifyBitcast();
  case Inst::UConvert:
  case Inst::SConvert:
    return require(type_class::isMatrices(result) ||
                       getScalarWidth(result) != getScalarWidth(typeOf(0)),
                   "must change the width");
  case Inst::FConvert:
    return require(result != typeOf(0), "must change the type");
  case Inst::PtrCastToGeneric:
    return verifyGenericCast(result, typeOf(0));
  case Inst::GenericCastToPtr:
  case Inst::GenericCastToPtrExplicit:
    return verifyGenericCast(typeOf(0), result);
  case Inst::Select:
    return require(
        !type_class::isVector(typeOf(0)) ||
            mayBeEqual(countComponents(typeOf(0)), countComponents(result)),
        "needs one condition, or one for each component");
  case Inst::Dot:
    return requireType(typeOf(1), typeOf(0), "the second vector");
  case Inst::VectorTimesMatrix:
  case Inst::MatrixTimesVector:
  case Inst::MatrixTimesMatrix:
  case Inst::OuterProduct:
    return verifyProduct();
  case Inst::IAddCarry:
  case Inst::ISubBorrow:
  case Inst::UMulExtended:
  case Inst::SMulExtended:
    return require(llvm::equal(cast<StructType>(result).getMemberTypes(),
                               op->getOperandTypes()),
                   "must give a struct of two members of its operands' type");
  default:
    return info.is(InstInfo::Atomic) ? verifyAtomic() : success();
  }
}

LogicalResult InstructionVerifier::verify() {
  if (failed(getOperands(op, info, operands)))
    return op->emitOpError("has operands that do not fit its enumerants, or "
                           "that follow an absent optional one");
  if (info.form != Form::Local)
    return success();
  if (op->getNumResults() && isa<NoneType>(result))
    return op->emitOpError("cannot have a result of type 'none'");
  for (auto [slot, operand] : llvm::zip(info.operands, operands))
    if (operand.value &&
        failed(verifyRelation(slot.name, operand.value.getType(), slot.rule)))
      return failure();
  if (failed(verifyRelation("result", result, info.resultRule)))
    return failure();
  for (size_t position = 0; position < operands.size(); ++position)
    if (failed(verifyOperand(position)))
      return failure();
  return verifySpecialRules();
}

LogicalResult spv::detail::verifyTypeRules(Operation *op,
                                           const SymbolTable *symbols) {
  return InstructionVerifier(op, symbols).verify();
}

LogicalResult spv::detail::verifyInstruction(Operation *op) {
  bool isInModule = isa_and_present<spv::ModuleOp>(op->getParentOp());
  if ((getInfo(op)->form == Form::Local) == isInModule)
    return op->emitOpError(isInModule ? "must be in a function"
                                      : "must be directly in an spv.module");
  return verifyTypeRules(op, nullptr);
}
