//===- Upgrade.cpp - Replaces what a later version has removed ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   1.4  BufferBlock in Uniform       ->  Block in StorageBuffer
//        OpAtomicCompareExchangeWeak  ->  OpAtomicCompareExchange
//   1.5  layouts in private memory    ->  types without them
//   1.6  a sampled texel buffer       ->  its image
//        OpLessOrGreater              ->  OpFOrdNotEqual
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "Needs.h"
#include "TypeRewriter.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static SmallVector<Operand> getOperandList(Operation *op) {
  SmallVector<Operand> operands;
  (void)getOperands(op, *getInfo(op), operands);
  return operands;
}

/// The new op takes over the result, the annotations and the line of `op`.
static void replaceInstruction(Operation *op, Inst inst,
                               ArrayRef<Operand> operands) {
  Operation *replacement = InstructionBuilder(op->getLoc(), OpBuilder(op))
                               .create(inst, getResultType(op), operands);
  replacement->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(replacement);
  op->erase();
}

//===----------------------------------------------------------------------===//
// BufferBlock
//===----------------------------------------------------------------------===//

static Type toStorageBuffer(Type type) {
  auto pointer = cast<PointerType>(type);
  return PointerType::get(type.getContext(), StorageClass::StorageBuffer,
                          pointer.getPointeeType(), pointer.getAnnotations());
}

/// Moves `root`, and each pointer derived from it, to the class StorageBuffer.
static LogicalResult moveToStorageBuffer(Value root) {
  SmallVector<Value> pending = {root};
  while (!pending.empty()) {
    Value pointer = pending.pop_back_val();
    pointer.setType(toStorageBuffer(pointer.getType()));
    for (OpOperand &use : pointer.getUses()) {
      Operation *user = use.getOwner();
      const InstInfo *info = getInfo(user);
      if (info && (info->name.ends_with("AccessChain") ||
                   info->inst == Inst::CopyObject)) {
        pending.push_back(user->getResult(0));
      } else if (isa<FunctionCallOp>(user) ||
                 user->hasTrait<OpTrait::IsTerminator>() ||
                 getStorageClass(getResultType(user)) ==
                     StorageClass::Uniform ||
                 (isInst(user, Inst::Store) && use.getOperandNumber() == 1)) {
        return user->emitOpError(
            "passes on a pointer into a BufferBlock, so the block cannot "
            "become a StorageBuffer for version 1.4; choose an earlier "
            "version");
      }
    }
  }
  return success();
}

static AnnotationsAttr renameBufferBlock(AnnotationsAttr annotations) {
  DecorateAttr old = findDecoration(annotations, Decoration::BufferBlock);
  if (!old)
    return annotations;
  auto block = DecorateAttr::get(annotations.getContext(), Decoration::Block);
  SetVector<DecorateAttr> decorations;
  for (DecorateAttr each : annotations.getDecorations())
    decorations.insert(each == old ? block : each);
  return AnnotationsAttr::get(annotations.getContext(), annotations.getNames(),
                              decorations.getArrayRef(), annotations.getCopy());
}

static LogicalResult upgradeBufferBlocks(spv::ModuleOp module) {
  DenseSet<Attribute> moved;
  for (auto variable : module.getOps<GlobalVariableOp>()) {
    auto pointer = dyn_cast<PointerType>(variable.getType());
    if (pointer && pointer.getStorageClass() == StorageClass::Uniform &&
        isDecorated(stripArrays(pointer.getPointeeType()),
                    Decoration::BufferBlock)) {
      variable.setType(toStorageBuffer(pointer));
      moved.insert(SymbolRefAttr::get(variable));
    }
  }
  WalkResult walk = module.walk([&](RefOp reference) -> WalkResult {
    return moved.contains(reference.getTarget())
               ? moveToStorageBuffer(reference.getResult())
               : success();
  });
  TypeRewriter(renameBufferBlock).rewrite(module);
  return failure(walk.wasInterrupted());
}

//===----------------------------------------------------------------------===//
// Explicit layouts in Function and Private memory
//
// Only the types of pointers change. A value keeps its type, and OpCopyLogical
// converts it on its way to or from such memory.
//===----------------------------------------------------------------------===//

