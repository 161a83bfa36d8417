//===- GrammarNeeds.cpp - The needs that the grammar states ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Needs.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

/// What fits in one instruction, beside its opcode, type and result.
static constexpr size_t maxConstituents = 0xffff - 3;

NeedCollector::NeedCollector(spv::ModuleOp module, Rules rules)
    : module(module), symbols(std::make_shared<SymbolTable>(module)),
      declared(module.getRequirementsAttr()),
      isKernel(module.getMemoryModel() == MemoryModel::OpenCL),
      appliesRules(rules != Rules::Grammar),
      appliesAllRules(rules == Rules::All) {
  if (declared && !appliesRules)
    reliesOnAMDBallot = llvm::is_contained(
        declared.getExtensions(), getName(Extension::SPV_AMD_shader_ballot));
  for (Operation &op : *module.getBody())
    if (isInst(&op, Inst::EntryPoint) ||
        isInst(&op, Inst::ConditionalEntryPointINTEL)) {
      auto stage = op.getAttrOfType<ExecutionModelAttr>("execution_model");
      if (!llvm::is_contained(stages, stage.getValue()))
        stages.push_back(stage.getValue());
    }
}

std::vector<Need> NeedCollector::collect() {
  current = module;
  visitEnumerant(OperandKind::AddressingModel,
                 static_cast<uint32_t>(module.getAddressingModel()));
  visitEnumerant(OperandKind::MemoryModel,
                 static_cast<uint32_t>(module.getMemoryModel()));
  if (stages.empty() && module.getOps<GraphARMOp>().empty())
    need({Capability::Linkage}, "a module without an entry point");

  auto globals = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  if (module.getContext()->getNumThreads() == 1) {
    visitGlobals(globals);
    return std::move(needs);
  }
  // Few ops are the first with a need. Threads find those of their own ranges,
  // which include all that are first in the module.
  std::vector<SmallVector<Operation *, 0>> firsts(globals.size());
  forEachRange(module.getContext(), globals.size(), /*longest=*/globals.size(),
               [&](size_t begin, size_t end) {
                 firsts[begin] = NeedCollector(*this).visitGlobals(
                     ArrayRef(globals).slice(begin, end - begin));
               });
  for (ArrayRef<Operation *> ops : firsts)
    for (Operation *op : ops)
      visitOp(current = op);
  return std::move(needs);
}

SmallVector<Operation *, 0>
NeedCollector::visitGlobals(ArrayRef<Operation *> globals) {
  SmallVector<Operation *, 0> needy;
  for (Operation *global : prefetched(globals))
    global->walk<WalkOrder::PreOrder>([&](Operation *op) {
      size_t known = needs.size();
      visitOp(current = op);
      if (needs.size() > known)
        needy.push_back(op);
    });
  return needy;
}

void NeedCollector::add(Need need) {
  need.op = current;
  needs.push_back(std::move(need));
}

void NeedCollector::need(const Availability &availability, const Twine &cause,
                         bool needsAll) {
  Need need;
  need.cause = cause.str();
  need.lastVersion = availability.lastVersion;
  // What names no extension comes with its capability, if that has one.
  bool comesWithCapability =
      availability.extensions.empty() &&
      (availability.version == Version::Never ||
       llvm::any_of(availability.capabilities, [&](uint32_t capability) {
         return getAvailability(static_cast<Capability>(capability)).version >=
                availability.version;
       }));
  if (!comesWithCapability) {
    need.version = availability.version;
    llvm::append_range(need.extensions, availability.extensions);
  }
  for (uint32_t capability : availability.capabilities) {
    if (needsAll && !need.capabilities.empty()) {
      add(need);
      need.capabilities.clear();
    }
    need.capabilities.push_back(static_cast<Capability>(capability));
  }
  if (!need.capabilities.empty() || need.version != Version::V1_0 ||
      need.lastVersion != Version::Never)
    add(std::move(need));
}

void NeedCollector::need(Inst inst) {
  if (!visitedInstructions.insert(inst).second)
    return;
  const InstInfo &info = getInfo(inst);
  bool isCore = info.set == InstructionSet::Core;
  Availability availability = info.availability;
  if (reliesOnAMDBallot && llvm::is_contained(availability.extensions,
                                              Extension::SPV_AMD_shader_ballot))
    availability.capabilities = {};
  need(availability, (isCore ? "Op" : "") + info.name,
       appliesRules && info.is(InstInfo::NeedsAllCapabilities));
  if (!isCore)
    visitSet(getName(info.set));
}

