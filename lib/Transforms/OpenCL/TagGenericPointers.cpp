//===- TagGenericPointers.cpp - Emulates generic pointers -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A generic pointer becomes a global one whose top two bits name the memory
// that it really points to. It keeps its size, and is offset, compared, stored
// and passed like any other.
//
//   00, 11  global       01  workgroup       10  private
//
// An access uses the original pointer where a chain of GEPs leads to its cast,
// and otherwise branches on the tag.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_TAGGENERICPOINTERSPASS
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

constexpr int64_t kTagShift = 62, kLocalTag = 1, kPrivateTag = 2;

static bool isGeneric(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() == kGenericSpace;
}

static Value toNumber(Emitter &emit, Value pointer) {
  return emit.create<LLVM::PtrToIntOp>(emit.getI64Type(), pointer);
}

/// The variable or other value that `pointer` is an offset from.
static Operation *getBase(Value pointer) {
  // The bound keeps the pass linear.
  constexpr int kMaxSteps = 64;
  for (int step = 0; step < kMaxSteps; ++step)
    if (auto gep = pointer.getDefiningOp<LLVM::GEPOp>())
      pointer = gep.getBase();
  return pointer.getDefiningOp();
}

/// Whether `op` asks where a generic pointer points to.
static bool isQuery(Operation *op) {
  return llvm::is_contained({Inst::GenericCastToPtr,
                             Inst::GenericCastToPtrExplicit,
                             Inst::GenericPtrMemSemantics},
                            getInst(op));
}

/// The operands through which `op` reaches generic memory, or asks about it.
static SmallVector<OpOperand *, 2> getGenericAccesses(Operation *op) {
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  const InstInfo &info = getInfo(getInst(op));
  bool usesEachPointer =
      isa<LLVM::MemcpyOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) ||
      (info.set == InstructionSet::OpenCL && info.inst != Inst::CL_printf) ||
      info.inst == Inst::CopyMemory || info.inst == Inst::CopyMemorySized ||
      isQuery(op);
  if (std::optional<Access> access = getAccess(op))
    operands = operands.slice(access->operand, 1);
  else if (info.inst == Inst::Load || info.inst == Inst::Store)
    operands = operands.take_front();
  else if (!usesEachPointer)
    return {};
  SmallVector<OpOperand *, 2> accesses;
  for (OpOperand &operand : operands)
    if (isGeneric(operand.get().getType()))
      accesses.push_back(&operand);
  return accesses;
}

namespace {
class GenericPointers {
public:
  explicit GenericPointers(ModuleOp module)
      : module(module), hasRoom(LLVMLayout(module).getPointerWidth() == 64) {}

  LogicalResult run();

private:
  Value findOriginal(Value pointer);
  Value emitAccess(Emitter &emit, Operation *op, SmallVector<Value> operands,
                   ArrayRef<OpOperand *> generic);
  Rewrite lowerCast(Emitter &emit, Operation *op);
  void replaceTypes();

  ModuleOp module;
  /// Whether pointers have bits to spare.
  bool hasRoom;
  DenseMap<Value, Value> originals;
};
} // namespace

/// The same address in its named space; null if that is not known.
Value GenericPointers::findOriginal(Value pointer) {
  SmallVector<LLVM::GEPOp> chain;
  while (!originals.contains(pointer) && pointer.getDefiningOp<LLVM::GEPOp>()) {
    chain.push_back(pointer.getDefiningOp<LLVM::GEPOp>());
    pointer = chain.back().getBase();
    // Unreachable code can have a GEP of itself.
    originals[chain.back()] = nullptr;
  }
  Value original = originals.lookup(pointer);
  if (auto cast = pointer.getDefiningOp<LLVM::AddrSpaceCastOp>())
    original = isGeneric(cast.getArg().getType()) ? Value() : cast.getArg();
  if (!original)
    return nullptr;
  for (LLVM::GEPOp gep : llvm::reverse(chain)) {
    Operation *copy = OpBuilder(gep).clone(*gep);
    copy->setOperand(0, original);
    copy->getResult(0).setType(original.getType());
    originals[gep] = original = copy->getResult(0);
  }
  return original;
}

