//===- LowerResources.cpp - The spv-lower-hlsl-resources pass -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "References.h"
#include "SpvDialect/Conversion/HLSL/Passes.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERHLSLRESOURCESPASS
#include "SpvDialect/Conversion/HLSL/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

namespace {
class Lowering {
public:
  explicit Lowering(mlir::ModuleOp module)
      : module(module), layout(module), resources(module),
        references(module, resources, layout) {}

  LogicalResult run();

private:
  /// Each gives the op's result, if it has one, for a single resource.
  FailureOr<Value> lowerOnBuffer(Emitter &emit, OpOperand &use,
                                 Resource &buffer);
  FailureOr<Value> lowerOnImage(Emitter &emit, OpOperand &use, Resource &image);
  Value getAddress(Emitter &emit, Resource &buffer, const Reference &reference);
  bool replaceByPointer(OpOperand &use);
  LogicalResult splitCopy(Operation *copy);
  LogicalResult lowerUser(Operation *op);
  void retypeHandleMemory(LLVM::LLVMFuncOp function);

  mlir::ModuleOp module;
  LLVMLayout layout;
  Resources resources;
  References references;
};
} // namespace

/// HLSL's address space 0 may point anywhere, as OpenCL's generic one does.
static void makePointersGeneric(LLVM::LLVMFuncOp function) {
  Type plain = LLVM::LLVMPointerType::get(function.getContext());
  Type generic =
      LLVM::LLVMPointerType::get(function.getContext(), kGenericSpace);
  if (llvm::none_of(function.getOps<LLVM::AddrSpaceCastOp>(),
                    [&](auto cast) { return cast.getType() == plain; }))
    return;
  for (Block &block : llvm::drop_begin(function.getBody()))
    for (BlockArgument phi : block.getArguments())
      if (phi.getType() == plain)
        phi.setType(generic);
  for (Operation &op : function.getOps()) {
    if (op.getNumResults() != 1 || op.getResult(0).getType() != plain)
      continue;
    Value pointer = op.getResult(0);
    if (!isa<LLVM::AllocaOp, LLVM::AddressOfOp>(op)) {
      pointer.setType(generic);
      continue;
    }
    OpBuilder builder(op.getNextNode());
    auto cast =
        LLVM::AddrSpaceCastOp::create(builder, op.getLoc(), generic, pointer);
    pointer.replaceUsesWithIf(cast, [&](OpOperand &use) {
      // An intrinsic that makes a handle must still see the global with its
      // name.
      return use.getOwner() != cast &&
             getResourceCall(use.getOwner()) == ResourceCall::None;
    });
  }
}

Value Lowering::getAddress(Emitter &emit, Resource &buffer,
                           const Reference &reference) {
  Value base = emit.addressOf(resources.getGlobal(buffer));
  if (buffer.count != 1)
    base =
        emit.create<spvk::PickBufferOp>(base.getType(), base, reference.slot);
  if (!reference.element)
    return base;
  auto stride = static_cast<int64_t>(layout.getSize(buffer.getElementType()));
  GEPOffset offset = {0, {{reference.element, stride}}};
  append(offset, reference.offset);
  return emitAddress(emit, base, offset);
}

FailureOr<Value> Lowering::lowerOnBuffer(Emitter &emit, OpOperand &use,
                                         Resource &buffer) {
  Operation *op = use.getOwner();
  const Reference &reference = *references.find(use.get());

  Value address = getAddress(emit, buffer, reference);

  ResourceCall intrinsic = getResourceCall(op);
  Type word = emit.getI32Type();
  if (intrinsic == ResourceCall::GetSize) {
    Value words =
        emit.instruction(Inst::ArrayLength, word, {address, emit.zero(word)});
    auto stride = static_cast<int64_t>(layout.getSize(buffer.getElementType()));
    return Value(emit.create<LLVM::UDivOp>(
        emit.shl(words, 2), emit.constant(word, std::max<int64_t>(stride, 1))));
  }
  if (intrinsic == ResourceCall::UpdateCounter) {
    // Both directions give the index of the element that comes or goes.
    Value step = emit.resize(op->getOperand(1), 32, /*isSigned=*/true);
    Value old = emit.create<LLVM::AtomicRMWOp>(
        LLVM::AtomicBinOp::add, address, step, LLVM::AtomicOrdering::monotonic,
        "device", /*alignment=*/4);
    return emit.add(old, emit.pick(Predicate::slt, step, 0));
  }
  if (!isa<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp,
           LLVM::AtomicCmpXchgOp, LLVM::MemcpyOp, LLVM::MemmoveOp,
           LLVM::MemsetOp>(op))
    return emitError(op->getLoc(), "an element of '")
           << buffer.name << "' can only be read or written here";
  Operation *copy = emit.clone(*op);
  copy->setOperand(use.getOperandNumber(), address);
  return copy->getNumResults() ? copy->getResult(0) : Value();
}

