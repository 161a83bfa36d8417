//===- Serializer.cpp - From an spv.module to a binary --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Serializer.h"

#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Dialect/Transforms/Requirements.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

void Serializer::fail(const Twine &message) {
  if (!std::exchange(hasFailed, true))
    current->emitOpError(message);
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

void Serializer::emit(Stream &stream, Inst inst, ArrayRef<uint32_t> operands) {
  if (operands.size() >= maxInstructionWords)
    return fail("needs an Op" + getInfo(inst).name + " of " +
                Twine(operands.size() + 1) + " words, but the limit is " +
                Twine(maxInstructionWords));
  appendInstruction(stream.words, inst, operands);
}

void Serializer::setLine(Stream &stream, LineAttr line) {
  if (line == std::exchange(stream.line, line))
    return;
  if (line)
    emit(stream, Inst::Line,
         {getId(line.getFile()), line.getLine(), line.getColumn()});
  else
    emit(stream, Inst::NoLine, {});
}

void Serializer::appendText(Words &words, StringRef text) {
  if (text.contains('\0'))
    fail("has a string with a null character, which SPIR-V cannot hold");
  appendString(words, text);
}

void Serializer::append(Words &words, ArrayRef<Operand> operands,
                        bool mayBeLater) {
  for (const Operand &operand : operands) {
    if (operand.value)
      words.push_back(getId(operand.value));
    else if (operand.isLiteral())
      words.push_back(operand.literal);
    else if (operand.kind == OperandKind::LiteralString)
      appendText(words, cast<StringAttr>(operand.attribute));
    else
      words.push_back(getId(operand.attribute, mayBeLater));
  }
}

uint32_t Serializer::getResultId(Operation *op) {
  if (op->getNumResults())
    return getId(op->getResult(0));
  if (op->getParentOp() != module)
    return newId();
  uint32_t &id = symbols[SymbolTable::getSymbolName(op)].id;
  return id ? id : id = newId();
}

void Serializer::emitOp(Stream &stream, Operation *op) {
  SmallVector<Operand, 8> operands;
  if (const InstInfo *info = getInfo(op)) {
    if (failed(getOperands(op, *info, operands)))
      return fail("does not verify");
    return emitOp(stream, op, *info, operands);
  }
  if (!isa<ExtInstOp, GlobalExtInstOp>(op))
    return fail("is not a SPIR-V instruction; convert it to the spv dialect");
  if (auto global = dyn_cast<GlobalExtInstOp>(op))
    llvm::append_range(operands, global.getArguments());
  llvm::append_range(operands, op->getOperands());
  emitOp(stream, op, getInfo(Inst::ExtInst), operands);
}

void Serializer::emitOp(Stream &stream, Operation *op, const InstInfo &info,
                        ArrayRef<Operand> operands) {
  AnnotationsAttr annotations = getAnnotations(op);
  prepare(annotations);
  Words words;
  if (info.is(InstInfo::HasType))
    words.push_back(getId(getResultType(op)));
  size_t idPosition = words.size();
  if (info.is(InstInfo::HasId))
    words.push_back(0);

  Inst inst = info.inst;
  bool mayBeLater = info.form == Form::Directive;
  if (inst == Inst::ExtInst || info.set != InstructionSet::Core) {
    if (inst == Inst::ExtInst)
      words.append(
          {getImportId(op->getAttrOfType<StringAttr>("set")),
           static_cast<uint32_t>(
               op->getAttrOfType<IntegerAttr>("instruction").getInt())});
    else
      words.append({getImportId(info.set), info.opcode});
    mayBeLater =
        op->hasAttr(cast<SpvDialect>(op->getDialect())->getForwardRefsName());
    inst = mayBeLater ? Inst::ExtInstWithForwardRefsKHR : Inst::ExtInst;
  }
  // The older debug sets refer forward to their own instructions.
  bool isOldDebugInfo = info.form == Form::Symbol && isDebugInfoSet(info.set) &&
                        info.set != InstructionSet::ShaderDebugInfo;
  for (const Operand &operand : operands) {
    const InstInfo *target = nullptr;
    if (auto name = dyn_cast_if_present<FlatSymbolRefAttr>(operand.attribute))
      if (Operation *symbol = symbols.lookup(name.getAttr()).op)
        target = getInfo(symbol);
    append(words, operand,
           mayBeLater || (isOldDebugInfo && target && target->set == info.set));
  }

  if (info.is(InstInfo::HasId))
    annotate(words[idPosition] = getResultId(op), annotations);
  else if (annotations)
    fail("has no id that a name or a decoration could refer to");
  if (&stream == &(*this)[Section::Globals])
    return declare(inst, words, getLine(op));
  if (info.form != Form::Directive)
    setLine(stream, getLine(op));
  emit(stream, inst, words);
}

//===----------------------------------------------------------------------===//
// Names and decorations
//===----------------------------------------------------------------------===//

void Serializer::prepare(AnnotationsAttr annotations) {
  if (!annotations)
    return;
  SmallVector<Operand, 8> operands;
  for (DecorateAttr decoration : annotations.getDecorations())
    (void)decoration.getOperands(operands);
  for (const Operand &operand : operands) {
    if (!isId(operand.kind))
      continue;
    auto name = dyn_cast<FlatSymbolRefAttr>(operand.attribute);
    getId(operand.attribute,
          name && symbols.lookup(name.getAttr()).state != Symbol::Waiting);
  }
}

void Serializer::annotate(uint32_t id, AnnotationsAttr annotations,
                          std::optional<uint32_t> member) {
  if (!annotations)
    return;
  Words target = {id};
  if (member)
    target.push_back(*member);
  for (StringAttr name : annotations.getNames()) {
    Words words = target;
    appendText(words, name);
    emit((*this)[Section::Names], member ? Inst::MemberName : Inst::Name,
         words);
  }
  for (DecorateAttr decoration : annotations.getDecorations()) {
    SmallVector<Operand, 4> operands;
    if (failed(decoration.getOperands(operands)))
      return fail("has a decoration with the wrong parameters");
    Words words = target;
    append(words, operands, /*mayBeLater=*/true);
    Inst inst = member ? Inst::MemberDecorate : Inst::Decorate;
    if (isId(operands.back().kind))
      inst = member ? Inst::MemberDecorateIdEXT : Inst::DecorateId;
    else if (decoration.getAsString())
      inst = member ? Inst::MemberDecorateString : Inst::DecorateString;
    Stream &decorations = (*this)[Section::Decorations];
    // OpenCL producers put Constant on parameters, which validates only through
    // a group.
    bool needsGroup = decoration.getDecoration() == Decoration::Constant &&
                      isa<FunctionOp>(current) && !member;
    if (needsGroup)
      words.front() = newId();
    emit(decorations, inst, words);
    if (needsGroup) {
      emit(decorations, Inst::DecorationGroup, words.front());
      emit(decorations, Inst::GroupDecorate, {words.front(), id});
    }
  }
}

//===----------------------------------------------------------------------===//
// Ids
//===----------------------------------------------------------------------===//

uint32_t Serializer::getId(Value value) {
  Operation *source = value.getDefiningOp();
  if (auto constant = dyn_cast_if_present<ConstantOp>(source))
    return getId(constant.getValueAttr());
  if (auto reference = dyn_cast_if_present<RefOp>(source))
    return getId(reference.getTarget());
  uint32_t &id = valueIds[value];
  return id ? id : id = newId();
}

uint32_t Serializer::getImportId(StringAttr set) {
  if (uint32_t id = importIds.lookup(set))
    return id;
  Words words = {importIds[set] = newId()};
  appendText(words, set);
  emit((*this)[Section::Imports], Inst::ExtInstImport, words);
  for (AnnotationsAttr each : looseAnnotations.lookup({set, true}))
    annotate(words.front(), each);
  return words.front();
}

uint32_t Serializer::getImportId(InstructionSet set) {
  if (set == InstructionSet::ShaderDebugInfo)
    if (auto name = module->getAttrOfType<StringAttr>(debugInfoImportAttrName))
      return getImportId(name);
  return getImportId(StringAttr::get(module.getContext(), getName(set)));
}

uint32_t Serializer::getId(Attribute id, bool mayBeLater) {
  if (uint32_t known = attributeIds.lookup(id))
    return known;
  if (auto type = dyn_cast<TypeAttr>(id))
    return getId(type.getValue());

  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (depth > 2 * maxNesting)
    fail("nests constants and symbols deeper than the limit of " +
         Twine(maxNesting));
  if (hasFailed)
    return 0;

  if (auto name = dyn_cast<FlatSymbolRefAttr>(id)) {
    auto found = symbols.find(name.getAttr());
    if (found == symbols.end() || isa<PointeeOp>(found->second.op)) {
      fail("refers to @" + name.getValue() + ", which has no id");
      return 0;
    }
    Symbol &symbol = found->second;
    if (!mayBeLater && !isa<FunctionOp, GraphARMOp>(symbol.op))
      declareSymbol(symbol, (*this)[Section::Globals]);
    return getResultId(symbol.op);
  }
  if (auto text = dyn_cast<StringAttr>(id)) {
    Words words = {attributeIds[id] = newId()};
    appendText(words, text);
    emit((*this)[Section::Strings], Inst::String, words);
    for (AnnotationsAttr each : looseAnnotations.lookup({text, false}))
      annotate(words.front(), each);
    return words.front();
  }
  uint32_t declared = declareConstant(cast<TypedAttr>(id));
  return attributeIds[id] = declared;
}

uint32_t Serializer::getId(Type type) {
  if (uint32_t known = typeIds.lookup(type))
    return known;
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (depth > 2 * maxNesting)
    fail("nests types deeper than the limit of " + Twine(maxNesting));
  if (hasFailed)
    return 0;

  ++typeDepth;
  auto pointer = dyn_cast<PointerType>(type);
  uint32_t id = pointer && isa<ForwardType>(pointer.getPointeeType())
                    ? declareForwardPointer(pointer)
                    : declareType(type);
  typeIds[type] = id;
  if (typeDepth == 1)
    completeForwardPointers();
  --typeDepth;
  return id;
}

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

void Serializer::declare(Inst inst, ArrayRef<uint32_t> operands,
                         LineAttr line) {
  static constexpr std::pair<Inst, Inst> continuations[] = {
      {Inst::TypeStruct, Inst::TypeStructContinuedINTEL},
      {Inst::ConstantComposite, Inst::ConstantCompositeContinuedINTEL},
      {Inst::SpecConstantComposite, Inst::SpecConstantCompositeContinuedINTEL}};
  Stream &globals = (*this)[Section::Globals];
  setLine(globals, line);
  for (auto [first, continued] : continuations) {
    while (operands.size() >= maxInstructionWords &&
           (inst == first || inst == continued)) {
      emit(globals, std::exchange(inst, continued),
           operands.take_front(maxInstructionWords - 1));
      operands = operands.drop_front(maxInstructionWords - 1);
    }
  }
  emit(globals, inst, operands);
}

uint32_t Serializer::declareType(Type type) {
  std::optional<TypeDeclaration> declaration = getDeclaration(type);
  if (!declaration) {
    fail("uses " + describe(type) + ", which is not a SPIR-V type");
    return 0;
  }
  ArrayRef<AnnotationsAttr> members;
  if (auto structure = dyn_cast<StructType>(type))
    members = structure.getAllMemberAnnotations();
  prepare(declaration->annotations);
  for (AnnotationsAttr member : members)
    prepare(member);

  Words words = {0};
  append(words, declaration->operands, /*mayBeLater=*/false);
  uint32_t id = words.front() = newId();
  declare(declaration->inst, words);
  // A decoration may hold a constant of this very type.
  typeIds[type] = id;
  annotate(id, declaration->annotations);
  for (auto [index, member] : llvm::enumerate(members))
    annotate(id, member, index);
  if (!looseAnnotations.empty())
    for (auto each : looseAnnotations.lookup({TypeAttr::get(type), false}))
      annotate(id, each);
  return id;
}

uint32_t Serializer::declareForwardPointer(PointerType pointer) {
  uint32_t id = newId();
  declare(Inst::TypeForwardPointer,
          {id, static_cast<uint32_t>(pointer.getStorageClass())});
  openPointers.push_back(pointer);
  return id;
}

void Serializer::completeForwardPointers() {
  while (!openPointers.empty()) {
    PointerType pointer = openPointers.pop_back_val();
    StringAttr name =
        cast<ForwardType>(pointer.getPointeeType()).getSymbol().getAttr();
    auto pointee = dyn_cast_if_present<PointeeOp>(symbols.lookup(name).op);
    if (!pointee)
      return fail("points to @" + name.getValue() + ", which is no struct");
    uint32_t pointeeId = getId(pointee.getType()), id = typeIds.lookup(pointer);
    prepare(pointer.getAnnotations());
    declare(Inst::TypePointer,
            {id, static_cast<uint32_t>(pointer.getStorageClass()), pointeeId});
    annotate(id, pointer.getAnnotations());
  }
}

uint32_t Serializer::declareConstant(TypedAttr value, Operation *owner) {
  bool isSpec = isa_and_present<SpecConstantOp>(owner);
  Words words = {getId(value.getType()), 0};
  Inst inst = isSpec ? Inst::SpecConstant : Inst::Constant;
  if (auto boolean = dyn_cast<BoolAttr>(value)) {
    if (boolean.getValue())
      inst = isSpec ? Inst::SpecConstantTrue : Inst::ConstantTrue;
    else
      inst = isSpec ? Inst::SpecConstantFalse : Inst::ConstantFalse;
  } else if (auto integer = dyn_cast<IntegerAttr>(value)) {
    appendNumber(words, integer.getValue(), value.getType().isSignedInteger());
  } else if (auto number = dyn_cast<FloatAttr>(value)) {
    appendNumber(words, number.getValue().bitcastToAPInt(), false);
  } else if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    inst = Inst::ConstantComposite;
    for (Attribute element : dense.getValues<Attribute>())
      words.push_back(getId(element));
  } else if (auto composite = dyn_cast<CompositeAttr>(value)) {
    inst = Inst::ConstantComposite;
    for (Attribute element : composite.getElements())
      words.push_back(getId(element));
  } else if (auto replicate = dyn_cast<ReplicateAttr>(value)) {
    inst = Inst::ConstantCompositeReplicateEXT;
    words.push_back(getId(replicate.getElement()));
  } else {
    inst = isa<NullAttr>(value)    ? Inst::ConstantNull
           : isa<UndefAttr>(value) ? Inst::Undef
                                   : Inst::PoisonKHR;
  }
  words[1] = owner ? getResultId(owner) : newId();
  declare(inst, words, owner ? getLine(owner) : LineAttr());
  return words[1];
}