namespace {
class LayoutUpgrade {
public:
  explicit LayoutUpgrade(spv::ModuleOp module)
      : module(module), symbols(module) {}

  LogicalResult run();

private:
  /// Null for a constant that awaits specialization.
  Attribute getPlainConstant(Attribute constant);
  LogicalResult fitInitializer(GlobalVariableOp variable);

  spv::ModuleOp module;
  SymbolTable symbols;
  PlainTypes plainTypes;
  DenseMap<Attribute, Attribute> plainConstants;
};
} // namespace

/// Null for a pointer whose type does not name its pointee.
static Type getPointee(Type type) {
  auto pointer = dyn_cast<PointerType>(type);
  return pointer && !isa<ForwardType>(pointer.getPointeeType())
             ? pointer.getPointeeType()
             : nullptr;
}

static void fitLoad(Operation *load) {
  Value value = load->getResult(0);
  Type wanted = value.getType(),
       stored = getPointee(load->getOperand(0).getType());
  if (!stored || stored == wanted)
    return;
  value.setType(stored);
  Value copy =
      InstructionBuilder(load->getLoc(), OpBuilder(load->getNextNode()))
          .createValue(Inst::CopyLogical, wanted, {value});
  value.replaceAllUsesExcept(copy, copy.getDefiningOp());
}

static void fitStore(Operation *store) {
  Value value = store->getOperand(1);
  Type stored = getPointee(store->getOperand(0).getType());
  if (stored && stored != value.getType())
    store->setOperand(1, InstructionBuilder(store->getLoc(), OpBuilder(store))
                             .createValue(Inst::CopyLogical, stored, {value}));
}

/// Makes a load and a store of a copy between types that now differ.
static LogicalResult fitCopy(Operation *copy) {
  Value target = copy->getOperand(0), source = copy->getOperand(1);
  Type to = getPointee(target.getType()), from = getPointee(source.getType());
  if (!to || !from || to == from)
    return success();

  // A second mask is for the source. A single one is for both pointers.
  SmallVector<Operand> operands = getOperandList(copy);
  ArrayRef<Operand> forTarget = ArrayRef(operands).drop_front(2);
  ArrayRef<Operand> forSource = forTarget;
  if (copy->hasAttr("memory_access2")) {
    forSource = forTarget.drop_front().drop_until([](const Operand &operand) {
      return operand.kind == OperandKind::MemoryAccess;
    });
    forTarget = forTarget.drop_back(forSource.size());
  } else if (copy->getNumOperands() > 2) {
    return copy->emitOpError(
        "has one scope for two types whose layouts differ from version 1.5 on; "
        "use a load and a store, or choose an earlier version");
  }

  InstructionBuilder builder(copy->getLoc(), OpBuilder(copy));
  SmallVector<Operand> read = {source};
  llvm::append_range(read, forSource);
  Value value = builder.createValue(Inst::Load, from, read);
  SmallVector<Operand> write = {
      target, builder.createValue(Inst::CopyLogical, to, {value})};
  llvm::append_range(write, forTarget);
  replaceInstruction(copy, Inst::Store, write);
  return success();
}

Attribute LayoutUpgrade::getPlainConstant(Attribute constant) {
  auto name = dyn_cast<FlatSymbolRefAttr>(constant);
  Operation *symbol = name ? symbols.lookup(name.getAttr()) : nullptr;
  Type type =
      symbol ? getResultType(symbol) : cast<TypedAttr>(constant).getType();
  Type plain = plainTypes.get(type);
  if (plain == type)
    return constant;
  if (symbol) {
    auto named = dyn_cast<GlobalConstantOp>(symbol);
    return named ? getPlainConstant(named.getValue()) : nullptr;
  }
  if (isa<NullAttr>(constant))
    return NullAttr::get(plain);
  if (isa<UndefAttr, PoisonAttr>(constant))
    return UndefAttr::get(plain);
  if (auto replicate = dyn_cast<ReplicateAttr>(constant)) {
    Attribute element = getPlainConstant(replicate.getElement());
    return element ? ReplicateAttr::get(plain.getContext(), plain, element)
                   : nullptr;
  }

  if (Attribute known = plainConstants.lookup(constant))
    return known;
  SmallVector<Attribute> elements;
  for (Attribute element : cast<CompositeAttr>(constant).getElements())
    if (!elements.emplace_back(getPlainConstant(element)))
      return nullptr;
  return plainConstants[constant] = CompositeAttr::get(plain, elements);
}

