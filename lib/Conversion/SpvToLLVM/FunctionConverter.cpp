//===- FunctionConverter.cpp - Converts one function or initializer -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

namespace mlir::spv::to_llvm {

std::optional<uint64_t> Instruction::getKnown(unsigned index) {
  std::optional<APInt> known = getConstant((*this)[index]);
  return known ? known->tryZExtValue() : std::nullopt;
}

Type Instruction::getPointee(unsigned index) {
  Type pointee = module.getPointee(operands[index].value.getType());
  return pointee && !isa<NoneType, FunctionType, OpaqueType>(pointee)
             ? module.convertStoredType(pointee, op->getLoc())
             : nullptr;
}

Value Instruction::refuse(const Twine &reason) {
  module.refuse(op->getLoc()) << "'" << op->getName() << "' " << reason;
  return nullptr;
}

Value FunctionConverter::get(Value value) {
  if (Value known = values.lookup(value))
    return known;
  Operation *op = value.getDefiningOp();
  if (auto constant = dyn_cast_or_null<ConstantOp>(op))
    return getId(constant.getValue(), op);
  if (auto reference = dyn_cast_or_null<RefOp>(op))
    return getId(reference.getTarget(), op);
  module.refuse(value.getLoc()) << "this value has no form in LLVM IR";
  return nullptr;
}

/// A built-in variable is a private copy, whatever its storage class was.
static bool checkType(ModuleConverter &module, Value source, Value converted) {
  if (converted.getType() !=
      module.convertType(source.getType(), source.getLoc()))
    module.refuse(source.getLoc())
        << "a built-in variable outside Input memory can only be loaded from";
  return !module.hasFailed();
}

bool FunctionConverter::getAll(ValueRange sources,
                               SmallVectorImpl<Value> &converted) {
  return llvm::all_of(sources, [&](Value source) {
    Value value = get(source);
    converted.push_back(value);
    return value && checkType(module, source, value);
  });
}

Value FunctionConverter::allocate(Type type, Operation *user,
                                  uint64_t alignment) {
  CallEmitter emit(module, user, prologue);
  Value variable = emit.create<LLVM::AllocaOp>(
      LLVM::LLVMPointerType::get(type.getContext()), type, emit.word(1),
      std::max(alignment, module.layout.getAlignment(type)));
  origins[variable].isVolatile = false;
  return variable;
}

Operation *FunctionConverter::findBuiltIn(Value pointer) {
  auto reference = pointer.getDefiningOp<RefOp>();
  Operation *variable =
      reference ? module.lookup(reference.getTarget()) : nullptr;
  return isa_and_present<GlobalVariableOp>(variable) &&
                 !module.getConverted(variable)
             ? variable
             : nullptr;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// Whether leaving `op` out changes no result.
static bool isIgnored(Operation *op) {
  if (auto unknown = dyn_cast<ExtInstOp>(op))
    return unknown.getSet().starts_with("NonSemantic.");
  const InstInfo *info = getInfo(op);
  if (!info)
    return isa<ConstantOp, RefOp, LabelOp, PhiOp>(op);
  // LLVM's lifetimes are only of whole variables.
  return isDebugInfoSet(info->set) ||
         getName(info->set).starts_with("NonSemantic.") ||
         llvm::is_contained({Inst::Nop, Inst::LoopMerge, Inst::SelectionMerge,
                             Inst::LoopControlINTEL, Inst::LifetimeStart,
                             Inst::LifetimeStop},
                            info->inst);
}

static bool derivesOrLoads(const InstInfo &info) {
  return isAccessChain(info.inst) ||
         llvm::is_contained({Inst::Load, Inst::Bitcast, Inst::CopyObject,
                             Inst::PtrCastToGeneric},
                            info.inst);
}

static bool convertOperands(Instruction &in) {
  (void)getOperands(in.op, in.info, in.operands);
  // What follows these can name things that have no value.
  bool takesAnyId = in.inst == Inst::SizeOf;
  for (const Operand &operand : in.operands) {
    takesAnyId |= operand.kind == OperandKind::MemoryAccess;
    Value &value = in.values.emplace_back();
    if (!operand.value ||
        (takesAnyId && isa<NoneType>(operand.value.getType())))
      continue;
    value = in.function.get(operand.value);
    if (!value || (!derivesOrLoads(in.info) &&
                   !checkType(in.module, operand.value, value)))
      return false;
  }
  return true;
}

static LLVM::FastmathFlags getFastMath(Instruction &in) {
  using Flags = LLVM::FastmathFlags;
  using Mode = FPFastMathMode;
  static constexpr std::pair<Mode, Flags> kFlags[] = {
      {Mode::NotNaN, Flags::nnan},
      {Mode::NotInf, Flags::ninf},
      {Mode::NSZ, Flags::nsz},
      {Mode::AllowRecip, Flags::arcp},
      {Mode::Fast, Flags::fast},
      {Mode::AllowContract, Flags::contract},
      {Mode::AllowReassoc, Flags::reassoc}};
  Flags flags = Flags::none;
  if (DecorateAttr stated = in.find(Decoration::FPFastMathMode)) {
    for (auto [mode, flag] : kFlags)
      if (stated.getLiteral(0) & llvm::to_underlying(mode))
        flags = flags | flag;
  } else if (in.function.mayContract &&
             llvm::is_contained(
                 {Inst::FAdd, Inst::FSub, Inst::FMul, Inst::VectorTimesScalar},
                 in.inst)) {
    flags = Flags::contract;
  }
  return in.find(Decoration::NoContraction)
             ? bitEnumClear(flags, Flags::contract | Flags::reassoc)
             : flags;
}

/// Puts flags on the op that `in` has just made to give `result`.
static void addFlags(Instruction &in, Value result) {
  Operation *made = result.getDefiningOp();
  if (llvm::is_contained({Inst::IAdd, Inst::ISub, Inst::IMul, Inst::SNegate,
                          Inst::ShiftLeftLogical},
                         in.inst)) {
    using Flags = LLVM::IntegerOverflowFlags;
    Flags flags =
        (in.find(Decoration::NoSignedWrap) ? Flags::nsw : Flags::none) |
        (in.find(Decoration::NoUnsignedWrap) ? Flags::nuw : Flags::none);
    llvm::TypeSwitch<Operation *>(made)
        .Case<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp>(
            [&](auto op) { op.setOverflowFlags(flags); });
  }
  auto relaxed = dyn_cast<LLVM::FastmathFlagsInterface>(made);
  if (relaxed && (isa<LLVM::FCmpOp>(made) ||
                  isa<FloatType>(getScalarType(result.getType()))))
    made->setAttr(
        relaxed.getFastmathAttrName(),
        LLVM::FastmathFlagsAttr::get(made->getContext(), getFastMath(in)));
}

/// Whether `in` computes on a cooperative matrix, which is opaque to LLVM.
static bool needsMatrixCall(Instruction &in) {
  if (in.inst == Inst::CompositeExtract)
    return isCooperativeMatrix(in[0].getType());
  return isCooperativeMatrix(in.type) ||
         (!movesMembers(in.inst) && llvm::any_of(in.values, [](Value value) {
           return value && isCooperativeMatrix(value.getType());
         }));
}

static Value dispatch(Instruction &in) {
  if (Outcome outcome = convertMemory(in))
    return *outcome;
  if (needsMatrixCall(in))
    return callByInstructionName(in);
  if (Outcome outcome = convertArithmetic(in))
    return *outcome;
  if (in.module.form != BuiltinForm::Spirv)
    for (auto *family : {callOpenCLMath, callOpenCLAtomic, callOpenCLGroup,
                         callOpenCLImage, callOpenCLEnqueue})
      if (Outcome outcome = family(in))
        return *outcome;
  return callByInstructionName(in);
}

/// Whether the instruction's bound on its error is no tighter than OpenCL's.
/// The Khronos translator writes one for each `!fpmath`.
static bool allowsUsualError(const Instruction &in) {
  DecorateAttr bound = in.find(Decoration::FPMaxErrorDecorationINTEL);
  float usual = in.inst == Inst::FDiv ? 2.5 : in.inst == Inst::CL_sqrt ? 3 : 16;
  return bound && llvm::bit_cast<float>(uint32_t(bound.getLiteral(0))) >= usual;
}

Value FunctionConverter::convertInstruction(Operation *op, Block *block) {
  Instruction in(*this, op, block);
  if (in.inst == Inst::Load)
    if (Operation *variable = findBuiltIn(op->getOperand(0)))
      return readBuiltIn(*this, in, variable);

  in.isPure = isMemoryEffectFree(op) && !in.info.is(InstInfo::Convergent);
  if (op->getNumResults())
    in.type = module.convertType(op->getResult(0).getType(), op->getLoc());
  if (module.hasFailed() || !convertOperands(in))
    return nullptr;

  SmallVector<Decoration> handled = {Decoration::NoContraction,
                                     Decoration::Volatile};
  if (Conversion::get(in))
    handled.append({Decoration::FPRoundingMode, Decoration::SaturatedConversion,
                    Decoration::SaturatedToLargestFloat8NormalConversionEXT});
  if (allowsUsualError(in))
    handled.push_back(Decoration::FPMaxErrorDecorationINTEL);
  if (failed(
          module.checkDecorations(getAnnotations(op), handled, op->getLoc())))
    return nullptr;

  Operation *before = block->empty() ? nullptr : &block->back();
  Value result = dispatch(in);
  if (!result || module.hasFailed())
    return nullptr;
  if (!block->empty() && &block->back() != before &&
      result.getDefiningOp() == &block->back())
    addFlags(in, result);
  if (!mayCall && isa_and_present<LLVM::CallOp>(result.getDefiningOp()))
    return in.refuse("needs a call, which an initializer cannot make");
  if (in.find(Decoration::Volatile))
    origins[result].isVolatile = true;
  return result;
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

static LLVM::LoopAnnotationAttr getLoopHint(Operation *merge) {
  if (!isInst(merge, Inst::LoopMerge))
    return nullptr;
  SmallVector<Operand> operands;
  (void)getOperands(merge, *getInfo(merge), operands);
  auto control = static_cast<LoopControl>(operands[2].literal);
  Builder builder(merge->getContext());
  BoolAttr disable;
  IntegerAttr count;
  if (bitEnumContainsAny(control, LoopControl::DontUnroll)) {
    disable = builder.getBoolAttr(true);
  } else if (bitEnumContainsAny(control, LoopControl::PartialCount)) {
    // Each of these bits puts one parameter before the count.
    LoopControl earlier =
        control & (LoopControl::DependencyLength | LoopControl::MinIterations |
                   LoopControl::MaxIterations | LoopControl::IterationMultiple |
                   LoopControl::PeelCount);
    count = builder.getI32IntegerAttr(
        operands[3 + llvm::popcount(llvm::to_underlying(earlier))].literal);
  } else if (bitEnumContainsAny(control, LoopControl::Unroll)) {
    disable = builder.getBoolAttr(false);
  } else {
    return nullptr;
  }
  auto unroll = LLVM::LoopUnrollAttr::get(builder.getContext(), disable, count,
                                          {}, {}, {}, {}, {});
  return LLVM::LoopAnnotationAttr::get(builder.getContext(), {}, {}, {}, unroll,
                                       {}, {}, {}, {}, {}, {}, {}, {}, {}, {},
                                       {});
}

void FunctionConverter::convertBranch(Operation *op, Block *block) {
  // A loop's header comes before its back edges, and after its entries.
  if (LLVM::LoopAnnotationAttr hint = getLoopHint(op->getPrevNode()))
    loops[op->getBlock()] = hint;
  LLVM::LoopAnnotationAttr loop;
  SmallVector<Block *> targets;
  SmallVector<SmallVector<Value, 2>> passed;
  auto addEdge = [&](Block *target, ValueRange operands) {
    targets.push_back(blocks.lookup(target));
    loop = loop ? loop : loops.lookup(target);
    return getAll(operands, passed.emplace_back());
  };

  CallEmitter emit(module, op, block);
  if (auto branch = dyn_cast<BranchOp>(op)) {
    if (addEdge(branch.getTarget(), branch.getTargetOperands()))
      emit.create<LLVM::BrOp>(passed[0], loop, targets[0]);
    return;
  }
  Value selector = get(op->getOperand(0));
  if (!selector)
    return;
  if (auto branch = dyn_cast<BranchConditionalOp>(op)) {
    if (addEdge(branch.getTrueTarget(), branch.getTrueOperands()) &&
        addEdge(branch.getFalseTarget(), branch.getFalseOperands()))
      emit.create<LLVM::CondBrOp>(selector, passed[0], passed[1],
                                  branch.getWeightsAttr(), loop, targets[0],
                                  targets[1]);
    return;
  }

  auto choice = cast<SwitchOp>(op);
  if (!addEdge(choice.getDefaultTarget(), choice.getDefaultOperands()))
    return;
  // Indexing the op's own ranges takes time in proportion to the index.
  ValueRange rest =
      op->getOperands().drop_front(1 + choice.getDefaultOperands().size());
  SmallVector<APInt> literals;
  for (auto [literal, target] :
       llvm::zip(choice.getLiterals(), choice.getCaseTargets())) {
    literals.push_back(APInt(64, literal).sextOrTrunc(getWidth(selector)));
    if (!addEdge(target, rest.take_front(target->getNumArguments())))
      return;
    rest = rest.drop_front(target->getNumArguments());
  }
  emit.create<LLVM::SwitchOp>(
      selector, targets[0], passed[0], literals, ArrayRef(targets).drop_front(),
      SmallVector<ValueRange>(llvm::drop_begin(passed)));
}

void FunctionConverter::convert(Operation *op, Block *block) {
  if (getInfo(op) && !isIgnored(op)) {
    Value result = convertInstruction(op, block);
    if (op->getNumResults())
      values[op->getResult(0)] = result;
    return;
  }
  if (failed(module.checkDecorations(getAnnotations(op), {}, op->getLoc())) ||
      isIgnored(op))
    return;

  SmallVector<Value> arguments;
  if (isa<BranchOp, BranchConditionalOp, SwitchOp>(op)) {
    convertBranch(op, block);
  } else if (auto call = dyn_cast<FunctionCallOp>(op)) {
    auto callee = cast<LLVM::LLVMFuncOp>(
        module.getConverted(module.lookup(call.getCalleeAttr())));
    if (!getAll(call.getArguments(), arguments))
      return;
    if (Value result = CallEmitter(module, op, block).call(callee, arguments))
      values[op->getResult(0)] = result;
  } else if (auto unknown = dyn_cast<ExtInstOp>(op)) {
    module.refuse(op->getLoc())
        << "the instruction set '" << unknown.getSet() << "' is unknown";
  } else {
    module.refuse(op->getLoc())
        << "'" << op->getName() << "' is not an instruction of SPIR-V";
  }
}

/// Erases the constants and composites that folding has passed by.
void FunctionConverter::sweep(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block)))
    if (op.use_empty() &&
        (isa<LLVM::ConstantOp, LLVM::PoisonOp, LLVM::UndefOp, LLVM::ZeroOp,
             LLVM::InsertElementOp, LLVM::InsertValueOp,
             LLVM::ExtractElementOp>(op) ||
         reads.erase(&op)))
      op.erase();
}