void NeedCollector::visitSet(StringRef name) {
  if (name.starts_with("NonSemantic."))
    need(Version::V1_6, Extension::SPV_KHR_non_semantic_info,
         "a non-semantic instruction");
  else if (auto extension = lookupExtension(name); extension && appliesRules)
    need(Version::Never, *extension, "its instruction set");
}

void NeedCollector::visitEnumerant(OperandKind kind, uint32_t value) {
  const EnumInfo &info = getInfo(kind);
  SmallVector<const EnumerantInfo *, 4> parts;
  info.split(value, parts);
  for (const EnumerantInfo *part : parts)
    if (visited.insert(part).second)
      need(part->availability, info.name + " " + part->name);
}

void NeedCollector::visitOperands(ArrayRef<Operand> operands) {
  for (const Operand &operand : operands) {
    if (operand.attribute) {
      visitAttribute(operand.attribute);
    } else if (operand.kind == OperandKind::LiteralSpecConstantOpInteger) {
      need(lookupInstruction(InstructionSet::Core, operand.literal)->inst);
    } else if (operand.kind == OperandKind::GroupOperation &&
               operand.literal <=
                   llvm::to_underlying(GroupOperation::ExclusiveScan) &&
               (reliesOnAMDBallot || getInfo(current)->name.ends_with("AMD"))) {
      // SPV_AMD_shader_ballot brings its own reductions and scans.
    } else if (isEnum(operand.kind) &&
               operand.kind != OperandKind::Capability) {
      visitEnumerant(operand.kind, operand.literal);
    }
  }
}

void NeedCollector::visitAnnotations(AnnotationsAttr annotations,
                                     bool isMember) {
  if (!annotations)
    return;
  for (DecorateAttr decoration : annotations.getDecorations()) {
    SmallVector<Operand, 4> operands;
    (void)decoration.getOperands(operands);
    if (isId(operands.back().kind))
      need(isMember ? Inst::MemberDecorateIdEXT : Inst::DecorateId);
    else if (decoration.getAsString())
      need(Inst::DecorateString);
    if (decoration.getDecoration() != Decoration::BuiltIn) {
      visitOperands(operands);
      continue;
    }
    // Shaders declare these in a block whether or not they use them.
    auto builtIn = static_cast<BuiltIn>(decoration.getLiteral(0));
    if (!llvm::is_contained(
            {BuiltIn::PointSize, BuiltIn::ClipDistance, BuiltIn::CullDistance},
            builtIn))
      visitOperands(operands);
    if (appliesRules)
      applyBuiltInRules(builtIn, /*isAccessed=*/!isMember);
  }
}

void NeedCollector::visitAttribute(Attribute attribute) {
  if (auto type = dyn_cast<TypeAttr>(attribute))
    return visitType(type.getValue());
  if (!isConstant(attribute) ||
      !visited.insert(attribute.getAsOpaquePointer()).second)
    return;
  Type type = cast<TypedAttr>(attribute).getType();
  visitType(type);
  if (appliesRules) {
    needArithmetic(type);
    if (isa<NullAttr>(attribute))
      needVariablePointer(type);
  }
  if (isa<PoisonAttr>(attribute))
    need(Inst::PoisonKHR);
  if (auto replicate = dyn_cast<ReplicateAttr>(attribute)) {
    need(Inst::ConstantCompositeReplicateEXT);
    visitAttribute(replicate.getElement());
  }
  if (auto composite = dyn_cast<CompositeAttr>(attribute)) {
    if (composite.getElements().size() > maxConstituents)
      need(Inst::ConstantCompositeContinuedINTEL);
    for (Attribute element : composite.getElements())
      visitAttribute(element);
  }
}