/// A store takes the place of an initializer whose type no longer fits.
static void fitLocalInitializer(Operation *variable) {
  Value pointer = variable->getResult(0);
  if (variable->getNumOperands() == 0 ||
      variable->getOperand(0).getType() == getPointee(pointer.getType()))
    return;
  fitStore(
      InstructionBuilder(variable->getLoc(), OpBuilder(variable->getNextNode()))
          .create(Inst::Store, nullptr, {pointer, variable->getOperand(0)}));
  replaceInstruction(variable, Inst::Variable, {StorageClass::Function});
}

LogicalResult LayoutUpgrade::fitInitializer(GlobalVariableOp variable) {
  Attribute initializer = variable.getInitializerAttr();
  if (!initializer || !isa<PointerType>(variable.getType()) ||
      getStorageClass(variable.getType()) != StorageClass::Private)
    return success();
  initializer = getPlainConstant(initializer);
  if (!initializer)
    return variable.emitOpError(
        "is initialized by a specialization constant with an explicit layout, "
        "which Private memory cannot have from version 1.5 on; run "
        "--spv-freeze-spec-constants first, or choose an earlier version");
  variable.setInitializerAttr(initializer);
  return success();
}

LogicalResult LayoutUpgrade::run() {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](PointerType pointer) {
    return std::pair(plainTypes.get(pointer), WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  WalkResult walk = module.walk([&](Operation *op) -> WalkResult {
    if (auto variable = dyn_cast<GlobalVariableOp>(op))
      return fitInitializer(variable);
    if (isInst(op, Inst::CopyMemory))
      return fitCopy(op);
    if (isInst(op, Inst::Load))
      fitLoad(op);
    else if (isInst(op, Inst::Store))
      fitStore(op);
    else if (isInst(op, Inst::Variable))
      fitLocalInitializer(op);
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

//===----------------------------------------------------------------------===//
// Sampled texel buffers, and instructions
//===----------------------------------------------------------------------===//

/// A texel buffer is never sampled, so its image can stand for the pair.
static void upgradeSampledBuffers(spv::ModuleOp module) {
  TypeRewriter rewriter;
  rewriter.addReplacement([](SampledImageType pair) -> Type {
    auto image = cast<ImageType>(pair.getImageType());
    return image.getDim() == Dim::Buffer ? Type(image) : pair;
  });
  rewriter.rewrite(module);
  // A copy keeps a decoration such as NonUniform.
  module.walk([](Operation *op) {
    if ((isInst(op, Inst::Image) || isInst(op, Inst::SampledImage)) &&
        op->getOperand(0).getType() == getResultType(op))
      replaceInstruction(op, Inst::CopyObject, {op->getOperand(0)});
  });
}

static void upgradeInstructions(spv::ModuleOp module, Version version) {
  static constexpr std::pair<Inst, Inst> successors[] = {
      {Inst::AtomicCompareExchangeWeak, Inst::AtomicCompareExchange},
      {Inst::LessOrGreater, Inst::FOrdNotEqual}};
  module.walk([&](Operation *op) {
    for (auto [old, successor] : successors)
      if (isInst(op, old) && getInfo(old).availability.lastVersion < version)
        return replaceInstruction(op, successor, getOperandList(op));
  });
}

LogicalResult spv::detail::upgrade(spv::ModuleOp module, Version version) {
  upgradeInstructions(module, version);
  if (module.getMemoryModel() == MemoryModel::OpenCL)
    return success();
  if (version >= Version::V1_4 && failed(upgradeBufferBlocks(module)))
    return failure();
  if (version >= Version::V1_5 && failed(LayoutUpgrade(module).run()))
    return failure();
  if (version >= Version::V1_6)
    upgradeSampledBuffers(module);
  return success();
}
