//===- DebugInfo.cpp - Lines and debug instructions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DebugInfo.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;
namespace dwarf = llvm::dwarf;

/// The metadata of a location that the import fused with a scope, or null.
template <typename Scope>
static Scope getScopeOf(Location location) {
  auto fused = dyn_cast<FusedLoc>(location);
  return fused ? dyn_cast_or_null<Scope>(fused.getMetadata()) : nullptr;
}

/// Where code was written, as against where it was inlined.
static Location getInnermost(Location location) {
  while (auto call = dyn_cast<CallSiteLoc>(location))
    location = call.getCallee();
  return location;
}

DebugInfoTranslator::DebugInfoTranslator(ModuleTranslator &module)
    : module(module) {
  for (auto function : module.source.getOps<LLVM::LLVMFuncOp>()) {
    auto subprogram = getScopeOf<LLVM::DISubprogramAttr>(function.getLoc());
    if (!subprogram || function.isExternal())
      continue;
    definitions.try_emplace(subprogram, FlatSymbolRefAttr::get(function));
    if (!firstUnit)
      firstUnit = subprogram.getCompileUnit();
  }
  if (ArrayAttr enums = getMetadata(module.source, kEnumeratorsMetadata)) {
    for (Attribute entry : enums) {
      auto list = dyn_cast<ArrayAttr>(entry);
      auto line =
          list && list.size() >= 2 ? dyn_cast<IntegerAttr>(list[1]) : nullptr;
      if (!line)
        continue;
      // Better no enumerators than those of another enum on the same line.
      auto [found, isNew] =
          enumerators.try_emplace({list[0], line.getValue().getLimitedValue()},
                                  list.getValue().drop_front(2));
      if (!isNew && found->second != list.getValue().drop_front(2))
        found->second = {};
    }
  }
}

Inst DebugInfoTranslator::getInst(StringRef name) const {
  return lookupInstruction(isOpenCL() ? InstructionSet::OpenCLDebugInfo
                                      : InstructionSet::ShaderDebugInfo,
                           ("Debug" + name).str())
      ->inst;
}

Attribute DebugInfoTranslator::make(StringRef name,
                                    ArrayRef<Operand> operands) {
  return module.getSymbol(getInst(name), nullptr, operands);
}

Attribute DebugInfoTranslator::getString(StringAttr text) {
  return text ? text : module.builder.getStringAttr("");
}

Attribute DebugInfoTranslator::getSize(uint64_t bits) {
  return module.builder.getI32IntegerAttr(std::min<uint64_t>(bits, INT32_MAX));
}

