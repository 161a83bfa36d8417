//===- Deserializer.cpp - From a binary to an spv.module ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Deserializer.h"

#include "SpvDialect/Dialect/Grammar/Categories.h"
#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Target/SPIRV/Serialization.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static bool isExtInst(const RawInstruction &instruction) {
  return instruction.is(Inst::ExtInst) ||
         instruction.is(Inst::ExtInstWithForwardRefsKHR);
}

static bool isNote(const RawInstruction &instruction) {
  return instruction.info->spelling == "#spv.annotations" ||
         instruction.info->spelling == "#spv.decorate";
}

/// Whether two such decorations with different values contradict each other.
/// Validators overlook that inside groups.
static bool hasOneValue(Decoration decoration) {
  return llvm::is_contained(
      {Decoration::SpecId, Decoration::BuiltIn, Decoration::DescriptorSet,
       Decoration::Binding, Decoration::Location, Decoration::Component,
       Decoration::Offset, Decoration::ArrayStride, Decoration::MatrixStride,
       Decoration::Alignment, Decoration::FPRoundingMode},
      decoration);
}

//===----------------------------------------------------------------------===//
// The first pass
//===----------------------------------------------------------------------===//

const RawInstruction *Deserializer::findDefinition(const Raw &user,
                                                   uint32_t id) {
  if (id == 0 || id >= raw.idBound) {
    fail(user) << "refers to the id " << id
               << ", which is out of bounds; the bound is " << raw.idBound;
    return nullptr;
  }
  const Raw *definition = definitions.lookup(id);
  if (!definition)
    fail(user) << "refers to the id " << id << ", which is not defined";
  return definition;
}

LogicalResult Deserializer::indexNotes(const Raw &instruction) {
  if (instruction.is(Inst::DecorationGroup))
    return success();
  ArrayRef<uint32_t> words = instruction.operands;
  bool isForMember = isOneOf(
      instruction.info->inst,
      {Inst::MemberName, Inst::MemberDecorate, Inst::MemberDecorateString,
       Inst::MemberDecorateIdEXT, Inst::GroupMemberDecorate});
  if (words.empty())
    return fail(instruction) << "lacks its target";
  const Raw *target = findDefinition(instruction, words.consume_front());
  if (!target)
    return failure();

  if (!instruction.is(Inst::GroupDecorate) &&
      !instruction.is(Inst::GroupMemberDecorate)) {
    if (isForMember && words.empty())
      return fail(instruction) << "lacks its member";
    Note note = {&instruction, std::nullopt, words.drop_front(isForMember)};
    if (isForMember)
      note.member = words.front();
    notes[target->resultId].push_back(note);
    return success();
  }

  if (!target->is(Inst::DecorationGroup))
    return fail(instruction) << "needs an OpDecorationGroup";
  if (isForMember && words.size() % 2)
    return fail(instruction) << "lacks its last member";
  SmallVector<Note, 1> shared = notes.lookup(target->resultId);
  llvm::erase_if(shared, [](Note note) { return note.source->is(Inst::Name); });
  while (!words.empty()) {
    target = findDefinition(instruction, words.consume_front());
    if (!target)
      return failure();
    if (target->is(Inst::DecorationGroup))
      return fail(instruction) << "cannot decorate a group";
    std::optional<uint32_t> member;
    if (isForMember)
      member = words.consume_front();
    for (Note note : shared)
      notes[target->resultId].push_back(
          {note.source, member, note.words, /*isFromGroup=*/true});
  }
  return success();
}

