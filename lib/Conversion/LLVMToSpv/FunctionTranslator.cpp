//===- FunctionTranslator.cpp - Translates the body of a function ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionTranslator.h"

#include "DebugInfo.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Kernel/Analysis/FlowGraph.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

FunctionTranslator::FunctionTranslator(ModuleTranslator &module,
                                       LLVM::LLVMFuncOp source)
    : module(module), types(module.types), source(source),
      result(module.getFunction(source.getSymNameAttr())),
      builder(source.getLoc(), module.builder) {}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

InFlightDiagnostic FunctionTranslator::refuse() {
  InFlightDiagnostic diagnostic = builder.emitError();
  if (std::exchange(hasFailed, true))
    diagnostic.abandon();
  return diagnostic;
}

Value FunctionTranslator::emit(Inst inst, Type type,
                               ArrayRef<Operand> operands) {
  SmallVector<Operand> adapted;
  if (module.shader && !hasFailed) {
    adapted.assign(operands);
    if (!module.shader->adapt(inst, adapted))
      return nullptr;
    operands = adapted;
  } else if (!hasFailed && isSynchronization(inst)) {
    return emitSynchronization(inst, type, operands);
  }
  return create(inst, type, operands);
}

Value FunctionTranslator::create(Inst inst, Type type,
                                 ArrayRef<Operand> operands) {
  Operation *op = hasFailed ? nullptr : builder.create(inst, type, operands);
  hasFailed |= !op;
  if (!type)
    return nullptr;
  return op && op->getNumResults() ? op->getResult(0)
                                   : getConstant(UndefAttr::get(type));
}

Value FunctionTranslator::getConstant(Attribute constant) {
  Value &value = constants[constant];
  if (!value) {
    OpBuilder entry = OpBuilder::atBlockBegin(&result.front());
    value =
        ConstantOp::create(entry, result.getLoc(), cast<TypedAttr>(constant));
  }
  return value;
}

Value FunctionTranslator::getReference(FlatSymbolRefAttr symbol, Type type) {
  Value &value = constants[symbol];
  if (!value) {
    OpBuilder entry = OpBuilder::atBlockBegin(&result.front());
    value = RefOp::create(entry, result.getLoc(), type, symbol);
  }
  return value;
}

static Attribute getSplat(Type type, Attribute scalar) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? DenseElementsAttr::get(vector, scalar) : scalar;
}

Value FunctionTranslator::getInt(Type type, int64_t value) {
  Type element = getLaneType(type);
  APInt bits = APInt(64, value).trunc(element.getIntOrFloatBitWidth());
  return getConstant(getSplat(type, IntegerAttr::get(element, bits)));
}

Value FunctionTranslator::getFloat(Type type, double value) {
  return getConstant(
      getSplat(type, FloatAttr::get(getElementTypeOrSelf(type), value)));
}

/// Constants are translated at their uses, since many only give a literal, and
/// a null pointer can have any type.
static bool isLazy(Operation *op) {
  return isa_and_present<LLVM::ConstantOp, LLVM::ZeroOp, LLVM::UndefOp,
                         LLVM::PoisonOp, LLVM::AddressOfOp>(op);
}

/// Drivers take an undefined float for a NaN, which then spreads even from a
/// lane that is multiplied by zero. A shader may keep its floats in integers.
bool FunctionTranslator::needsZeroForUndefined(Type type) {
  bool mayHoldFloats = module.shader.has_value();
  WalkResult onlyNumbers = type.walk([&](Type part) {
    mayHoldFloats |= isa<FloatType>(part);
    return WalkResult(success(
        isa<IntegerType, FloatType, VectorType, ArrayType, StructType>(part)));
  });
  return mayHoldFloats && !onlyNumbers.wasInterrupted();
}