/// Answers an instruction that asks where `pointer` points to.
static Value answerQuery(Emitter &emit, Operation *op, Value pointer) {
  Type type = op->getResult(0).getType();
  // A variable of address space 0 lies in global memory.
  bool isGlobal = getSpace(pointer) == kPrivateSpace
                      ? isa_and_present<LLVM::AddressOfOp>(getBase(pointer))
                      : getSpace(pointer) != kLocalSpace;
  if (!isa<LLVM::LLVMPointerType>(type)) {
    if (getSpace(pointer) == kLocalSpace)
      return emit.constant(type, MemorySemantics::WorkgroupMemory);
    return emit.constant(type, isGlobal ? MemorySemantics::CrossWorkgroupMemory
                                        : MemorySemantics{});
  }
  if (isGlobal != (getSpace(op->getResult(0)) == kGlobalSpace) ||
      (!isGlobal && pointer.getType() != type))
    return emit.zero(type);
  return pointer.getType() == type
             ? pointer
             : emit.create<LLVM::IntToPtrOp>(type, toNumber(emit, pointer));
}

/// Emits `op` on `operands`, of which the `generic` ones are yet to resolve.
Value GenericPointers::emitAccess(Emitter &emit, Operation *op,
                                  SmallVector<Value> operands,
                                  ArrayRef<OpOperand *> generic) {
  if (generic.empty()) {
    if (isQuery(op))
      return answerQuery(emit, op, operands[0]);
    Operation *copy = emit.clone(*op);
    copy->setOperands(operands);
    return copy->getNumResults() != 0 ? copy->getResult(0) : Value();
  }

  Value pointer = generic[0]->get();
  auto accessThrough = [&](Value named) {
    operands[generic[0]->getOperandNumber()] = named;
    return emitAccess(emit, op, operands, generic.drop_front());
  };
  if (Value original = findOriginal(pointer))
    return accessThrough(original);
  if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op))
    return nullptr;

  auto accessIn = [&](unsigned space) {
    return accessThrough(castTo(
        emit, pointer, LLVM::LLVMPointerType::get(op->getContext(), space)));
  };
  if (!hasRoom)
    return accessIn(kGlobalSpace);
  Value tag = emit.lshr(toNumber(emit, pointer), kTagShift);
  Value isLocal = emit.eq(tag, kLocalTag),
        isPrivate = emit.eq(tag, kPrivateTag);
  SmallVector<Value> results;
  for (Type type : op->getResultTypes())
    results.push_back(emit.poison(type));
  for (std::pair<Value, unsigned> choice :
       {std::pair<Value, unsigned>(isLocal, kLocalSpace),
        {isPrivate, kPrivateSpace},
        {emit.bitNot(emit.bitOr(isLocal, isPrivate)), kGlobalSpace}})
    results = emit.ifThen(choice.first, results, [&] {
      return SmallVector<Value>(results.size(), accessIn(choice.second));
    });
  return results.empty() ? Value() : results[0];
}