/// Converts between the scalars that HLSL declares and those of the image.
static Value convertComponent(Emitter &emit, Value value, Type type,
                              bool isSigned) {
  if (value.getType() == type)
    return value;
  if (isa<IntegerType>(type))
    return emit.resize(value, getWidth(type), isSigned);
  if (getWidth(type) > getWidth(value))
    return emit.create<LLVM::FPExtOp>(type, value);
  return emit.create<LLVM::FPTruncOp>(type, value);
}

static bool hasOneComponent(LLVM::LLVMTargetExtType image) {
  using F = ImageFormat;
  return llvm::is_contained({F::R32f, F::R16f, F::R32i, F::R16i, F::R32ui,
                             F::R16ui, F::R64ui, F::R64i},
                            F(image.getIntParams()[kImageFormat]));
}

FailureOr<Value> Lowering::lowerOnImage(Emitter &emit, OpOperand &use,
                                        Resource &image) {
  Operation *op = use.getOwner();
  const Reference &reference = *references.find(use.get());
  Type scalar = image.getElementType();
  if (!scalar.isIntOrFloat() || scalar.isF64() ||
      image.handleType.getIntParams().size() <= kImageFormat)
    return emitError(op->getLoc(), "Vulkan has no typed buffers of ")
           << scalar << "; make '" << image.name << "' a structured buffer";

  LLVM::GlobalOp global = resources.getGlobal(image);
  Value address = emit.addressOf(global);
  Type type = global.getType();
  if (image.count != 1) {
    address =
        emit.create<LLVM::GEPOp>(address.getType(), type, address,
                                 ArrayRef<LLVM::GEPArg>{0, reference.slot});
    type = getMemberType(type, 0);
  }
  Value handle = emit.create<LLVM::LoadOp>(type, address);
  ResourceCall intrinsic = getResourceCall(op);
  if (intrinsic == ResourceCall::GetSize)
    return emit.instruction(Inst::ImageQuerySize, emit.getI32Type(), handle);

  bool reads = isa<LLVM::LoadOp>(op) || intrinsic == ResourceCall::LoadTexel;
  Value stored = intrinsic == ResourceCall::StoreTexel ? op->getOperand(2)
                 : isa<LLVM::StoreOp>(op)              ? op->getOperand(0)
                                                       : Value();
  Type moved = reads    ? op->getResult(0).getType()
               : stored ? stored.getType()
                        : Type();
  int64_t count =
      moved && getElementTypeOrSelf(moved).isIntOrFloat()
          ? static_cast<int64_t>(getWidth(moved) * getLaneCount(moved) /
                                 getWidth(scalar))
          : 0;
  if (count < 1 || count > 4 || getWidth(moved) < getWidth(scalar))
    return emitError(op->getLoc(), "the typed buffer '")
           << image.name << "' can only be read or written by components";
  Type components = getVectorOrScalar(scalar, count);

  Type native = cast<LLVM::LLVMTargetExtType>(type).getTypeParams().front();
  Type texelType = VectorType::get(4, native);
  bool isSigned = isHandle(image.handleType, "SignedImage");
  Value element =
      intrinsic == ResourceCall::None ? reference.element : op->getOperand(1);
  Value first = emit.lshr(emitOffset(emit, reference.offset),
                          llvm::Log2_32(getWidth(scalar) / 8));
  // A store of one component must keep the others.
  Value texel =
      reads || (count == 1 && !hasOneComponent(image.handleType))
          ? emit.instruction(image.handleType.getIntParams()[kImageSampled] ==
                                     kSampledImage
                                 ? Inst::ImageFetch
                                 : Inst::ImageRead,
                             texelType, {handle, element})
          : emit.zero(texelType);
  if (reads) {
    SmallVector<Value> lanes;
    for (int64_t lane : llvm::seq(count))
      lanes.push_back(convertComponent(
          emit,
          emit.create<LLVM::ExtractElementOp>(texel, emit.add(first, lane)),
          scalar, isSigned));
    return emit.bitcast(emit.joinLanes(components, lanes), moved);
  }
  stored = emit.bitcast(stored, components);
  for (int64_t lane : llvm::seq(count)) {
    Value component =
        convertComponent(emit, count == 1 ? stored : emit.member(stored, lane),
                         native, isSigned);
    texel = emit.create<LLVM::InsertElementOp>(texel, component,
                                               emit.add(first, lane));
  }
  return emit.instruction(Inst::ImageWrite, nullptr, {handle, element, texel});
}

