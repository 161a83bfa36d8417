//===- LegalizeMemoryTypes.cpp - Describes memory with legal types --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Legalize/Passes.h"
#include "Storage.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LEGALIZEMEMORYTYPESPASS
#include "SpvDialect/Transforms/Legalize/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

/// The most members that are converted for one access or kernel argument.
constexpr uint64_t kMaxConvertedMembers = 65536;

namespace {
class MemoryTypeRewriter {
public:
  MemoryTypeRewriter(ModuleOp module, TypeFinder &illegal)
      : illegal(illegal), storage(module, illegal) {}

  Rewrite rewrite(Emitter &emit, Operation *op);
  /// Converts the arguments of calls to kernels whose parameters changed.
  void updateKernelCalls(ModuleOp module);

private:
  uint64_t countConvertedMembers(Type type);
  template <typename Op>
  void stateAlignment(Op op, Type oldType);
  ArrayAttr convertPointeeTypes(ArrayAttr arguments);
  Rewrite rewriteAddress(LLVM::GEPOp gep);
  Attribute convertInitialValue(Attribute value, Type type);
  Rewrite rewriteGlobal(Emitter &emit, LLVM::GlobalOp global);
  void rewriteKernel(Emitter &emit, LLVM::LLVMFuncOp kernel);

  TypeFinder &illegal;
  Storage storage;
  DenseMap<Type, uint64_t> memberCounts;
  DenseSet<StringRef> changedKernels;
};
} // namespace

uint64_t MemoryTypeRewriter::countConvertedMembers(Type type) {
  if (!illegal.findIn(type) || !(isa<VectorType>(type) || isAggregate(type)))
    return 1;
  if (uint64_t known = memberCounts.lookup(type))
    return known;
  uint64_t count = 0;
  if (auto structure = dyn_cast<LLVM::LLVMStructType>(type))
    for (Type member : structure.getBody())
      count = llvm::SaturatingAdd(count, countConvertedMembers(member));
  else
    count = llvm::SaturatingMultiply(
        getMemberCount(type), countConvertedMembers(getMemberType(type, 0)));
  return memberCounts[type] = count;
}

/// Without a stated alignment, `op` would get that of its new type.
template <typename Op>
void MemoryTypeRewriter::stateAlignment(Op op, Type oldType) {
  if (op.getAlignment().value_or(0) == 0)
    op.setAlignment(storage.getLayout().getAlignment(oldType));
}

ArrayAttr MemoryTypeRewriter::convertPointeeTypes(ArrayAttr arguments) {
  if (!arguments)
    return {};
  Builder builder(arguments.getContext());
  SmallVector<Attribute> result;
  for (auto attributes : arguments.getAsRange<DictionaryAttr>()) {
    NamedAttrList converted(attributes);
    for (NamedAttribute attribute : attributes) {
      auto pointee = dyn_cast<TypeAttr>(attribute.getValue());
      if (!pointee || attribute.getName() == spvk::kSourceType.name ||
          !illegal.findIn(pointee.getValue()))
        continue;
      Type type = pointee.getValue();
      converted.set(attribute.getName(),
                    TypeAttr::get(storage.getPaddedType(type)));
      StringRef align = LLVM::LLVMDialect::getAlignAttrName();
      if (!converted.get(align))
        converted.set(align, builder.getI64IntegerAttr(
                                 storage.getLayout().getAlignment(type)));
    }
    result.push_back(converted.getDictionary(builder.getContext()));
  }
  return builder.getArrayAttr(result);
}

