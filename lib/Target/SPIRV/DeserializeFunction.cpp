//===- DeserializeFunction.cpp - Reads functions and graphs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Deserializer.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static bool isLine(const RawInstruction &instruction) {
  return instruction.is(Inst::Line) || instruction.is(Inst::NoLine);
}

//===----------------------------------------------------------------------===//
// Values and blocks
//===----------------------------------------------------------------------===//

void Deserializer::startBody(ArrayRef<Raw> instructions, Block *entry) {
  for (Entity *handle : body.handles)
    handle->value = {};
  body = Body();
  body.instructions = instructions;
  body.entry = entry;
}

Value Deserializer::getValue(const Raw &user, uint32_t id) {
  const Raw *definition = findDefinition(user, id);
  if (!definition)
    return {};
  Entity &entity = entityOf(*definition);
  bool isLocal = entity.isInFunction && !definition->is(Inst::Undef);
  if (isLocal &&
      (definition < body.instructions.begin() ||
       definition >= body.instructions.end() || !definition->typeId)) {
    fail(user) << "uses the id " << id << ", which is no value of its function";
    return {};
  }
  if (entity.value)
    return entity.value;

  Attribute attribute = isLocal ? Attribute() : getAttribute(user, id);
  Type type = builder.getNoneType();
  if (definition->typeId && !definition->is(Inst::Function))
    type = getType(*definition, definition->typeId);
  if (!type || (!isLocal && !attribute))
    return {};
  if (isLocal && definition < &user) {
    fail(user) << "uses the id " << id << ", which has no value";
    return {};
  }

  OpBuilder::InsertionGuard guard(builder);
  if (body.lastConstant)
    builder.setInsertionPointAfter(body.lastConstant);
  else
    builder.setInsertionPointToStart(body.entry);
  if (isLocal) {
    // A placeholder, for a block that comes before one that dominates it.
    builder.setInsertionPointToStart(body.entry);
    return entity.value = RefOp::create(builder, type, TypeAttr::get(type));
  }
  entity.value = isConstant(attribute)
                     ? builder.createConstant(cast<TypedAttr>(attribute))
                     : RefOp::create(builder, type, attribute);
  body.lastConstant = entity.value.getDefiningOp();
  body.handles.push_back(&entity);
  return entity.value;
}

void Deserializer::define(const Raw &instruction, Value value) {
  if (Value placeholder = std::exchange(entityOf(instruction).value, value)) {
    placeholder.replaceAllUsesWith(value);
    placeholder.getDefiningOp()->erase();
  }
}

Block *Deserializer::getBlock(const Raw &user, uint32_t id) {
  const Raw *label = findDefinition(user, id);
  if (!label)
    return nullptr;
  Block *block = entityOf(*label).block;
  if (block && block->getParent() == body.entry->getParent())
    return block;
  fail(user) << "uses the id " << id << ", which is no block of its function";
  return nullptr;
}

Block *Deserializer::getEdge(const Raw &branch, uint32_t id,
                             SmallVectorImpl<Value> &values) {
  Block *target = getBlock(branch, id);
  if (target && target->isEntryBlock()) {
    fail(branch) << "branches to the first block of its function";
    return nullptr;
  }
  if (!target || target->args_empty())
    return target;
  auto found = body.edgeIndices.find({id, body.label});
  Edge *edge =
      found == body.edgeIndices.end() ? nullptr : &body.edges[found->second];
  if (!edge || edge->values.size() != target->getNumArguments()) {
    fail(branch) << "branches to the block " << id
                 << ", where not every OpPhi has one value for it";
    return nullptr;
  }
  edge->isTaken = true;
  for (uint32_t value : edge->values)
    if (!values.emplace_back(getValue(branch, value)))
      return nullptr;
  return target;
}

LogicalResult Deserializer::addPhi(const Raw &phi, Block *block,
                                   uint32_t label) {
  Type type = getType(phi, phi.typeId);
  if (!type)
    return failure();
  if (!block || block->isEntryBlock() || phi.operands.size() % 2)
    return fail(phi) << "needs pairs of operands, and a block after the first";
  for (ArrayRef<uint32_t> rest = phi.operands; !rest.empty();
       rest = rest.drop_front(2)) {
    if (!findDefinition(phi, rest[1]))
      return failure();
    auto [index, isNew] =
        body.edgeIndices.try_emplace({label, rest[1]}, body.edges.size());
    if (isNew)
      body.edges.emplace_back();
    SmallVector<uint32_t, 2> &values = body.edges[index->second].values;
    if (values.size() != block->getNumArguments())
      return fail(phi) << "must name each predecessor once";
    values.push_back(rest[0]);
  }
  entityOf(phi).value = block->addArgument(type, locate(phi));
  return success();
}