bool Lowering::replaceByPointer(OpOperand &use) {
  const Reference &reference = *references.find(use.get());
  SmallVector<Resource *, 1> candidates = references.getCandidates(reference);
  if (!reference.element || candidates.empty() ||
      !llvm::all_of(candidates, std::mem_fn(&Resource::isPlainBuffer)))
    return false;
  Emitter emit(use.getOwner());
  Value pointer;
  for (Resource *buffer : candidates) {
    Value address = getAddress(emit, *buffer, reference);
    pointer = pointer ? emit.create<LLVM::SelectOp>(
                            emit.eq(reference.id, int64_t(buffer->id)), address,
                            pointer)
                      : address;
  }
  use.set(castTo(emit, pointer, references.getOldType(use.get())));
  return true;
}

/// Copies through a variable, so that each half picks one buffer.
LogicalResult Lowering::splitCopy(Operation *copy) {
  std::optional<APInt> size = isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(copy)
                                  ? getConstant(copy->getOperand(2))
                                  : std::nullopt;
  if (!size)
    return emitError(copy->getLoc(),
                     "cannot choose two resources for one operation");
  Emitter emit(&copy->getParentRegion()->front().front());
  Type word = emit.getI32Type();
  Value slot = emit.create<LLVM::AllocaOp>(
      LLVM::LLVMPointerType::get(module.getContext()),
      LLVM::LLVMArrayType::get(word, llvm::divideCeil(size->getZExtValue(), 4)),
      emit.constant(word, 1), /*alignment=*/16);
  Operation *read = OpBuilder(copy).clone(*copy);
  read->setOperand(0, slot);
  copy->setOperand(1, slot);
  return success(succeeded(lowerUser(copy)) && succeeded(lowerUser(read)));
}

LogicalResult Lowering::lowerUser(Operation *op) {
  SmallVector<OpOperand *, 2> uses;
  for (OpOperand &use : op->getOpOperands())
    if (references.isFinalUse(use) && !replaceByPointer(use))
      uses.push_back(&use);
  if (uses.empty() && getResourceCall(op) != ResourceCall::None)
    return emitError(op->getLoc(), "cannot tell which resource this uses");
  if (uses.size() != 1)
    return uses.empty() ? success() : splitCopy(op);
  OpOperand &use = *uses.front();
  if (isa<LLVM::StoreOp>(op) && use.getOperandNumber() == 0)
    return emitError(op->getLoc(), "cannot store this pointer into a resource");

  const Reference &reference = *references.find(use.get());
  SmallVector<Resource *, 1> candidates = references.getCandidates(reference);
  if (candidates.empty())
    return emitError(op->getLoc(), "this resource is never assigned");
  Emitter emit(op);
  SmallVector<Value> results;
  if (op->getNumResults())
    results.push_back(emit.poison(op->getResult(0).getType()));
  for (Resource *resource : candidates) {
    FailureOr<Value> result = Value();
    auto lower = [&] {
      result = resource->isTyped() ? lowerOnImage(emit, use, *resource)
                                   : lowerOnBuffer(emit, use, *resource);
      return failed(result) || !*result ? results : SmallVector<Value>{*result};
    };
    results = candidates.size() == 1
                  ? lower()
                  : emit.ifThen(emit.eq(reference.id, int64_t(resource->id)),
                                results, lower);
    if (failed(result))
      return failure();
  }
  op->replaceAllUsesWith(results);
  op->erase();
  return success();
}

/// Arrays of resources that are indexed at run time are still in memory.
void Lowering::retypeHandleMemory(LLVM::LLVMFuncOp function) {
  TypeFinder handles(isResourceHandle);
  for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
    Emitter emit(&op);
    if (auto slot = dyn_cast<LLVM::AllocaOp>(op);
        slot && handles.findIn(slot.getElemType())) {
      slot.setElemType(LLVM::LLVMArrayType::get(
          emit.getI8Type(), layout.getSize(slot.getElemType())));
    } else if (auto gep = dyn_cast<LLVM::GEPOp>(op);
               gep && handles.findIn(gep.getElemType())) {
      gep.replaceAllUsesWith(
          emitAddress(emit, gep.getBase(), layout.getOffset(gep)));
      gep.erase();
    }
  }
}

LogicalResult Lowering::run() {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    if (llvm::any_of(function.getArgumentTypes(), isResourceHandle) ||
        llvm::any_of(function.getResultTypes(), isResourceHandle))
      return emitError(function.getLoc(), "'")
             << function.getSymName()
             << "' passes a resource, but is called too often to be inlined";
    makePointersGeneric(function);
    retypeHandleMemory(function);
    if (failed(references.trace(function)))
      return failure();
  }
  // Going backwards, no reference is read after its index has been replaced.
  for (Operation *user : llvm::reverse(references.getUsers()))
    if (failed(lowerUser(user)))
      return failure();
  references.eraseObsolete();
  return resources.assignBindings();
}

namespace {
struct LowerHLSLResourcesPass
    : spv::impl::LowerHLSLResourcesPassBase<LowerHLSLResourcesPass> {
  LogicalResult run(mlir::ModuleOp module) override {
    return Lowering(module).run();
  }
};
} // namespace