Rewrite MemoryTypeRewriter::rewriteAddress(LLVM::GEPOp gep) {
  Type type = gep.getElemType();
  gep.setElemType(storage.getPaddedType(type));
  SmallVector<int32_t> indices(gep.getRawConstantIndices());
  for (int32_t &index : llvm::drop_begin(indices, !indices.empty())) {
    if (isa<VectorType>(type) && !Storage::hasAddressableLanes(type))
      return emitError(gep.getLoc())
             << "the lanes of " << type
             << " have no addresses; load the vector and extract from it";
    Type member = getMemberType(type, index);
    if (isa<LLVM::LLVMStructType>(type))
      index = static_cast<int32_t>(storage.getMemberIndex(type, index));
    type = member;
  }
  gep.setRawConstantIndices(indices);
  return Rewrite::keep();
}

/// Converts tables of scalars as attributes, which spares an op per element.
/// Null if the storage is not made of one integer for each scalar.
Attribute MemoryTypeRewriter::convertInitialValue(Attribute value, Type type) {
  auto table = dyn_cast<DenseIntOrFPElementsAttr>(value);
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  Type stored = storage.getPaddedType(type);
  if (!table || isAggregate(stored) || !haveSameShape(type, stored))
    return {};
  Type element = getElementTypeOrSelf(stored);
  if (isa<FloatType>(table.getElementType()))
    return table.bitcast(element);
  return table.mapValues(element, [&](const APInt &number) {
    return number.zextOrTrunc(getWidth(element));
  });
}

Rewrite MemoryTypeRewriter::rewriteGlobal(Emitter &emit,
                                          LLVM::GlobalOp global) {
  Type type = global.getGlobalType(), stored = storage.getPaddedType(type);
  stateAlignment(global, type);
  global.setGlobalType(stored);

  if (Attribute value = global.getValueOrNull()) {
    if (Attribute converted = convertInitialValue(value, type)) {
      global.setValueAttr(converted);
      return Rewrite::keep();
    }
    global.removeValueAttr();
    emit.createBlock(&global.getInitializerRegion());
    emit.create<LLVM::ReturnOp>(
        isZeroLiteral(value) ? emit.zero(type)
                             : emit.create<LLVM::ConstantOp>(type, value));
  }
  if (Block *initializer = global.getInitializerBlock()) {
    // Each member of a splat would take operations of its own.
    for (auto splat : initializer->getOps<LLVM::ConstantOp>())
      if (isa<SplatElementsAttr>(splat.getValue()) &&
          countConvertedMembers(splat.getType()) > kMaxConvertedMembers)
        return emitError(global.getLoc(), "this initializer repeats a value of "
                                          "an emulated type more than ")
               << kMaxConvertedMembers
               << " times; start from zeros and store it at run time";
    Operation *end = initializer->getTerminator();
    emit.setInsertionPoint(end);
    end->setOperand(0, storage.pack(emit, end->getOperand(0), stored));
  }
  return Rewrite::keep();
}

void MemoryTypeRewriter::rewriteKernel(Emitter &emit, LLVM::LLVMFuncOp kernel) {
  SmallVector<Type> parameters(kernel.getArgumentTypes());
  if (!kernel.isExternal())
    emit.setInsertionPointToStart(&kernel.front());
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    if (!illegal.findIn(parameter))
      continue;
    changedKernels.insert(kernel.getName());
    Type type = std::exchange(parameter, storage.getPaddedType(parameter));
    if (DictionaryAttr attributes = kernel.getArgAttrDict(index))
      kernel.setArgAttrs(index, dropValueAttributes(attributes));
    if (kernel.isExternal())
      continue;

    BlockArgument argument = kernel.getArgument(index);
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(argument.getUses()));
    argument.setType(parameter);
    Value value = storage.unpack(emit, argument, type);
    for (OpOperand *use : uses)
      use->set(value);
  }
  LLVM::LLVMFunctionType old = kernel.getFunctionType();
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      old.getReturnType(), parameters, old.isVarArg()));
}