Value FunctionTranslator::materialize(Operation *constant, Type type) {
  if (isa<LLVM::ZeroOp>(constant))
    return isa<IntegerType>(type) ? getInt(type, 0)
                                  : getConstant(getNull(type));

  if (auto address = dyn_cast<LLVM::AddressOfOp>(constant)) {
    FlatSymbolRefAttr name = address.getGlobalNameAttr();
    if (GlobalVariableOp variable = module.getVariable(name.getAttr()))
      return getReference(name, variable.getType());
    refuse() << "SPIR-V has no address for the function '" << name.getValue()
             << "'";
  } else if (isa<LLVM::ConstantOp>(constant) && module.isReadOnly &&
             type != constant->getResult(0).getType()) {
    // An aggregate may need a variable, and counts against the module's budget.
    hasFailed = true;
  } else if (auto literal = dyn_cast<LLVM::ConstantOp>(constant)) {
    auto value = cast_or_null<TypedAttr>(
        module.translateLiteral(builder.getLoc(), literal.getValue(),
                                literal.getType(), module.initializerTypes));
    if (value && value.getType() == type)
      return getConstant(value);
    hasFailed |= !value;
    if (value) {
      // The literal was split to fit SPIR-V's limits, so only a load from
      // memory can give it the type that its uses expect.
      assert(!module.isReadOnly && "only an aggregate is split");
      OpBuilder::InsertionGuard guard(builder);
      uint64_t alignment = module.layout.getAlignment(literal.getType());
      GlobalVariableOp variable = module.addConstantVariable(value, alignment);
      Value pointer = castPointer(
          getReference(FlatSymbolRefAttr::get(variable), variable.getType()),
          getPointerType(type, StorageClass::UniformConstant));
      builder.setInsertionPointAfterValue(pointer);
      return emit(
          Inst::Load, type,
          {pointer, MemoryAccess::Aligned, getAlignmentLiteral(alignment)});
    }
  }
  return getConstant(needsZeroForUndefined(type) ? getNull(type)
                                                 : UndefAttr::get(type));
}

Value FunctionTranslator::get(Value value) {
  if (Value known = values.lookup(value))
    return known;
  Type type = module.getType(builder.getLoc(), value.getType(), value);
  if (!type) {
    hasFailed = true;
    return getConstant(UndefAttr::get(
        getPointerType(builder.getI8Type(), StorageClass::Function)));
  }
  Value made = materialize(value.getDefiningOp(), type);
  return values[value] = made;
}

Value FunctionTranslator::get(Value value, Type type) {
  if (!isa<PointerType>(type))
    return get(value);
  if (isBlank(value))
    return materialize(value.getDefiningOp(), type);
  return castPointer(get(value), type);
}

Value FunctionTranslator::getPointerTo(Value pointer, Type pointee) {
  return get(pointer,
             getPointerType(pointee, *getStorageClass(get(pointer).getType())));
}