Attribute DebugInfoTranslator::getSource(LLVM::DIFileAttr file) {
  if (!file)
    file = firstUnit.getFile();
  SmallString<128> path;
  if (!llvm::sys::path::is_absolute(file.getName().getValue()))
    path = file.getDirectory().getValue();
  llvm::sys::path::append(path, file.getName().getValue());
  return make("Source", Operand(module.builder.getStringAttr(path)));
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

Attribute DebugInfoTranslator::getOpaqueType(StringAttr name) {
  return make("TypeComposite", {getString(name), DebugCompositeType::Structure,
                                getSource(nullptr), 0U, 0U, getScope(nullptr),
                                getString(nullptr), make("InfoNone", {}),
                                DebugInfoFlags::FlagFwdDecl});
}

Attribute DebugInfoTranslator::translateBasic(LLVM::DIBasicTypeAttr type) {
  using Encoding = DebugBaseTypeAttributeEncoding;
  static constexpr std::pair<unsigned, Encoding> kEncodings[] = {
      {dwarf::DW_ATE_address, Encoding::Address},
      {dwarf::DW_ATE_boolean, Encoding::Boolean},
      {dwarf::DW_ATE_float, Encoding::Float},
      {dwarf::DW_ATE_signed, Encoding::Signed},
      {dwarf::DW_ATE_signed_char, Encoding::SignedChar},
      {dwarf::DW_ATE_unsigned, Encoding::Unsigned},
      {dwarf::DW_ATE_unsigned_char, Encoding::UnsignedChar},
  };
  Encoding encoding = Encoding::Unspecified;
  for (auto [dwarfEncoding, translated] : kEncodings)
    if (dwarfEncoding == type.getEncoding())
      encoding = translated;
  SmallVector<Operand> operands = {getString(type.getName()),
                                   getSize(type.getSizeInBits()), encoding};
  if (!isOpenCL())
    operands.emplace_back(0U);
  return make("TypeBasic", operands);
}

/// The validator lets only a basic type have another name. So a typedef skips
/// other typedefs, and lends its name to a record or enum that has none.
Attribute DebugInfoTranslator::translateTypedef(LLVM::DIDerivedTypeAttr type) {
  LLVM::DITypeAttr base = type.getBaseType();
  auto record = dyn_cast_or_null<LLVM::DICompositeTypeAttr>(base);
  if (record && !record.getName())
    return translateRecord(record, type.getName());
  for (unsigned steps = 0; steps < kMaxDepth; ++steps) {
    auto inner = dyn_cast_or_null<LLVM::DIDerivedTypeAttr>(base);
    if (!inner || inner.getTag() != dwarf::DW_TAG_typedef)
      break;
    base = inner.getBaseType();
  }
  if (!isa_and_present<LLVM::DIBasicTypeAttr>(base))
    return get(type.getBaseType());
  return make("Typedef", {getString(type.getName()), get(base),
                          getSource(nullptr), 0U, 0U, getScope(nullptr)});
}

Attribute DebugInfoTranslator::translateEnum(LLVM::DICompositeTypeAttr type,
                                             StringAttr name) {
  SmallVector<Operand> operands = {
      getString(name),
      isa_and_present<LLVM::DIBasicTypeAttr>(type.getBaseType())
          ? get(type.getBaseType())
          : make("InfoNone", {}),
      getSource(type.getFile()),
      type.getLine(),
      0U,
      getScope(nullptr),
      getSize(std::max<uint64_t>(type.getSizeInBits(), 1)),
      DebugInfoFlags::FlagIsDefinition};
  ArrayRef<Attribute> list =
      enumerators.lookup({getString(type.getName()), type.getLine()});
  for (; list.size() >= 2; list = list.drop_front(2)) {
    // A wider constant would need a capability that the code may not.
    auto value = dyn_cast<IntegerAttr>(list[0]);
    if (value && isa<StringAttr>(list[1]) &&
        (value.getValue().isSignedIntN(32) || value.getValue().isIntN(32)))
      operands.append(
          {module.builder.getIntegerAttr(module.builder.getI32Type(),
                                         value.getValue().sextOrTrunc(32)),
           list[1]});
  }
  return make("TypeEnum", operands);
}

Attribute DebugInfoTranslator::translateDerived(LLVM::DIDerivedTypeAttr type) {
  static constexpr std::pair<unsigned, DebugTypeQualifier> kQualifiers[] = {
      {dwarf::DW_TAG_const_type, DebugTypeQualifier::ConstType},
      {dwarf::DW_TAG_volatile_type, DebugTypeQualifier::VolatileType},
      {dwarf::DW_TAG_restrict_type, DebugTypeQualifier::RestrictType},
      {dwarf::DW_TAG_atomic_type, DebugTypeQualifier::AtomicType},
  };
  if (type.getTag() == dwarf::DW_TAG_typedef)
    return translateTypedef(type);
  Attribute base = get(type.getBaseType());
  for (auto [tag, qualifier] : kQualifiers)
    if (tag == type.getTag())
      return make("TypeQualifier", {base, qualifier});
  StorageClass storageClass =
      getStorageClassOf(type.getDwarfAddressSpace().value_or(kGenericSpace))
          .value_or(StorageClass::Generic);
  return make("TypePointer", {base, storageClass, 0U});
}

Attribute DebugInfoTranslator::translateArray(LLVM::DICompositeTypeAttr type) {
  SmallVector<Operand> operands = {get(type.getBaseType())};
  uint64_t length = 0;
  for (LLVM::DINodeAttr element : type.getElements()) {
    auto range = dyn_cast<LLVM::DISubrangeAttr>(element);
    auto count =
        range ? dyn_cast_or_null<IntegerAttr>(range.getCount()) : nullptr;
    if (!count || count.getInt() <= 0)
      return getOpaqueType(type.getName());
    length = count.getInt();
    operands.emplace_back(getSize(length));
  }
  if (operands.size() == 1)
    return getOpaqueType(type.getName());
  if (bitEnumContainsAll(type.getFlags(), LLVM::DIFlags::Vector) &&
      length <= 4 && isa_and_present<LLVM::DIBasicTypeAttr>(type.getBaseType()))
    return make("TypeVector", {operands[0], uint32_t(length)});
  return make("TypeArray", operands);
}

Attribute DebugInfoTranslator::translateRecord(LLVM::DICompositeTypeAttr type,
                                               StringAttr givenName) {
  if (type.getIsRecSelf())
    return getOpaqueType(recursiveNames.lookup(type.getRecId()));
  if (type.getRecId())
    recursiveNames[type.getRecId()] = type.getName();
  if (type.getTag() == dwarf::DW_TAG_array_type)
    return translateArray(type);
  if (type.getTag() == dwarf::DW_TAG_enumeration_type)
    return translateEnum(type, givenName);

  DebugCompositeType tag = DebugCompositeType::Structure;
  if (type.getTag() == dwarf::DW_TAG_class_type)
    tag = DebugCompositeType::Class;
  else if (type.getTag() == dwarf::DW_TAG_union_type)
    tag = DebugCompositeType::Union;
  Attribute source = getSource(type.getFile());
  SmallVector<Operand> operands = {getString(givenName),
                                   tag,
                                   source,
                                   type.getLine(),
                                   0U,
                                   getScope(nullptr),
                                   getString(nullptr),
                                   getSize(type.getSizeInBits()),
                                   DebugInfoFlags::FlagIsDefinition};

  // In OpenCL's set a member names its parent, which comes first and refers
  // forward to its members.
  StringAttr name = module.makeName("DebugTypeComposite");
  SmallVector<SmallVector<Operand>> members;
  for (LLVM::DINodeAttr element : type.getElements()) {
    auto member = dyn_cast<LLVM::DIDerivedTypeAttr>(element);
    if (!member || member.getTag() != dwarf::DW_TAG_member)
      continue;
    members.push_back({getString(member.getName()), get(member.getBaseType()),
                       source, type.getLine(), 0U});
    if (isOpenCL())
      members.back().emplace_back(FlatSymbolRefAttr::get(name));
    members.back().append({getSize(member.getOffsetInBits()),
                           getSize(member.getSizeInBits()), 0U});
  }
  OpBuilder::InsertPoint here = module.builder.saveInsertionPoint();
  Operation *last = &*std::prev(here.getPoint());
  for (ArrayRef<Operand> member : members)
    operands.emplace_back(make("TypeMember", member));
  Operation *record = module.builder.createSymbol(getInst("TypeComposite"),
                                                  name, nullptr, operands);
  SymbolTable::setSymbolVisibility(record, SymbolTable::Visibility::Private);
  if (isOpenCL())
    record->moveAfter(last);
  return FlatSymbolRefAttr::get(name);
}

Attribute
DebugInfoTranslator::translateSignature(LLVM::DISubroutineTypeAttr type) {
  SmallVector<Operand> operands = {0U};
  ArrayRef<LLVM::DITypeAttr> types =
      type ? type.getTypes() : ArrayRef<LLVM::DITypeAttr>();
  if (types.empty() || isa<LLVM::DINullTypeAttr>(types[0]))
    operands.emplace_back(module.builder.getNoneType());
  else
    operands.emplace_back(get(types[0]));
  for (LLVM::DITypeAttr parameter : llvm::drop_begin(types, !types.empty()))
    operands.emplace_back(get(parameter));
  return make("TypeFunction", operands);
}

//===----------------------------------------------------------------------===//
// Scopes and variables
//===----------------------------------------------------------------------===//

Attribute DebugInfoTranslator::translateUnit(LLVM::DICompileUnitAttr unit) {
  constexpr uint32_t kDwarfVersion = 5;
  SourceLanguage language = unit.getSourceLanguage() == dwarf::DW_LANG_OpenCL
                                ? SourceLanguage::OpenCL_C
                                : SourceLanguage::Unknown;
  // The version of the format of the debug information, which no grammar lists.
  uint32_t version = isOpenCL() ? 0x10000 : 100;
  return make("CompilationUnit",
              {version, kDwarfVersion, getSource(unit.getFile()), language});
}

Attribute
DebugInfoTranslator::translateFunction(LLVM::DISubprogramAttr function) {
  DebugInfoFlags flags = DebugInfoFlags::FlagIsDefinition;
  if (bitEnumContainsAll(function.getSubprogramFlags(),
                         LLVM::DISubprogramFlags::LocalToUnit))
    flags = flags | DebugInfoFlags::FlagIsLocal;
  SmallVector<Operand> operands = {getString(function.getName()),
                                   translateSignature(function.getType()),
                                   getSource(function.getFile()),
                                   function.getLine(),
                                   0U,
                                   getScope(function.getCompileUnit()),
                                   getString(function.getLinkageName()),
                                   flags,
                                   function.getScopeLine()};
  if (isOpenCL()) {
    Attribute definition = definitions.lookup(function);
    operands.emplace_back(definition ? definition : make("InfoNone", {}));
  }
  return make("Function", operands);
}

/// Any scope but a unit or a part of a function counts as the first unit.
Attribute DebugInfoTranslator::getScope(LLVM::DIScopeAttr scope) {
  auto function = dyn_cast_or_null<LLVM::DISubprogramAttr>(scope);
  bool isKnown =
      depth < kMaxDepth && !(function && function.getIsRecSelf()) &&
      isa_and_present<LLVM::DILocalScopeAttr, LLVM::DICompileUnitAttr>(scope);
  return isKnown ? get(scope) : translateUnit(firstUnit);
}

Attribute DebugInfoTranslator::translate(Attribute node) {
  using namespace LLVM;
  return llvm::TypeSwitch<Attribute, Attribute>(node)
      .Case([&](DICompileUnitAttr unit) { return translateUnit(unit); })
      .Case([&](DISubprogramAttr function) {
        return translateFunction(function);
      })
      .Case([&](DILexicalBlockAttr block) {
        return make("LexicalBlock",
                    {getSource(block.getFile()), block.getLine(),
                     block.getColumn(), getScope(block.getScope())});
      })
      .Case([&](DILexicalBlockFileAttr block) {
        return getScope(block.getScope());
      })
      .Case([&](DILocalVariableAttr variable) {
        SmallVector<Operand> operands = {getString(variable.getName()),
                                         get(variable.getType()),
                                         getSource(variable.getFile()),
                                         variable.getLine(),
                                         0U,
                                         getScope(variable.getScope()),
                                         DebugInfoFlags::FlagIsLocal};
        if (variable.getArg())
          operands.emplace_back(variable.getArg());
        return make("LocalVariable", operands);
      })
      .Case([&](DIBasicTypeAttr type) { return translateBasic(type); })
      .Case([&](DIDerivedTypeAttr type) { return translateDerived(type); })
      .Case([&](DICompositeTypeAttr type) {
        return translateRecord(type, type.getName());
      })
      .Case([&](DISubroutineTypeAttr type) { return translateSignature(type); })
      .Default([&](Attribute) { return getOpaqueType(nullptr); });
}

Attribute DebugInfoTranslator::get(Attribute node) {
  if (!node || depth > kMaxDepth)
    return getOpaqueType(node ? nullptr : module.builder.getStringAttr("void"));
  if (Attribute known = nodes.lookup(node))
    return known;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Attribute made = translate(node);
  return nodes[node] = made;
}

/// Null if an operation has no equivalent.
Attribute
DebugInfoTranslator::getExpression(LLVM::DIExpressionAttr expression) {
  // In the order of DebugOperation.
  static constexpr unsigned kOperations[] = {
      dwarf::DW_OP_deref,        dwarf::DW_OP_plus,        dwarf::DW_OP_minus,
      dwarf::DW_OP_plus_uconst,  dwarf::DW_OP_bit_piece,   dwarf::DW_OP_swap,
      dwarf::DW_OP_xderef,       dwarf::DW_OP_stack_value, dwarf::DW_OP_constu,
      dwarf::DW_OP_LLVM_fragment};
  SmallVector<Operand> operations;
  for (LLVM::DIExpressionElemAttr step : expression.getOperations()) {
    const unsigned *found = llvm::find(kOperations, step.getOpcode());
    if (found == std::end(kOperations) ||
        !llvm::all_of(step.getArguments(), llvm::isUInt<32>))
      return nullptr;
    SmallVector<Operand> operands = {uint32_t(found - kOperations)};
    for (uint64_t argument : step.getArguments())
      operands.emplace_back(uint32_t(argument));
    operations.emplace_back(make("Operation", operands));
  }
  return make("Expression", operations);
}

Attribute DebugInfoTranslator::getInlinedAt(Location caller) {
  SmallVector<Location> sites;
  for (; auto call = dyn_cast<CallSiteLoc>(caller); caller = call.getCaller())
    sites.push_back(call.getCallee());
  sites.push_back(caller);

  Attribute outer;
  for (Location site : llvm::reverse(sites)) {
    auto scope = getScopeOf<LLVM::DILocalScopeAttr>(site);
    auto place = site->findInstanceOf<FileLineColLoc>();
    if (!scope)
      continue;
    SmallVector<Operand> operands = {place ? place.getLine() : 0U,
                                     getScope(scope)};
    if (outer)
      operands.emplace_back(outer);
    outer = make("InlinedAt", operands);
  }
  return outer;
}

void DebugInfoTranslator::addVariable(LLVM::GlobalOp global) {
  if (!hasInstructions() || !global.getDbgExprs())
    return;
  for (auto entry : global.getDbgExprs()
                        ->getAsRange<LLVM::DIGlobalVariableExpressionAttr>()) {
    LLVM::DIGlobalVariableAttr variable = entry.getVar();
    if (!firstUnit)
      firstUnit =
          dyn_cast_or_null<LLVM::DICompileUnitAttr>(variable.getScope());
    if (!firstUnit)
      continue;
    make("GlobalVariable",
         {getString(variable.getName()), get(variable.getType()),
          getSource(variable.getFile()), variable.getLine(), 0U,
          getScope(nullptr), getString(variable.getLinkageName()),
          FlatSymbolRefAttr::get(global),
          DebugInfoFlags::FlagIsDefinition |
              (variable.getIsLocalToUnit() ? DebugInfoFlags::FlagIsLocal
                                           : DebugInfoFlags::None)});
  }
}

//===----------------------------------------------------------------------===//
// Inside functions
//===----------------------------------------------------------------------===//

void DebugInfoTranslator::enterFunction(InstructionBuilder &body,
                                        LLVM::LLVMFuncOp function) {
  auto subprogram = getScopeOf<LLVM::DISubprogramAttr>(function.getLoc());
  isInSubprogram = subprogram && firstUnit;
  if (!isInSubprogram || !hasInstructions())
    return;
  Attribute described = get(subprogram);
  if (!isOpenCL())
    body.create(getInst("FunctionDefinition"), nullptr,
                {described, FlatSymbolRefAttr::get(function)});
}

void DebugInfoTranslator::enterScope(InstructionBuilder &body, Operation *op) {
  auto scope = getScopeOf<LLVM::DILocalScopeAttr>(getInnermost(op->getLoc()));
  if (!hasInstructions() || !isInSubprogram || !scope ||
      op->hasTrait<OpTrait::IsTerminator>())
    return;
  auto call = dyn_cast<CallSiteLoc>(op->getLoc());
  std::pair<Attribute, Attribute> wanted = {
      getScope(scope), call ? getInlinedAt(call.getCaller()) : nullptr};
  if (scopeBlock == body.getInsertionBlock() && scopeInForce == wanted)
    return;
  scopeBlock = body.getInsertionBlock();
  scopeInForce = wanted;
  SmallVector<Operand, 2> operands = {wanted.first};
  if (wanted.second)
    operands.emplace_back(wanted.second);
  body.create(getInst("Scope"), nullptr, operands);
}

void DebugInfoTranslator::setLines(Operation *op, Block::iterator begin,
                                   Block::iterator end) {
  // Where there is source code, lines of the IR's text would only confuse.
  Location location = getInnermost(op->getLoc());
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place || place.getLine() == 0 ||
      (isInSubprogram && !isa<FusedLoc>(location)))
    return;
  auto line = LineAttr::get(op->getContext(), place.getFilename(),
                            place.getLine(), place.getColumn());
  for (Operation &made : llvm::make_range(begin, end))
    if (!made.hasTrait<OpTrait::ConstantLike>())
      setLine(&made, line);
}

void DebugInfoTranslator::describe(InstructionBuilder &body, Operation *op,
                                   Value value) {
  auto variable = op->getAttrOfType<LLVM::DILocalVariableAttr>("varInfo");
  Operation *definition = value.getDefiningOp();
  bool isDeclaration = isa<LLVM::DbgDeclareOp>(op);
  bool isVariable = isInst(definition, Inst::Variable);
  if (isDeclaration && isVariable && variable.getName())
    addName(definition, variable.getName());
  if (!hasInstructions() || !isInSubprogram)
    return;

  // Only a variable or a parameter can be declared.
  bool isParameter = !definition && value.getParentBlock()->isEntryBlock();
  Attribute expression =
      getExpression(op->getAttrOfType<LLVM::DIExpressionAttr>("locationExpr"));
  if (expression && (!isDeclaration || isVariable || isParameter))
    body.create(getInst(isDeclaration ? "Declare" : "Value"), nullptr,
                {get(variable), value, expression});
}