Rewrite GenericPointers::lowerCast(Emitter &emit, Operation *op) {
  Value source = op->getOperand(0);
  Type type = op->getResult(0).getType();
  unsigned space = getSpace(isGeneric(type) ? source : op->getResult(0));
  if (op->use_empty())
    return Rewrite::erase();
  if (!isGeneric(type))
    if (Value original = findOriginal(source);
        original && original.getType() == type)
      return original;
  Operation *base = getBase(source);
  if (isa_and_present<LLVM::ZeroOp>(source.getDefiningOp()))
    return emit.zero(type);
  if ((space != kLocalSpace && space != kPrivateSpace) ||
      (isGeneric(type) && space == kPrivateSpace &&
       isa_and_present<LLVM::AddressOfOp>(base)))
    return castTo(emit, source, type);
  if (!hasRoom)
    return emitError(op->getLoc(),
                     "a 32-bit generic pointer to memory that is not global "
                     "needs the capability GenericPointer, which the target "
                     "lacks; add +GenericPointer to it");

  Value address = toNumber(emit, source);
  Value raised = emit.shl(address, 64 - kTagShift);
  if (!isGeneric(type))
    return emit.createNamed("inttoptr", type,
                            emit.ashr(raised, 64 - kTagShift));
  APInt tag = APInt(64, space == kLocalSpace ? kLocalTag : kPrivateTag);
  Value tagged =
      emit.bitOr(emit.lshr(raised, 64 - kTagShift), tag.shl(kTagShift));
  // Null stays null, but a variable may well lie at address 0.
  if (!isa_and_present<LLVM::AddressOfOp, LLVM::AllocaOp>(base))
    tagged = emit.select(emit.eq(address, 0), 0, tagged);
  return emit.createNamed("inttoptr", type, tagged);
}

void GenericPointers::replaceTypes() {
  MLIRContext *context = module.getContext();
  TypeFinder generic(isGeneric);
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](Type type) -> std::optional<std::pair<Type, WalkResult>> {
        if (!generic.findIn(type))
          return {{type, WalkResult::skip()}};
        if (isGeneric(type))
          return {{LLVM::LLVMPointerType::get(context, kGlobalSpace),
                   WalkResult::skip()}};
        // A named struct cannot change its members.
        if (auto named = dyn_cast<LLVM::LLVMStructType>(type))
          type = LLVM::LLVMStructType::getLiteral(context, named.getBody(),
                                                  named.isPacked());
        return {{type, WalkResult::advance()}};
      });
  // A tagged address is within no object of global memory.
  module->walk([](LLVM::GEPOp gep) {
    if (isGeneric(gep.getType()))
      gep.setNoWrapFlags(LLVM::GEPNoWrapFlags::none);
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  eraseIdleCasts(module);
}

LogicalResult GenericPointers::run() {
  auto lowerAccess = [&](Emitter &emit, Operation *op) {
    return Rewrite(
        emitAccess(emit, op, op->getOperands(), getGenericAccesses(op)));
  };
  if (expandOps(
          module, [](Operation *op) { return !getGenericAccesses(op).empty(); },
          lowerAccess) == Outcome::Failed)
    return failure();

  // Casts back go first, so that they find the casts that they undo.
  for (bool toGeneric : {false, true}) {
    auto isCast = [&](Operation *op) {
      bool casts = isa<LLVM::AddrSpaceCastOp>(op) ||
                   getInst(op) == Inst::PtrCastToGeneric;
      return casts && op->getNumOperands() == 1 &&
             isa<LLVM::LLVMPointerType>(op->getOperand(0).getType()) &&
             isGeneric(toGeneric ? op->getResult(0).getType()
                                 : op->getOperand(0).getType());
    };
    originals.clear();
    if (expandOps(module, isCast, [&](Emitter &emit, Operation *op) {
          return lowerCast(emit, op);
        }) == Outcome::Failed)
      return failure();
  }
  replaceTypes();
  return success();
}

namespace {
struct TagGenericPointers
    : RewritingPass<impl::TagGenericPointersPassBase<TagGenericPointers>> {
  Outcome rewrite(ModuleOp module) override {
    TypeFinder generic(isGeneric);
    WalkResult search = module->walk([&](Operation *op) {
      return generic.findInValues(op) || generic.findInMemory(op)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      return Outcome::Unchanged;
    return failed(GenericPointers(module).run()) ? Outcome::Failed
                                                 : Outcome::Changed;
  }
};
} // namespace

} // namespace mlir::spv::legalize