void NeedCollector::visitType(Type root) {
  if (!visited.insert(root.getAsOpaquePointer()).second)
    return;
  // A list, since forward pointers can chain any number of structs.
  SmallVector<Type> pending = {root};
  auto push = [&](Type type) {
    if (visited.insert(type.getAsOpaquePointer()).second)
      pending.push_back(type);
  };
  while (!pending.empty()) {
    Type type = pending.pop_back_val();
    if (isa<ForwardType>(type)) {
      need(Inst::TypeForwardPointer);
      push(resolve(type));
      continue;
    }
    std::optional<TypeDeclaration> declaration = getDeclaration(type);
    if (!declaration)
      continue;
    need(declaration->inst);
    for (const Operand &operand : declaration->operands) {
      if (auto inner = dyn_cast_if_present<TypeAttr>(operand.attribute))
        push(inner.getValue());
      else
        visitOperands(operand);
    }
    visitAnnotations(declaration->annotations);
    if (auto structure = dyn_cast<StructType>(type)) {
      if (structure.getMemberTypes().size() > maxConstituents + 1)
        need(Inst::TypeStructContinuedINTEL);
      for (AnnotationsAttr member : structure.getAllMemberAnnotations())
        visitAnnotations(member, /*isMember=*/true);
    }
    if (type.isF64() || type.isInteger(64)) {
      static constexpr uint32_t wide[] = {
          static_cast<uint32_t>(Capability::Int64),
          static_cast<uint32_t>(Capability::Float64)};
      need({wide[type.isF64()], {}, Version::V1_0, Version::Never},
           describe(type));
    }
    if (appliesRules)
      applyTypeRules(type);
  }
}

void NeedCollector::visitHandWritten(Operation *op) {
  if (auto function = dyn_cast<FunctionOp>(op)) {
    visitType(function.getFunctionType());
    visitEnumerant(OperandKind::FunctionControl,
                   static_cast<uint32_t>(function.getControl()));
    for (unsigned index = 0; index < function.getNumArguments(); ++index)
      visitAnnotations(function.getParameterAnnotations(index));
    for (Block &block : function.getBody()) {
      for (BlockArgument argument : block.getArguments()) {
        visitType(argument.getType());
        if (appliesRules && !block.isEntryBlock()) {
          needArithmetic(argument.getType());
          needPointerChoice(argument);
        }
      }
    }
  } else if (auto variable = dyn_cast<GlobalVariableOp>(op)) {
    Type data = variable.getDataType().value_or(nullptr);
    if (data)
      visitType(data);
    if (variable.getInitializerAttr())
      visitAttribute(variable.getInitializerAttr());
    if (appliesRules)
      applyVariableRules(variable.getType(), data);
  } else if (isa<GlobalConstantOp, SpecConstantOp>(op)) {
    visitAttribute(*op->getInherentAttr("value"));
  } else if (isa<ExtInstOp, GlobalExtInstOp>(op)) {
    visitSet(op->getAttrOfType<StringAttr>("set"));
    if (auto global = dyn_cast<GlobalExtInstOp>(op))
      for (Attribute argument : global.getArguments())
        visitAttribute(argument);
  } else if (isa<FunctionCallOp>(op) && appliesRules) {
    applyCallRules(op);
  } else if (isa<SwitchOp>(op) && appliesRules) {
    needArithmetic(op->getOperand(0).getType());
  }
}

void NeedCollector::visitOp(Operation *op) {
  // The serializer refuses an op of another dialect.
  if (op->getDialect() != module->getDialect())
    return;
  // These reach the binary only if something uses them.
  if (isa<PointeeOp, AnnotateOp>(op) ||
      (isa<ConstantOp, RefOp>(op) && op->use_empty()))
    return;
  if (auto constant = dyn_cast<ConstantOp>(op))
    return visitAttribute(constant.getValueAttr());
  if (auto reference = dyn_cast<RefOp>(op))
    return visitAttribute(reference.getTarget());

  visitType(getResultType(op));
  visitAnnotations(getAnnotations(op));
  if (op->getDiscardableAttr(
          cast<SpvDialect>(op->getDialect())->getForwardRefsName()))
    need(Inst::ExtInstWithForwardRefsKHR);
  const InstInfo *info = getInfo(op);
  if (!info)
    return visitHandWritten(op);

  SmallVector<Operand, 8> operands;
  (void)getOperands(op, *info, operands);
  if (appliesRules)
    applyOpRules(op, info->inst, operands);
  need(info->inst);
  visitOperands(operands);
  if (info->inst == Inst::SpecConstantComposite &&
      operands.size() > maxConstituents)
    need(Inst::SpecConstantCompositeContinuedINTEL);
}

Type NeedCollector::resolve(Type pointee) const {
  if (auto forward = dyn_cast<ForwardType>(pointee))
    return symbols->lookup<PointeeOp>(forward.getSymbol().getAttr()).getType();
  return pointee;
}