void Serializer::declareVariable(GlobalVariableOp variable) {
  Words words = {getId(variable.getType()), 0,
                 static_cast<uint32_t>(*getStorageClass(variable.getType()))};
  if (std::optional<Type> dataType = variable.getDataType())
    words.push_back(getId(*dataType));
  if (Attribute initializer = variable.getInitializerAttr())
    words.push_back(getId(initializer));
  words[1] = getResultId(variable);
  declare(isa<PointerType>(variable.getType()) ? Inst::Variable
                                               : Inst::UntypedVariableKHR,
          words, getLine(variable));
}

void Serializer::declareSymbol(Symbol &symbol, Stream &stream) {
  if (symbol.state == Symbol::Emitted)
    return;
  Operation *op = symbol.op;
  llvm::SaveAndRestore location(current, op);
  if (std::exchange(symbol.state, Symbol::InProgress) == Symbol::InProgress)
    return fail("is defined in terms of itself");

  if (isa<GlobalVariableOp, GlobalConstantOp, SpecConstantOp>(op)) {
    prepare(getAnnotations(op));
    if (auto variable = dyn_cast<GlobalVariableOp>(op))
      declareVariable(variable);
    else
      declareConstant(op->getAttrOfType<TypedAttr>("value"), op);
    annotate(symbol.id, getAnnotations(op));
  } else {
    emitOp(stream, op);
  }
  symbol.state = Symbol::Emitted;
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

void Serializer::emitPreamble() {
  RequirementsAttr requirements = module.getRequirementsAttr();
  for (Capability capability : requirements.getCapabilities())
    emit((*this)[Section::Capabilities], Inst::Capability,
         static_cast<uint32_t>(capability));
  for (StringAttr extension : requirements.getExtensions()) {
    Words words;
    appendText(words, extension);
    emit((*this)[Section::Extensions], Inst::Extension, words);
  }
  emit((*this)[Section::MemoryModel], Inst::MemoryModel,
       {static_cast<uint32_t>(module.getAddressingModel()),
        static_cast<uint32_t>(module.getMemoryModel())});
}

void Serializer::emitDirectives() {
  SmallVector<Operation *, 0> directives[numSections];
  for (Operation &op : *module.getBody())
    if (const InstInfo *info = getInfo(&op))
      if (info->form == Form::Directive)
        directives[static_cast<unsigned>(info->section)].push_back(&op);
  for (auto [stream, ops] : llvm::zip(sections, directives))
    for (Operation *op : ops)
      emitOp(stream, current = op);
}

void Serializer::emitGraph(GraphARMOp graph) {
  Stream &stream = (*this)[Section::Graphs];
  emitOp(stream, graph, getInfo(Inst::GraphARM), {});
  for (Operation &op : *graph.getBody())
    if (!isa<ConstantOp, RefOp>(op))
      emitOp(stream, current = &op);
  emit(stream, Inst::GraphEndARM, {});
}

LogicalResult Serializer::run(SmallVectorImpl<uint32_t> &binary) {
  current = module;
  SmallVector<FunctionOp> declarations, functions;
  SmallVector<Operation *> globals, afterFunctions;
  for (Operation &op : *module.getBody()) {
    if (auto loose = dyn_cast<AnnotateOp>(op))
      looseAnnotations[{loose.getTarget(), loose.getIsImport()}].push_back(
          getAnnotations(loose));
    if (!isa<SymbolOpInterface>(op))
      continue;
    symbols[SymbolTable::getSymbolName(&op)].op = &op;
    // A non-semantic instruction may follow the functions that it describes.
    if (auto function = dyn_cast<FunctionOp>(op))
      (function.isExternal() ? declarations : functions).push_back(function);
    else if (isa<GraphARMOp>(op) ||
             (isa<GlobalExtInstOp>(op) && !functions.empty()))
      afterFunctions.push_back(&op);
    else if (!isa<PointeeOp>(op))
      globals.push_back(&op);
  }

  emitPreamble();
  emitDirectives();
  // Some strings are read by drivers, and used by no instruction.
  for (auto loose : module.getOps<AnnotateOp>())
    if (isa<StringAttr>(loose.getTarget()) && !loose.getIsImport())
      getId(loose.getTarget());
  for (Operation *op : globals)
    declareSymbol(symbols[SymbolTable::getSymbolName(op)],
                  (*this)[Section::Globals]);
  Stream &code = (*this)[Section::Function];
  for (FunctionOp function :
       prefetched(llvm::concat<FunctionOp>(declarations, functions))) {
    serializeFunction(*this, code, function);
    valueIds.shrink_and_clear();
  }
  for (Operation *op : afterFunctions) {
    if (auto graph = dyn_cast<GraphARMOp>(current = op))
      emitGraph(graph);
    else
      declareSymbol(symbols[SymbolTable::getSymbolName(op)], code);
  }
  setLine((*this)[Section::Globals], {});

  current = module;
  if (nextId > maxWrittenIdBound)
    fail("needs " + Twine(nextId) + " ids, but SPIR-V's limit is " +
         Twine(maxWrittenIdBound) + "; split the module, or unroll less");
  if (hasFailed)
    return failure();
  binary.clear();
  appendHeader(binary, module.getRequirementsAttr().getVersion(), nextId);
  for (const Stream &section : sections)
    llvm::append_range(binary, section.words);
  return success();
}

LogicalResult spv::serialize(spv::ModuleOp module,
                             SmallVectorImpl<uint32_t> &words,
                             const SerializationOptions &options) {
  if (!module.getRequirementsAttr())
    return module.emitOpError("declares no version or capabilities; run "
                              "--spv-infer-requirements first");
  if (options.checkRequirements && failed(verifyRequirements(module)))
    return failure();
  return Serializer(module).run(words);
}
