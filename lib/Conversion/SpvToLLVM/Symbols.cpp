//===- Symbols.cpp - Converts a module's functions and variables ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"

namespace mlir::spv::to_llvm {

using LLVM::Linkage;

/// Decorations that only promise, permit or describe something, so that no
/// result depends on them. Some are converted all the same.
static constexpr Decoration kHints[] = {
    Decoration::AliasScopeINTEL, Decoration::Aliased,
    Decoration::AliasedPointer, Decoration::Alignment, Decoration::AlignmentId,
    Decoration::Block, Decoration::CacheControlLoadINTEL,
    Decoration::CacheControlStoreINTEL,
    // All memory is coherent in OpenCL's model.
    Decoration::Coherent, Decoration::Constant, Decoration::FPFastMathMode,
    Decoration::MaxByteOffset, Decoration::MaxByteOffsetId,
    Decoration::NoAliasINTEL, Decoration::NoSignedWrap,
    Decoration::NoUnsignedWrap, Decoration::NonReadable, Decoration::NonUniform,
    Decoration::NonWritable, Decoration::ReferencedIndirectlyINTEL,
    Decoration::RelaxedPrecision, Decoration::Restrict,
    Decoration::RestrictPointer, Decoration::Uniform, Decoration::UniformId,
    Decoration::UserSemantic, Decoration::UserTypeGOOGLE};

ModuleConverter::ModuleConverter(Operation *source, mlir::ModuleOp target,
                                 BuiltinForm form)
    : form(form), layout(target), helpers(target),
      sizeType(IntegerType::get(target.getContext(), layout.getPointerWidth())),
      source(source), body(source->getRegion(0).front()), target(target),
      builder(OpBuilder::atBlockEnd(target.getBody())), symbols(source) {}

InFlightDiagnostic ModuleConverter::refuse(Location location) {
  InFlightDiagnostic error = emitError(location);
  // A later error may only follow from the first.
  if (std::exchange(refused, true))
    error.abandon();
  return error;
}

LogicalResult ModuleConverter::checkDecorations(AnnotationsAttr annotations,
                                                ArrayRef<Decoration> handled,
                                                Location location) {
  if (annotations)
    for (DecorateAttr each : annotations.getDecorations())
      if (!llvm::is_contained(handled, each.getDecoration()) &&
          !llvm::is_contained(kHints, each.getDecoration()))
        return refuse(location)
               << "LLVM IR cannot state the decoration "
               << stringifyDecoration(each.getDecoration()) << " here";
  return success();
}

uint64_t ModuleConverter::checkAlignment(uint64_t alignment,
                                         Location location) {
  if (llvm::isPowerOf2_64(alignment) && llvm::isUInt<32>(alignment))
    return alignment;
  refuse(location) << "the alignment " << alignment
                   << " is not a power of two of 32 bits";
  return 1;
}

uint64_t ModuleConverter::getAlignment(AnnotationsAttr annotations,
                                       Location location) {
  if (DecorateAttr stated = findDecoration(annotations, Decoration::Alignment))
    return checkAlignment(stated.getLiteral(0), location);
  if (DecorateAttr id = findDecoration(annotations, Decoration::AlignmentId))
    return checkAlignment(
        getInteger(id.getParameters()[0], location).value_or(1), location);
  return 0;
}

Operation *ModuleConverter::lookup(Attribute id) {
  auto name = dyn_cast_if_present<FlatSymbolRefAttr>(id);
  return name ? symbols.lookup(name.getAttr()) : nullptr;
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

static DecorateAttr findLinkage(Operation *op) {
  return findDecoration(getAnnotations(op), Decoration::LinkageAttributes);
}

static StringRef getLinkageName(DecorateAttr linkage) {
  return cast<StringAttr>(linkage.getParameters()[0]);
}

static bool isBuiltIn(Operation *op) {
  return isa<GlobalVariableOp>(op) &&
         findDecoration(getAnnotations(op), Decoration::BuiltIn);
}

void ModuleConverter::reserveNames() {
  auto reserve = [&](StringRef name, Operation *op) {
    if (name.empty() || name.starts_with("llvm.") || name.contains('\0'))
      refuse(op->getLoc()) << "LLVM does not allow the name '" << name << "'";
    names.try_emplace(name);
  };
  for (Operation &op : body) {
    if (!isa<FunctionOp, GlobalVariableOp>(op) || isBuiltIn(&op))
      continue;
    DecorateAttr linkage = findLinkage(&op);
    if (linkage)
      reserve(getLinkageName(linkage), &op);
    if (!isa<FunctionOp>(op))
      continue;
    FunctionSummary &known = summaries[&op];
    for (StringAttr name : known.kernelNames) {
      reserve(name, &op);
      if (!kernelNames.insert(name).second)
        refuse(op.getLoc()) << "two kernels are called " << name;
    }
    // LLVM lets nothing call a kernel.
    known.isKernel =
        known.kernelNames.size() == 1 && !known.isCalled &&
        (!linkage || known.kernelNames[0] == getLinkageName(linkage));
  }
}

std::string ModuleConverter::getInternalName(Operation *op) {
  StringRef base = getFirstName(getAnnotations(op));
  if (base.empty())
    base = SymbolTable::getSymbolName(op);
  if (base.empty() || base.starts_with("llvm") || base.contains('\0'))
    base = "unnamed";
  // Builtins are declared later, and never have a suffix.
  bool mayBeBuiltin =
      base.starts_with("_Z") || base.starts_with("__") || base == "printf";
  std::string name = base.str();
  while (std::exchange(mayBeBuiltin, false) || names.contains(name))
    name = (base + "." + Twine(++lastSuffix)).str();
  return name;
}

std::pair<std::string, Linkage> ModuleConverter::chooseName(Operation *op,
                                                            bool isDefinition) {
  DecorateAttr linkage = findLinkage(op);
  // The Khronos translator exports a kernel's body under the kernel's name.
  if (isDefinition &&
      (!linkage ||
       (isa<FunctionOp>(op) && kernelNames.contains(getLinkageName(linkage)))))
    return {getInternalName(op), Linkage::Internal};
  if (!linkage) {
    refuse(op->getLoc()) << "a function without a body must be an import";
    return {"", Linkage::External};
  }
  StringRef name = getLinkageName(linkage);
  if (kernelNames.contains(name))
    refuse(op->getLoc()) << "'" << name << "' is also the name of a kernel";
  bool isLinkOnce =
      linkage.getLiteral(1) == llvm::to_underlying(LinkageType::LinkOnceODR);
  return {name.str(), isDefinition && isLinkOnce ? Linkage::LinkonceODR
                                                 : Linkage::External};
}

void ModuleConverter::addSymbol(Operation *op, Operation *made) {
  StringAttr name = SymbolTable::getSymbolName(made);
  Operation *&known = names[name];
  converted[op] = known ? known : made;
  if (!known) {
    known = made;
    return;
  }
  auto first = dyn_cast<LLVM::LLVMFuncOp>(known);
  auto second = dyn_cast<LLVM::LLVMFuncOp>(made);
  // A body comes later; until then a definition is marked as local.
  if (!first || !second || first.getDsoLocal() || second.getDsoLocal() ||
      first.getFunctionType() != second.getFunctionType())
    refuse(op->getLoc()) << "two symbols have the linkage name " << name
                         << "; link the module first";
  made->erase();
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

LLVM::LLVMFuncOp ModuleConverter::createFunction(Location location,
                                                 StringRef name,
                                                 LLVM::LLVMFunctionType type,
                                                 Linkage linkage) {
  auto function = LLVM::LLVMFuncOp::create(
      builder, location, name, type, linkage, false, LLVM::CConv::SPIR_FUNC);
  // Any function may lead to a barrier; LLVM finds those that do not.
  function.setConvergent(true);
  function.setNoUnwind(true);
  return function;
}

LLVM::LLVMFuncOp ModuleConverter::findBuiltin(StringRef symbol) {
  return dyn_cast_or_null<LLVM::LLVMFuncOp>(names.lookup(symbol));
}

LLVM::LLVMFuncOp ModuleConverter::declareBuiltin(StringRef symbol,
                                                 LLVM::LLVMFunctionType type,
                                                 ArrayRef<Argument> arguments,
                                                 bool isPure,
                                                 Location location) {
  if (names.contains(symbol)) {
    LLVM::LLVMFuncOp known = findBuiltin(symbol);
    if (known && !known.getDsoLocal() && known.getFunctionType() == type)
      return known;
    refuse(location) << "this needs the builtin '" << symbol
                     << "', but the module has another use for that name; try "
                        "another value of the option 'builtins'";
    return nullptr;
  }

  LLVM::LLVMFuncOp function =
      createFunction(location, symbol, type, Linkage::External);
  names[symbol] = function;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    Type passed = argument.value.getType();
    isPure &= !isa<LLVM::LLVMPointerType>(passed);
    if (passed.isInteger() && getWidth(passed) < 32)
      function.setArgAttr(index,
                          argument.isUnsigned || passed.isInteger(1)
                              ? LLVM::LLVMDialect::getZExtAttrName()
                              : LLVM::LLVMDialect::getSExtAttrName(),
                          builder.getUnitAttr());
  }
  if (isPure) {
    constexpr auto kNone = LLVM::ModRefInfo::NoModRef;
    function.setMemoryEffectsAttr(LLVM::MemoryEffectsAttr::get(
        builder.getContext(), kNone, kNone, kNone, kNone, kNone, kNone));
    function.setWillReturn(true);
    function.setConvergent(false);
  }
  return function;
}

void ModuleConverter::noteVolatile(AnnotationsAttr annotations, Type pointer) {
  if (auto type = dyn_cast_if_present<LLVM::LLVMPointerType>(pointer))
    if (findDecoration(annotations, Decoration::Volatile))
      volatileSpaces.insert(type.getAddressSpace());
}

/// `mayReturn` says whether the parameter can hold the function's result.
DictionaryAttr ModuleConverter::convertAttributes(AnnotationsAttr annotations,
                                                  Type type, bool mayReturn,
                                                  Location location) {
  using Attr = FunctionParameterAttribute;
  static constexpr std::pair<Attr, StringLiteral> kNames[] = {
      {Attr::Zext, "llvm.zeroext"},     {Attr::Sext, "llvm.signext"},
      {Attr::ByVal, "llvm.byval"},      {Attr::Sret, "llvm.sret"},
      {Attr::NoAlias, "llvm.noalias"},  {Attr::NoCapture, "llvm.nocapture"},
      {Attr::NoWrite, "llvm.readonly"}, {Attr::NoReadWrite, "llvm.readnone"}};
  bool isPointer = getStorageClass(type).has_value();
  auto has = [&](Attr attribute) {
    return annotations &&
           llvm::is_contained(annotations.getDecorations(),
                              DecorateAttr::get(type.getContext(),
                                                Decoration::FuncParamAttr,
                                                {attribute}));
  };

  NamedAttrList attributes;
  for (auto [attribute, name] : kNames) {
    bool isOfIntegers = attribute == Attr::Zext || attribute == Attr::Sext;
    if (!has(attribute) || (isOfIntegers ? !type.isInteger() : !isPointer) ||
        (attribute == Attr::NoWrite && has(Attr::NoReadWrite)) ||
        (attribute == Attr::Sext && has(Attr::Zext)) ||
        (attribute == Attr::Sret && (!mayReturn || has(Attr::ByVal))))
      continue;
    if (attribute != Attr::ByVal && attribute != Attr::Sret) {
      attributes.set(name, builder.getUnitAttr());
      continue;
    }
    Type pointee = getPointee(type);
    bool isSized = pointee && !isa<NoneType, OpaqueType>(pointee);
    if (Type converted =
            isSized ? convertStoredType(pointee, location) : nullptr)
      attributes.set(name, TypeAttr::get(converted));
    else if (attribute == Attr::ByVal)
      refuse(location) << "a ByVal pointer must say what it points to";
  }
  if (isPointer && findDecoration(annotations, Decoration::Restrict))
    attributes.set("llvm.noalias", builder.getUnitAttr());
  if (uint64_t alignment = isPointer ? getAlignment(annotations, location) : 0)
    attributes.set("llvm.align", builder.getI64IntegerAttr(alignment));
  return attributes.getDictionary(type.getContext());
}

void ModuleConverter::declareFunction(Operation *op) {
  auto function = cast<FunctionOp>(op);
  Location location = op->getLoc();
  Type result = function.getNumResults() ? function.getResultTypes()[0]
                                         : builder.getNoneType();
  SmallVector<Type> inputs;
  SmallVector<DictionaryAttr> attributes;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    AnnotationsAttr annotations = function.getParameterAnnotations(index);
    (void)checkDecorations(annotations,
                           {Decoration::FuncParamAttr, Decoration::Volatile},
                           location);
    inputs.push_back(convertType(type, location));
    noteVolatile(annotations, inputs.back());
    attributes.push_back(convertAttributes(
        annotations, type, index == 0 && isa<NoneType>(result), location));
  }
  Type output = convertType(result, location);
  (void)checkDecorations(
      getAnnotations(op),
      {Decoration::FuncParamAttr, Decoration::LinkageAttributes}, location);

  const FunctionSummary &known = summaries[op];
  auto [name, linkage] =
      known.isKernel ? std::pair(known.kernelNames[0].str(), Linkage::External)
                     : chooseName(op, !function.isExternal());
  if (refused)
    return;
  LLVM::LLVMFuncOp made = createFunction(
      location, name, LLVM::LLVMFunctionType::get(output, inputs), linkage);
  made.setDsoLocal(!function.isExternal());
  made.setAllArgAttrs(attributes);
  if (result.isInteger())
    made.setResultAttrs(
        0, convertAttributes(getAnnotations(op), result, false, location));

  // Pure and Const are left out: modules put them on functions that write.
  FunctionControl control = function.getControl();
  made.setOptimizeNone(
      bitEnumContainsAny(control, FunctionControl::OptNoneEXT));
  made.setNoInline(bitEnumContainsAny(
      control, FunctionControl::DontInline | FunctionControl::OptNoneEXT));
  made.setAlwaysInline(!made.getNoInline() &&
                       bitEnumContainsAny(control, FunctionControl::Inline));
  addSymbol(op, made);

  op->walk([&](Operation *inner) {
    AnnotationsAttr annotations = getAnnotations(inner);
    if (inner->getNumResults() &&
        findDecoration(annotations, Decoration::Volatile))
      noteVolatile(annotations,
                   convertType(inner->getResult(0).getType(), location));
  });
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

static Type getDataType(ModuleConverter &module, GlobalVariableOp variable) {
  Type pointee = module.getPointee(variable.getType());
  return pointee ? pointee : variable.getDataType().value_or(nullptr);
}

static bool isImport(Operation *op) {
  DecorateAttr linkage = findLinkage(op);
  return linkage &&
         linkage.getLiteral(1) == llvm::to_underlying(LinkageType::Import);
}

void ModuleConverter::declareVariable(Operation *op) {
  auto variable = cast<GlobalVariableOp>(op);
  Location location = op->getLoc();
  AnnotationsAttr annotations = getAnnotations(op);
  (void)checkDecorations(annotations,
                         {Decoration::BuiltIn, Decoration::LinkageAttributes,
                          Decoration::Volatile},
                         location);
  if (isBuiltIn(op))
    return;
  Type pointer = convertType(variable.getType(), location);
  Type dataType = getDataType(*this, variable);
  // Only the address of such a variable can be used.
  if (isa_and_present<OpaqueType>(dataType) && isImport(op))
    dataType = StructType::get(op->getContext(), {});
  Type type = dataType ? convertStoredType(dataType, location) : nullptr;
  auto [name, linkage] = chooseName(op, !isImport(op));
  if (refused)
    return;
  unsigned space = cast<LLVM::LLVMPointerType>(pointer).getAddressSpace();
  if (space == kPrivateSpace || space == kGenericSpace) {
    refuse(location) << "a variable outside a function must be built in, or in "
                        "CrossWorkgroup, UniformConstant or Workgroup memory";
    return;
  }
  if (!type || isa<LLVM::LLVMVoidType>(type)) {
    refuse(location) << "the type of this variable has no size";
    return;
  }

  noteVolatile(annotations, pointer);
  bool isConstant = space == kConstantSpace ||
                    (space == kGlobalSpace &&
                     findDecoration(annotations, Decoration::Constant));
  uint64_t alignment =
      std::max(getAlignment(annotations, location), layout.getAlignment(type));
  addSymbol(op,
            LLVM::GlobalOp::create(builder, location, type, isConstant, linkage,
                                   name, Attribute(), alignment, space));
}

/// An array of bytes as a string, and any other value as it is.
static Attribute preferString(Attribute value) {
  auto dense = dyn_cast<DenseIntElementsAttr>(value);
  if (!dense || !isa<TensorType>(dense.getType()) ||
      !dense.getElementType().isInteger(8))
    return value;
  auto bytes = dense.getValues<int8_t>();
  return StringAttr::get(value.getContext(),
                         std::string(bytes.begin(), bytes.end()));
}

void ModuleConverter::defineVariable(Operation *op) {
  auto variable = cast<GlobalVariableOp>(op);
  auto global = cast_or_null<LLVM::GlobalOp>(getConverted(op));
  if (!global || isImport(op))
    return;
  Type type = getDataType(*this, variable);
  Attribute initializer = variable.getInitializerAttr();
  if (!initializer)
    initializer = global.getAddrSpace() == kLocalSpace
                      ? Attribute(UndefAttr::get(type))
                      : NullAttr::get(type);

  Attribute value = getStoredData(initializer, type, op->getLoc());
  if (value && !isa<LLVM::ZeroAttr, LLVM::UndefAttr>(value))
    return global.setValueAttr(preferString(value));
  Block *block = &global.getInitializerRegion().emplaceBlock();
  Value result =
      FunctionConverter(*this, block, /*mayCall=*/false).getId(initializer, op);
  CallEmitter emit(*this, op, block);
  if (result)
    emit.create<LLVM::ReturnOp>(emit.fitBools(result, global.getType()));
}

LogicalResult ModuleConverter::run() {
  summarizeFunctions();
  reserveNames();
  for (Operation &op : body) {
    if (refused)
      return failure();
    if (isa<FunctionOp>(op))
      declareFunction(&op);
    else if (isa<GlobalVariableOp>(op))
      declareVariable(&op);
    else if (isa<GlobalConstantOp, SpecConstantOp, AnnotateOp>(op))
      (void)checkDecorations(getAnnotations(&op), {Decoration::SpecId},
                             op.getLoc());
  }
  if (!refused)
    decideContraction();
  for (Operation &op : body) {
    if (refused)
      return failure();
    if (isa<GlobalVariableOp>(op))
      defineVariable(&op);
    if (!isa<FunctionOp>(op) || op.getRegion(0).empty())
      continue;
    auto function = cast<LLVM::LLVMFuncOp>(getConverted(&op));
    OpBuilder inner(op.getContext());
    FunctionConverter(*this, function.addEntryBlock(inner), /*mayCall=*/true)
        .convertBody(&op, function);
  }
  if (!refused)
    addKernels();
  describeSource();
  return failure(refused);
}

} // namespace mlir::spv::to_llvm