Value FunctionTranslator::castPointer(Value pointer, Type type) {
  // A cast of a cast is a cast of the original.
  if (Operation *definition = pointer.getDefiningOp();
      pointer.getType() != type && isInst(definition, Inst::Bitcast))
    pointer = definition->getOperand(0);
  if (pointer.getType() == type)
    return pointer;
  if (getStorageClass(pointer.getType()) != getStorageClass(type)) {
    refuse()
        << "the address of a global variable in address space 0 is used "
           "as a private pointer; put the variable in address space 1 or 2";
    return getConstant(UndefAttr::get(type));
  }

  // Next to the definition, one cast serves every use.
  if (Value known = casts.lookup({pointer, type}))
    return known;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfterValue(pointer);
  Value made = emit(Inst::Bitcast, type, {pointer});
  return casts[{pointer, type}] = made;
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

Value FunctionTranslator::dispatch(Operation *op, Type type) {
  // Gives the value of an operation that has none.
  auto then = [](auto step) {
    return [step](auto typed) {
      step(typed);
      return Value();
    };
  };
  using namespace LLVM;
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case([&](LoadOp op) { return translateLoad(op); })
      .Case([&](GEPOp op) { return translateOffset(op); })
      .Case<StoreOp>(then([&](auto op) { translateStore(op); }))
      .Case([&](spvk::InstOp op) { return translateInstruction(op, type); })
      .Case([&](spvk::BuiltInOp op) { return translateBuiltIn(op, type); })
      .Case([&](spvk::SpecConstantOp op) {
        return translateSpecConstant(op, type);
      })
      .Case([&](spvk::PickBufferOp op) { return translatePick(op); })
      .Case([&](spvk::DefineTokenOp op) {
        return translateToken(op, ConvergenceMarker::Define, type);
      })
      .Case([&](spvk::UseTokenOp op) {
        return translateToken(op, ConvergenceMarker::Use, type);
      })
      .Case<CallIntrinsicOp, spvk::LibraryCallOp>(then([&](Operation *op) {
        refuse() << "the intrinsic '" << getDisplayName(op)
                 << "' has no SPIR-V form";
      }))
      .Case([&](CallOp op) { return translateCall(op); })
      .Case<ICmpOp, FCmpOp>(
          [&](auto op) { return translateComparison(op, type); })
      .Case([&](SelectOp op) { return translateSelect(op, type); })
      .Case<ExtractElementOp, InsertElementOp>(
          [&](auto) { return translateLaneAccess(op, type); })
      .Case([&](ShuffleVectorOp op) { return translateShuffle(op, type); })
      .Case([&](ExtractValueOp op) { return translateExtraction(op); })
      .Case([&](InsertValueOp op) { return translateInsertion(op, type); })
      .Case([&](PowIOp) { return translatePower(op, Inst::CL_pown, type); })
      .Case([&](LoadExpOp) { return translatePower(op, Inst::CL_ldexp, type); })
      .Case([&](AllocaOp op) { return translateAlloca(op); })
      .Case([&](AddrSpaceCastOp op) { return translateSpaceCast(op, type); })
      .Case([&](AtomicRMWOp op) { return translateUpdate(op, type); })
      .Case([&](AtomicCmpXchgOp op) { return translateExchange(op, type); })
      .Case<FenceOp>(then([&](auto op) { translateFence(op); }))
      .Case<MemcpyOp>(then([&](auto op) { translateCopy(op); }))
      .Case<LifetimeStartOp>(
          then([&](auto) { translateLifetime(op, Inst::LifetimeStart); }))
      .Case<LifetimeEndOp>(
          then([&](auto) { translateLifetime(op, Inst::LifetimeStop); }))
      .Case<BrOp>(then([&](BrOp op) {
        Block *target = firstBlocks[op.getDest()];
        BranchOp::create(builder, getBranchOperands(target, op.getOperands()),
                         target);
      }))
      .Case<CondBrOp>(then([&](auto op) { translateBranch(op); }))
      .Case<LLVM::SwitchOp>(then([&](auto op) { translateSwitch(op); }))
      .Case<LLVM::ReturnOp>(then([&](auto op) { translateReturn(op); }))
      .Case([&](LLVM::UnreachableOp) {
        return emit(Inst::Unreachable, nullptr, {});
      })
      .Case<DbgDeclareOp, DbgValueOp>(then([&](auto op) {
        // Describing a value must not be what keeps it.
        Value value = op->getOperand(0);
        if (module.debugInfo &&
            (values.contains(value) ||
             isa_and_present<LLVM::ConstantOp>(value.getDefiningOp())) &&
            types.getValueType(value.getType()))
          module.debugInfo->describe(builder, op, get(value));
      }))
      .Case([&](DbgLabelOp) { return Value(); })
      .Default([&](auto) { return translatePlain(op, type); });
}

static FPFastMathMode getFastMathMode(LLVM::FastmathFlags flags) {
  using LLVM::FastmathFlags;
  static constexpr std::pair<FastmathFlags, FPFastMathMode> kModes[] = {
      {FastmathFlags::nnan, FPFastMathMode::NotNaN},
      {FastmathFlags::ninf, FPFastMathMode::NotInf},
      {FastmathFlags::nsz, FPFastMathMode::NSZ},
      {FastmathFlags::arcp, FPFastMathMode::AllowRecip},
      {FastmathFlags::fast, FPFastMathMode::Fast}};
  FPFastMathMode mode = FPFastMathMode::None;
  for (auto [flag, bit] : kModes)
    if (bitEnumContainsAll(flags, flag))
      mode = mode | bit;
  return mode;
}

/// Carries flags and metadata over to the instruction that gives `value`.
LogicalResult FunctionTranslator::annotate(Operation *op, Value value) {
  if (std::exchange(annotated, op) == op)
    return success();
  Operation *made = value.getDefiningOp();
  if (!made || made != &builder.getInsertionBlock()->back() ||
      (made->getNumOperands() == 0 && made->hasTrait<OpTrait::ConstantLike>()))
    return success();
  Version version = module.options.version;

  // Before SPIR-V 1.6 only the basic operations take fast-math flags.
  bool isFusible = isa<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp>(op);
  bool isBasic = isFusible || isa<LLVM::FDivOp>(op);
  if (module.shader) {
    // Without the decoration a driver may also reassociate, which `contract`
    // does not allow. --spv-fuse-products has already used that flag.
    static constexpr Inst kArithmetic[] = {
        Inst::FAdd, Inst::FSub,   Inst::FMul,
        Inst::FDiv, Inst::GL_Fma, Inst::MatrixTimesScalar};
    const InstInfo *info = getInfo(made);
    auto flags = info && llvm::is_contained(kArithmetic, info->inst)
                     ? dyn_cast<LLVM::FastmathFlagsInterface>(op)
                     : nullptr;
    if (flags && !bitEnumContainsAll(flags.getFastmathAttr().getValue(),
                                     LLVM::FastmathFlags::reassoc))
      addDecoration(made, Decoration::NoContraction);
  } else if (isBasic ||
             (version >= Version::V1_6 &&
              isa<LLVM::FastmathFlagsInterface>(op) && getInfo(made) &&
              getInfo(made)->set == InstructionSet::OpenCL)) {
    LLVM::FastmathFlags flags =
        cast<LLVM::FastmathFlagsInterface>(op).getFastmathAttr().getValue();
    if (FPFastMathMode mode = getFastMathMode(flags);
        mode != FPFastMathMode::None)
      addDecoration(made, Decoration::FPFastMathMode, {mode});
    module.forbidsContraction |=
        isFusible && !bitEnumContainsAll(flags, LLVM::FastmathFlags::contract);
  }
  if (version >= Version::V1_4 &&
      isa<LLVM::AddOp, LLVM::SubOp, LLVM::MulOp, LLVM::ShlOp>(op)) {
    auto overflow = cast<LLVM::IntegerOverflowFlagsInterface>(op);
    if (overflow.hasNoSignedWrap())
      addDecoration(made, Decoration::NoSignedWrap);
    if (overflow.hasNoUnsignedWrap())
      addDecoration(made, Decoration::NoUnsignedWrap);
  }

  ArrayAttr stated = op->getRawDictionaryAttrs().empty()
                         ? nullptr
                         : getMetadata(op, kDecorationsMetadata);
  if (!stated)
    return success();
  AnnotationList annotations(op->getContext(), getAnnotations(made));
  if (failed(annotations.addMetadata(op->getLoc(), stated,
                                     AnnotationList::classify(made))))
    return failure();
  setAnnotations(made, annotations.get());
  return success();
}

LogicalResult FunctionTranslator::translate(Operation *op) {
  builder.setLoc(op->getLoc());
  Type type;
  if (op->getNumResults() == 1) {
    Value value = op->getResult(0);
    type = module.getType(op->getLoc(), value.getType(), value);
    if (!type)
      return failure();
  }

  if (module.debugInfo)
    module.debugInfo->enterScope(builder, op);
  Block *block = builder.getInsertionBlock();
  Operation *previous = block->empty() ? nullptr : &block->back();
  Value value = dispatch(op, type);
  if (hasFailed || failed(module.checkLimits(op->getLoc())))
    return failure();
  if (module.debugInfo)
    module.debugInfo->setLines(
        op, previous ? std::next(previous->getIterator()) : block->begin(),
        block->end());
  if (!type)
    return success();
  values[op->getResult(0)] = value ? value : getConstant(UndefAttr::get(type));
  return value ? annotate(op, value) : success();
}

LogicalResult FunctionTranslator::createBlocks(ArrayRef<Block *> order) {
  firstBlocks.reserve(order.size());
  values.reserve(2 * order.size());
  for (Block *block : order) {
    Block *made = firstBlocks[block] = &result.getBody().emplaceBlock();
    for (BlockArgument argument : block->getArguments()) {
      Type type = block->isEntryBlock()
                      ? result.getArgumentTypes()[argument.getArgNumber()]
                      : module.getType(block->front().getLoc(),
                                       argument.getType(), Value(argument));
      if (!type)
        return failure();
      if (module.shader && !block->isEntryBlock() &&
          getDescriptorKind(argument.getType()))
        return emitError(block->front().getLoc(), kChoiceOfHandles);
      values[argument] = made->addArgument(type, source.getLoc());
    }
  }
  return success();
}

static void eraseDeadOperations(ArrayRef<Block *> order) {
  auto backwards = llvm::to_vector(llvm::reverse(order));
  for (Block *block : prefetchedBlocks(backwards))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (op.getNumResults() && op.use_empty() && isOpTriviallyDead(&op))
        op.erase();
}

LogicalResult FunctionTranslator::translate() {
  SmallVector<Block *> order = getReversePostOrder(source.getBody());
  eraseDeadOperations(order);
  if (failed(createBlocks(order)))
    return failure();

  for (Block *block : prefetchedBlocks(order)) {
    builder.setInsertionPointToEnd(firstBlocks[block]);
    if (module.debugInfo && block->isEntryBlock())
      module.debugInfo->enterFunction(builder, source);
    for (Operation &op : *block)
      if (!isLazy(&op) && failed(translate(&op)))
        return failure();
    if (getUnrollHint(&block->back()))
      latches[block] = builder.getInsertionBlock();
  }
  addLoopHints(order);

  for (Operation *op : llvm::reverse(speculative))
    if (op->use_empty())
      op->erase();
  for (Value constant : llvm::make_second_range(constants))
    if (constant.use_empty())
      constant.getDefiningOp()->erase();
  return success();
}