LogicalResult Deserializer::index() {
  entities.resize(raw.instructions.size());
  definitions.reserve(std::min<size_t>(raw.idBound, raw.instructions.size()));
  bool isInFunction = false;
  for (const Raw &instruction : raw.instructions) {
    entityOf(instruction).isInFunction = isInFunction;
    if (instruction.is(Inst::Function) || instruction.is(Inst::GraphARM)) {
      if (std::exchange(isInFunction, true))
        return fail(instruction) << "starts before the previous one ends";
    } else if (instruction.is(Inst::FunctionEnd) ||
               instruction.is(Inst::GraphEndARM)) {
      isInFunction = false;
    }
    if (instruction.resultId &&
        !definitions.try_emplace(instruction.resultId, &instruction).second)
      return fail(instruction)
             << "defines the id " << instruction.resultId << " again";
  }
  if (isInFunction)
    return fail(raw.instructions.back())
           << "ends the file in the middle of a function";

  for (const Raw &instruction : raw.instructions) {
    if (isNote(instruction) && failed(indexNotes(instruction)))
      return failure();
    if (instruction.is(Inst::TypeForwardPointer)) {
      SmallVector<uint32_t, 2> words(instruction.operands);
      words.resize(2);
      const Raw *pointer = findDefinition(instruction, words[0]);
      if (!pointer)
        return failure();
      if (pointer->operands.empty() || pointer->operands.front() != words[1])
        return fail(instruction) << "does not match its pointer";
      forwardPointers.insert(words[0]);
    }
    if (isExtInst(instruction) && entityOf(instruction).isInFunction)
      for (uint32_t word :
           llvm::drop_begin(instruction.operands,
                            std::min<size_t>(2, instruction.operands.size())))
        if (word < raw.idBound)
          extInstOperands.insert(word);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Operands and annotations
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::decode(const Raw &instruction,
                                   ArrayRef<OperandInfo> infos,
                                   ArrayRef<uint32_t> words,
                                   SmallVectorImpl<Operand> &operands,
                                   bool isLocal) {
  OperandCursor cursor(infos);
  while (!words.empty()) {
    const OperandInfo *info = cursor.peek();
    if (!info)
      return fail(instruction) << "has too many words";
    uint32_t word = words.front();
    if (info->kind == OperandKind::LiteralString) {
      std::optional<std::string> text = takeString(words);
      if (!text)
        return fail(instruction) << "has a string without an end";
      operands.emplace_back(builder.getStringAttr(*text));
    } else if (!isId(info->kind)) {
      operands.emplace_back(words.consume_front());
    } else {
      words.consume_front();
      if (isLocal && info->storage == Storage::Label)
        operands.emplace_back(getBlock(instruction, word) ? body.tags[word]
                                                          : StringAttr());
      else if (isLocal && info->storage == Storage::Value)
        operands.emplace_back(getValue(instruction, word));
      else
        operands.emplace_back(getAttribute(instruction, word));
      if (operands.back().isLiteral())
        return failure();
    }
    if (!cursor.advance(word))
      return fail(instruction)
             << "has the unknown "
             << (isEnum(info->kind) ? getInfo(info->kind).name : info->name)
             << ' ' << word;
  }
  if (!cursor.isComplete())
    return fail(instruction)
           << "lacks the operand '" << cursor.peek()->name << "'";
  return success();
}

LogicalResult
Deserializer::getAnnotations(uint32_t id, AnnotationsAttr &annotations,
                             MutableArrayRef<AnnotationsAttr> members) {
  auto found = notes.find(id);
  if (found == notes.end())
    return success();
  struct Lists {
    SmallVector<StringAttr, 1> names;
    SmallVector<DecorateAttr, 2> decorations;
    /// Each decoration so far, and whether only groups have given it.
    llvm::SmallDenseMap<DecorateAttr, bool, 4> isOnlyFromGroups;
    /// The first of each kind that has one value, and whether a group gave any.
    llvm::SmallDenseMap<Decoration, std::pair<DecorateAttr, bool>, 4>
        singleValues;
  };
  // The id's own come after its members'.
  SmallVector<Lists, 1> lists(members.size() + 1);
  for (const Note &note : found->second) {
    const Raw &source = *note.source;
    if (note.member && *note.member >= members.size())
      return fail(source) << "refers to member " << *note.member
                          << " of the id " << id
                          << ", which has no such member";
    Lists &list = lists[note.member.value_or(members.size())];
    SmallVector<Operand, 4> operands;
    if (failed(
            decode(source, source.info->operands.back(), note.words, operands)))
      return failure();
    if (!operands.front().isLiteral()) {
      list.names.push_back(cast<StringAttr>(operands.front().attribute));
      continue;
    }
    auto decoration = DecorateAttr::get(
        context, static_cast<Decoration>(operands.front().literal),
        ArrayRef(operands).drop_front());
    decoration = DecorateAttr::get(context, decoration.getDecoration(),
                                   decoration.getParameters(),
                                   source.is(Inst::DecorateString) ||
                                       source.is(Inst::MemberDecorateString));
    if (hasOneValue(decoration.getDecoration())) {
      auto &[first, involvesGroup] =
          list.singleValues
              .try_emplace(decoration.getDecoration(), decoration, false)
              .first->second;
      involvesGroup |= note.isFromGroup;
      if (involvesGroup && first != decoration)
        return fail(source) << "gives the id " << id << " a second "
                            << stringifyDecoration(decoration.getDecoration())
                            << " through a group, with another value";
    }
    // Groups may repeat a decoration, but plain decorations mostly may not.
    auto [known, isNew] =
        list.isOnlyFromGroups.try_emplace(decoration, note.isFromGroup);
    if (isNew || (!note.isFromGroup && !std::exchange(known->second, false)))
      list.decorations.push_back(decoration);
  }
  for (auto [index, list] : llvm::enumerate(lists))
    (index < members.size() ? members[index] : annotations) =
        AnnotationsAttr::getOrNull(context, list.names, list.decorations);
  return success();
}

LogicalResult Deserializer::readLine(const Raw &instruction) {
  SmallVector<Operand, 3> operands;
  if (failed(decode(instruction, instruction.info->operands,
                    instruction.operands, operands)))
    return failure();
  line = {};
  if (operands.empty())
    return success();
  auto file = dyn_cast<StringAttr>(operands[0].attribute);
  if (!file)
    return fail(instruction) << "needs an OpString as its file";
  line = LineAttr::get(context, file, operands[1].literal, operands[2].literal);
  return success();
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::finish(const Raw &instruction, Operation *op) {
  AnnotationsAttr annotations;
  if (instruction.resultId &&
      failed(getAnnotations(instruction.resultId, annotations)))
    return failure();
  if (annotations)
    setAnnotations(op, annotations);
  // A merge has the line of its branch.
  if (line && !instruction.is(Inst::LoopMerge) &&
      !instruction.is(Inst::SelectionMerge))
    setLine(op, line);
  if (instruction.is(Inst::ExtInstWithForwardRefsKHR))
    op->setDiscardableAttr(
        cast<SpvDialect>(op->getDialect())->getForwardRefsName(),
        builder.getUnitAttr());
  if (op->getNumResults())
    define(instruction, op->getResult(0));
  else if (entityOf(instruction).isInFunction && entityOf(instruction).value)
    return fail(instruction) << "has no value, but its id is used";
  return success();
}

const InstInfo *Deserializer::findKnownExtInst(const Raw &instruction,
                                               StringRef setName) {
  std::optional<InstructionSet> set = lookupInstructionSet(setName);
  if (isShaderDebugInfoImport(setName)) {
    if (!debugInfoImport)
      debugInfoImport = builder.getStringAttr(setName);
    if (debugInfoImport != setName)
      return nullptr;
    if (!set)
      moduleBody->getParentOp()->setDiscardableAttr(debugInfoImportAttrName,
                                                    debugInfoImport);
    set = InstructionSet::ShaderDebugInfo;
  }

  const InstInfo *info =
      set ? lookupInstruction(*set, instruction.operands[1]) : nullptr;
  if (!info || !setName.starts_with("NonSemantic."))
    return info;

  // Any non-semantic instruction is valid, so one that does not have the shape
  // of its op is kept as an unknown one.
  bool isLocal = entityOf(instruction).isInFunction;
  const Raw *type = definitions.lookup(instruction.typeId);
  if ((info->form == Form::Local) != isLocal || !type ||
      !type->is(Inst::TypeVoid) ||
      (isLocal && extInstOperands.contains(instruction.resultId)))
    return nullptr;
  OperandCursor cursor(info->operands);
  for (uint32_t id : instruction.operands.drop_front(2)) {
    const Raw *operand = id < raw.idBound ? definitions.lookup(id) : nullptr;
    if (!cursor.peek() || !operand ||
        (cursor.peek()->storage != Storage::Value &&
         entityOf(*operand).isInFunction && !operand->is(Inst::Undef)))
      return nullptr;
    cursor.advance(id);
  }
  return cursor.isComplete() ? info : nullptr;
}

LogicalResult Deserializer::readUnknownExtInst(const Raw &instruction,
                                               StringAttr set) {
  if (lookupInstructionSet(set) && !set.getValue().starts_with("NonSemantic."))
    return fail(instruction) << "has the number " << instruction.operands[1]
                             << ", which " << set << " does not define";
  bool isLocal = entityOf(instruction).isInFunction;
  Type type = getType(instruction, instruction.typeId);
  SmallVector<Operand, 8> operands;
  if (!type ||
      failed(decode(instruction, instruction.info->operands.back(),
                    instruction.operands.drop_front(2), operands, isLocal)))
    return failure();
  uint32_t number = instruction.operands[1];
  if (!isLocal) {
    auto arguments = llvm::map_to_vector(
        operands, [](const Operand &each) { return each.attribute; });
    return finish(instruction,
                  GlobalExtInstOp::create(
                      builder, getSymbolName(instruction), type, set, number,
                      builder.getArrayAttr(arguments), nullptr));
  }
  if (isa<NoneType>(type) && !extInstOperands.contains(instruction.resultId))
    type = {};
  auto arguments = llvm::map_to_vector(
      operands, [](const Operand &each) { return each.value; });
  return finish(instruction,
                ExtInstOp::create(builder, type, set, number, arguments));
}

LogicalResult Deserializer::readOp(const Raw &instruction) {
  const InstInfo *info = instruction.info;
  SmallVector<uint32_t, 8> allWords = getAllOperands(instruction);
  ArrayRef<uint32_t> words = allWords;
  if (isExtInst(instruction)) {
    if (words.size() < 2)
      return fail(instruction) << "lacks its set or its number";
    const Raw *import = findDefinition(instruction, words[0]);
    if (import && !import->is(Inst::ExtInstImport))
      return fail(instruction) << "needs an OpExtInstImport as its set";
    StringAttr set = import ? resolveString(*import) : StringAttr();
    if (!set)
      return failure();
    info = findKnownExtInst(instruction, set);
    if (!info)
      return readUnknownExtInst(instruction, set);
    words = words.drop_front(2);
  }

  bool isLocal = entityOf(instruction).isInFunction;
  if (info->form == Form::Type || info->form == Form::HandWritten ||
      (info->form == Form::Local) != isLocal)
    return fail(instruction)
           << "cannot stand " << (isLocal ? "here in" : "outside")
           << " a function";
  Type type = instruction.typeId ? getType(instruction, instruction.typeId)
                                 : builder.getNoneType();
  SmallVector<Operand, 8> operands;
  if (!type ||
      failed(decode(instruction, info->operands, words, operands, isLocal)))
    return failure();
  Operation *op = builder.createSymbol(
      info->inst,
      info->form == Form::Symbol ? getSymbolName(instruction) : StringAttr(),
      type, operands);
  return op ? finish(instruction, op) : failure();
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::readHeader(OwningOpRef<spv::ModuleOp> &module) {
  SmallVector<Capability> capabilities;
  SmallVector<StringAttr> extensions;
  for (const Raw &instruction : raw.instructions) {
    if (!instruction.is(Inst::Capability) && !instruction.is(Inst::Extension) &&
        !instruction.is(Inst::MemoryModel))
      continue;
    SmallVector<Operand, 2> operands;
    if (failed(decode(instruction, instruction.info->operands,
                      instruction.operands, operands)))
      return failure();
    if (instruction.is(Inst::Capability))
      capabilities.push_back(static_cast<Capability>(operands[0].literal));
    else if (instruction.is(Inst::Extension))
      extensions.push_back(cast<StringAttr>(operands[0].attribute));
    else if (module)
      return fail(instruction) << "stands twice";
    else
      module = spv::ModuleOp::create(
          builder, locate(instruction),
          static_cast<AddressingModel>(operands[0].literal),
          static_cast<MemoryModel>(operands[1].literal));
  }
  if (!module)
    return emitError(
        FileLineColLoc::get(fileName, 0, locatesEachOp ? headerWords : 0),
        "the module has no OpMemoryModel");
  module->setRequirementsAttr(
      RequirementsAttr::get(context, raw.version, capabilities, extensions));
  return success();
}

OwningOpRef<spv::ModuleOp> Deserializer::run() {
  OwningOpRef<spv::ModuleOp> module;
  if (failed(index()) || failed(readHeader(module)))
    return nullptr;
  moduleBody = module->getBody();

  ArrayRef<Raw> rest = raw.instructions;
  while (!rest.empty()) {
    const Raw &first = rest.front();
    size_t length = 1;
    while (length < rest.size() && entityOf(rest[length]).isInFunction)
      ++length;
    builder.setInsertionPointToEnd(moduleBody);
    builder.setLoc(locate(first));
    ArrayRef<Raw> whole = rest.take_front(length);
    if (failed(first.is(Inst::Function)   ? readFunction(whole)
               : first.is(Inst::GraphARM) ? readGraph(whole)
               : isNote(first)            ? success()
                                          : readGlobal(first)))
      return nullptr;
    rest = rest.drop_front(length);
  }
  keepUnusedStrings();
  return module;
}

OwningOpRef<spv::ModuleOp>
spv::deserialize(StringRef bytes, MLIRContext *context, StringRef fileName,
                 const DeserializationOptions &options) {
  StringAttr file = StringAttr::get(context, fileName);
  llvm::Expected<RawModule> raw = RawModule::read(bytes);
  if (!raw) {
    llvm::handleAllErrors(raw.takeError(), [&](const BinaryError &error) {
      emitError(FileLineColLoc::get(file, 0, error.wordOffset), error.cause);
    });
    return nullptr;
  }
  auto read = [&](bool locatesEachOp) {
    OwningOpRef<spv::ModuleOp> module =
        Deserializer(*raw, context, file, locatesEachOp).run();
    if (module && failed(verify(*module)))
      module = nullptr;
    return module;
  };
  if (!options.locateEachOp) {
    // Try first with the file as every op's location. If that gives an error,
    // hide it and read again with exact locations.
    Location whole = FileLineColLoc::get(file, 0, 0);
    ScopedDiagnosticHandler silence(context, [&](Diagnostic &diagnostic) {
      return success(diagnostic.getLocation() == whole);
    });
    if (OwningOpRef<spv::ModuleOp> module = read(false))
      return module;
  }
  return read(true);
}