void MemoryTypeRewriter::updateKernelCalls(ModuleOp module) {
  if (changedKernels.empty())
    return;
  auto callsChangedKernel = [&](Operation *op) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    return call && changedKernels.contains(call.getCallee().value_or(""));
  };
  removeLegalMarks(module);
  expandOps(module, callsChangedKernel, [&](Emitter &emit, Operation *op) {
    auto call = cast<LLVM::CallOp>(op);
    for (auto [index, argument] : llvm::enumerate(call.getArgOperands())) {
      Type stored = storage.getPaddedType(argument.getType());
      if (stored == argument.getType())
        continue;
      call->setOperand(index, storage.pack(emit, argument, stored));
      if (ArrayAttr old = call.getArgAttrsAttr(); old && index < old.size()) {
        SmallVector<Attribute> attributes(old.getValue());
        attributes[index] =
            dropValueAttributes(cast<DictionaryAttr>(old[index]));
        call.setArgAttrsAttr(emit.getArrayAttr(attributes));
      }
    }
    return Rewrite::keep();
  });
}

Rewrite MemoryTypeRewriter::rewrite(Emitter &emit, Operation *op) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  bool isKernel = function && function.getCConv() == LLVM::CConv::SPIR_KERNEL;
  SmallVector<Type> converted;
  if (isKernel)
    llvm::append_range(converted, function.getArgumentTypes());
  else if (Type moved = getMovedType(op))
    converted.push_back(moved);
  for (Type type : converted)
    if (countConvertedMembers(type) > kMaxConvertedMembers)
      return emitError(op->getLoc())
             << "a value of type " << type << " has more than "
             << kMaxConvertedMembers << " members to convert; use memcpy";

  if (auto load = dyn_cast<LLVM::LoadOp>(op)) {
    stateAlignment(load, load.getType());
    Value stored =
        emit.recreate(op, storage.getExactType(load.getType()), load.getAddr());
    return storage.unpack(emit, stored, load.getType());
  }
  if (auto gep = dyn_cast<LLVM::GEPOp>(op))
    return rewriteAddress(gep);
  if (auto global = dyn_cast<LLVM::GlobalOp>(op))
    return rewriteGlobal(emit, global);

  if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    Type type = store.getValue().getType();
    stateAlignment(store, type);
    store.getValueMutable().assign(
        storage.pack(emit, store.getValue(), storage.getExactType(type)));
  } else if (auto alloca = dyn_cast<LLVM::AllocaOp>(op)) {
    stateAlignment(alloca, alloca.getElemType());
    alloca.setElemType(storage.getPaddedType(alloca.getElemType()));
  } else if (auto call = dyn_cast<LLVM::CallOp>(op)) {
    call.setArgAttrsAttr(convertPointeeTypes(call.getArgAttrsAttr()));
  } else {
    function.setArgAttrsAttr(convertPointeeTypes(function.getArgAttrsAttr()));
    if (isKernel)
      rewriteKernel(emit, function);
  }
  return Rewrite::keep();
}

namespace {
struct LegalizeMemoryTypes
    : RewritingPass<impl::LegalizeMemoryTypesPassBase<LegalizeMemoryTypes>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    LegalizeOptions options{nativeHalf, maxVectorLength, nativeDouble};
    TypeFinder illegal(
        [&](Type type) { return !isLegalMemoryType(type, options); });
    // The finder has a cache, so `expandOps` must not call it from threads.
    DenseSet<Operation *> found;
    for (Operation &symbol : module.getOps())
      if (!isMarkedLegal(&symbol))
        symbol.walk([&](Operation *op) {
          if (illegal.findInMemory(op))
            found.insert(op);
        });
    if (found.empty())
      return Outcome::Unchanged;
    std::optional<MemoryTypeRewriter> rewriter;
    Outcome outcome = expandOps(
        module, [&](Operation *op) { return found.contains(op); },
        [&](Emitter &emit, Operation *op) {
          if (!rewriter)
            rewriter.emplace(module, illegal);
          return rewriter->rewrite(emit, op);
        });
    if (outcome == Outcome::Changed)
      rewriter->updateKernelCalls(module);
    return outcome;
  }
};
} // namespace

} // namespace mlir::spv::legalize