void FunctionConverter::convertBody(Operation *op, LLVM::LLVMFuncOp target) {
  auto function = cast<FunctionOp>(op);
  const FunctionSummary &summary = module.getSummary(op);
  mayContract = summary.mayContract;
  for (auto [from, to] :
       llvm::zip(function.getArguments(), prologue->getArguments())) {
    values[from] = to;
    bool isVolatile = bool(
        findDecoration(function.getParameterAnnotations(from.getArgNumber()),
                       Decoration::Volatile));
    if (isVolatile || summary.isKernel)
      origins[to].isVolatile = isVolatile;
  }

  // In this order a value comes before its uses. Unreachable blocks are left.
  Block *entry = &function.front();
  llvm::ReversePostOrderTraversal<Block *> order(entry);
  for (Block *block : order)
    blocks[block] = nullptr;
  for (Block &block : function) {
    auto found = blocks.find(&block);
    if (found == blocks.end())
      continue;
    found->second = &target.getBody().emplaceBlock();
    if (&block == entry)
      continue;
    for (BlockArgument phi : block.getArguments())
      if (Type type = module.convertType(phi.getType(), op->getLoc()))
        values[phi] = found->second->addArgument(type, phi.getLoc());
  }

  for (Block *block : order) {
    Block *open = blocks.lookup(block);
    for (Operation &inner : *block) {
      if (module.hasFailed())
        return;
      // An instruction that needs branches adds blocks after its own.
      while (!open->empty() && open->back().hasTrait<OpTrait::IsTerminator>())
        open = open->getNextNode();
      convert(&inner, open);
    }
  }
  for (Block *block : llvm::reverse(order))
    sweep(*blocks.lookup(block));
  sweep(*prologue);
  Block *first = blocks.lookup(entry);
  prologue->getOperations().splice(prologue->end(), first->getOperations());
  first->erase();
}

} // namespace mlir::spv::to_llvm