LogicalResult Deserializer::createBlocks(FunctionOp function,
                                         ArrayRef<Raw> instructions) {
  Block *block = nullptr;
  uint32_t label = 0;
  bool hasOthers = false;
  static constexpr llvm::StringLiteral loopRoles[] = {"exit", "continue"};
  auto tag = [&](uint32_t id, StringRef role) {
    if (id < raw.idBound && !body.tags.contains(id))
      body.tags.try_emplace(
          id, builder.getStringAttr(role + Twine(body.tags.size())));
  };
  for (const Raw &instruction : instructions) {
    ArrayRef<uint32_t> words = instruction.operands;
    if (instruction.is(Inst::Label)) {
      block = block ? &function.getBody().emplaceBlock() : body.entry;
      entityOf(instruction).block = block;
      label = instruction.resultId;
      hasOthers = false;
    } else if (instruction.is(Inst::Phi)) {
      if (failed(addPhi(instruction, block, label)))
        return failure();
      if (hasOthers)
        body.interleaved.insert(block);
    } else if (!isLine(instruction)) {
      hasOthers = true;
    }
    if (instruction.is(Inst::SelectionMerge) && !words.empty())
      tag(words[0], "merge");
    if (instruction.is(Inst::LoopMerge))
      for (auto [id, role] : llvm::zip(words, loopRoles))
        tag(id, role);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::readLabel(const Raw &label) {
  if (builder.getInsertionBlock())
    return fail(label) << "comes before the previous block's terminator";
  builder.setInsertionPointToEnd(entityOf(label).block);
  body.label = label.resultId;
  line = {};
  StringAttr tag = body.tags.lookup(label.resultId);
  if (!tag && !notes.contains(label.resultId))
    return success();
  return finish(label, LabelOp::create(builder, tag));
}

LogicalResult Deserializer::readPhi(const Raw &phi) {
  AnnotationsAttr annotations;
  if (failed(getAnnotations(phi.resultId, annotations)))
    return failure();
  if (annotations || line ||
      body.interleaved.contains(builder.getInsertionBlock())) {
    auto marker = PhiOp::create(builder, entityOf(phi).value);
    setAnnotations(marker, annotations);
    setLine(marker, line);
  }
  return success();
}

LogicalResult Deserializer::readCall(const Raw &call) {
  Type type = getType(call, call.typeId);
  if (!type)
    return failure();
  ArrayRef<uint32_t> words = call.operands;
  if (words.empty())
    return fail(call) << "lacks its function";
  Attribute callee = getAttribute(call, words.consume_front());
  if (!callee)
    return failure();
  if (!isa<FlatSymbolRefAttr>(callee))
    return fail(call) << "does not call a function";
  SmallVector<Value> arguments;
  for (uint32_t id : words)
    if (!arguments.emplace_back(getValue(call, id)))
      return failure();
  return finish(call, FunctionCallOp::create(
                          builder, isa<NoneType>(type) ? TypeRange() : type,
                          cast<FlatSymbolRefAttr>(callee), arguments));
}

LogicalResult Deserializer::readBranch(const Raw &branch) {
  ArrayRef<uint32_t> words = branch.operands;
  bool isConditional = branch.is(Inst::BranchConditional);
  if (branch.is(Inst::Branch) ? words.size() != 1
      : isConditional         ? words.size() != 3 && words.size() != 5
                              : words.size() < 2)
    return fail(branch) << "cannot have " << words.size() << " operands";
  Value selector;
  if (!branch.is(Inst::Branch)) {
    selector = getValue(branch, words.consume_front());
    if (!selector)
      return failure();
  }

  SmallVector<Block *, 2> targets;
  SmallVector<SmallVector<Value, 2>, 2> values;
  auto takeEdge = [&] {
    return targets.emplace_back(
        getEdge(branch, words.consume_front(), values.emplace_back()));
  };
  if (!takeEdge() || (isConditional && !takeEdge()))
    return failure();
  if (!selector)
    return finish(branch, BranchOp::create(builder, values[0], targets[0]));
  if (isConditional) {
    DenseI32ArrayAttr weights;
    if (!words.empty())
      weights = builder.getDenseI32ArrayAttr(SmallVector<int32_t, 2>(words));
    return finish(branch, BranchConditionalOp::create(
                              builder, selector, values[0], values[1], weights,
                              targets[0], targets[1]));
  }

  auto type = dyn_cast<IntegerType>(selector.getType());
  if (!type || type.getWidth() > 64)
    return fail(branch) << "needs an integer of at most 64 bits";
  SmallVector<int64_t> literals;
  while (!words.empty()) {
    std::optional<APInt> literal = takeNumber(words, type.getWidth());
    if (!literal || words.empty())
      return fail(branch) << "ends in the middle of a case";
    literals.push_back(type.isSigned()
                           ? literal->getSExtValue()
                           : static_cast<int64_t>(literal->getZExtValue()));
    if (!takeEdge())
      return failure();
  }
  SmallVector<ValueRange> caseValues(llvm::drop_begin(values));
  return finish(branch, SwitchOp::create(builder, selector, values[0],
                                         caseValues, literals, targets[0],
                                         ArrayRef(targets).drop_front()));
}

LogicalResult Deserializer::readLocal(const Raw &instruction) {
  if (isLine(instruction))
    return readLine(instruction);
  builder.setLoc(locate(instruction));
  if (instruction.is(Inst::Undef)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(moduleBody);
    return readGlobal(instruction);
  }
  bool isInGraph = body.instructions.front().is(Inst::GraphARM);
  if (instruction.is(Inst::Label) && !isInGraph)
    return readLabel(instruction);
  if (!builder.getInsertionBlock())
    return fail(instruction) << "is not in a block";

  if (instruction.is(Inst::Phi) && !isInGraph)
    return readPhi(instruction);
  if (instruction.is(Inst::FunctionCall))
    return readCall(instruction);
  bool isBranch = instruction.is(Inst::Branch) ||
                  instruction.is(Inst::Switch) ||
                  instruction.is(Inst::BranchConditional);
  if (failed(isBranch ? readBranch(instruction) : readOp(instruction)))
    return failure();
  if (isBranch || instruction.info->is(InstInfo::Terminator))
    builder.clearInsertionPoint();
  return success();
}

//===----------------------------------------------------------------------===//
// Functions and graphs
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::readFunction(ArrayRef<Raw> instructions) {
  const Raw &header = instructions.front();
  SmallVector<Operand, 2> operands;
  Type result = getType(header, header.typeId);
  if (!result ||
      failed(decode(header, header.info->operands, header.operands, operands)))
    return failure();
  auto typeId = dyn_cast<TypeAttr>(operands[1].attribute);
  auto type = typeId ? dyn_cast<FunctionType>(typeId.getValue()) : nullptr;
  if (!type || result != (type.getNumResults() ? type.getResult(0)
                                               : builder.getNoneType()))
    return fail(header) << "needs a function type that returns its result type";
  if (!instructions.back().is(Inst::FunctionEnd))
    return fail(instructions.back()) << "cannot end a function";

  auto function =
      FunctionOp::create(builder, getSymbolName(header), type,
                         static_cast<FunctionControl>(operands[0].literal));
  if (failed(finish(header, function)))
    return failure();
  hideUnlessLinked(function);
  bool hasBody = llvm::any_of(
      instructions, [](const Raw &each) { return each.is(Inst::Label); });
  startBody(instructions, hasBody ? function.addEntryBlock() : nullptr);
  if (failed(createBlocks(function, instructions)))
    return failure();

  builder.clearInsertionPoint();
  SmallVector<AnnotationsAttr> parameters;
  for (const Raw &instruction : instructions.drop_front().drop_back()) {
    if (!instruction.is(Inst::FunctionParameter)) {
      if (failed(readLocal(instruction)))
        return failure();
      continue;
    }
    Type given = getType(instruction, instruction.typeId);
    unsigned index = parameters.size();
    if (!given ||
        failed(getAnnotations(instruction.resultId, parameters.emplace_back())))
      return failure();
    if (body.label || index >= type.getNumInputs() ||
        given != type.getInput(index))
      return fail(instruction) << "does not match the function's type";
    if (hasBody)
      entityOf(instruction).value = function.getArgument(index);
  }

  if (builder.getInsertionBlock())
    return fail(instructions.back()) << "comes before a block's terminator";
  if (parameters.size() != type.getNumInputs())
    return fail(header) << "has too few parameters for its type";
  if (!llvm::all_of(body.edges, [](const Edge &edge) { return edge.isTaken; }))
    return fail(header) << "has an OpPhi that names a block that is not one of "
                           "its predecessors";
  function.setParameterAnnotations(parameters);
  line = {};
  return success();
}

LogicalResult Deserializer::readGraph(ArrayRef<Raw> instructions) {
  const Raw &header = instructions.front();
  Type type = getType(header, header.typeId);
  if (!type)
    return failure();
  if (!instructions.back().is(Inst::GraphEndARM))
    return fail(instructions.back()) << "cannot end a graph";
  auto graph =
      GraphARMOp::create(builder, getSymbolName(header), type, nullptr);
  startBody(instructions, &graph.getBodyRegion().emplaceBlock());
  if (failed(finish(header, graph)))
    return failure();
  builder.setInsertionPointToEnd(body.entry);
  return success(
      llvm::all_of(instructions.drop_front().drop_back(), [&](const Raw &each) {
        return succeeded(readLocal(each));
      }));
}
