//===- ConstantBuffers.cpp - Constant buffers and push constants ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// clang declares a global for each member of a constant buffer, and lists them
// in the metadata `hlsl.cbs`, after the global that receives the buffer's
// handle.
//
//===----------------------------------------------------------------------===//

#include "BlockLayout.h"
#include "HLSL.h"
#include "SpvDialect/Conversion/LLVMMetadata.h"
#include "SpvDialect/Conversion/ShaderForm.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::hlsl;

/// clang 22 selects a member of a struct in a constant buffer by its index in
/// the source, though the struct that it indexes has members for padding too.
static bool miscountsMembers(mlir::ModuleOp module) {
  ArrayAttr producers = getMetadata(module, "llvm.ident");
  bool found = false;
  if (producers)
    producers.walk([&](StringAttr name) {
      found |= name.strref().contains("clang version 22.");
    });
  return found;
}

namespace {
class ConstantLowering {
public:
  explicit ConstantLowering(mlir::ModuleOp module)
      : module(module), symbols(module), helpers(module), layout(module),
        bufferLayout(layout, BlockLayout::Rules::ConstantBuffer,
                     miscountsMembers(module)),
        pushLayout(layout, BlockLayout::Rules::PushConstants, false) {}

  LogicalResult run();

private:
  /// A variable of the source, at `offset` in `block`.
  struct Variable {
    LLVM::GlobalOp global, block;
    uint64_t offset;
    BlockLayout &layout;
  };
  LogicalResult lowerBuffer(ArrayAttr list);
  LogicalResult lowerPushConstants(LLVM::GlobalOp global);
  LogicalResult replace(const Variable &variable);
  LogicalResult redirectUses(LLVM::AddressOfOp address,
                             const Variable &variable);
  Type getBytes(uint64_t size) {
    return LLVM::LLVMArrayType::get(IntegerType::get(module.getContext(), 8),
                                    size);
  }

  mlir::ModuleOp module;
  SymbolTable symbols;
  legalize::Helpers helpers;
  LLVMLayout layout;
  BlockLayout bufferLayout, pushLayout;
  bool isOptimized = true;
  DenseMap<StringAttr, SmallVector<LLVM::AddressOfOp, 1>> addresses;
};
} // namespace

/// The type that is loaded through `use`, perhaps after a choice between
/// pointers. Null if the pointer has any other use.
static Type getLoadedType(OpOperand &use) {
  SmallVector<OpOperand *> pending = {&use};
  DenseSet<Value> seen;
  Type type;
  while (!pending.empty()) {
    OpOperand *next = pending.pop_back_val();
    Operation *user = next->getOwner();
    Value copy;
    if (auto load = dyn_cast<LLVM::LoadOp>(user)) {
      type = load.getType();
      continue;
    }
    if (isa<LLVM::SelectOp>(user))
      copy = user->getResult(0);
    else if (auto branch = dyn_cast<BranchOpInterface>(user))
      copy = *branch.getSuccessorBlockArgument(next->getOperandNumber());
    else
      return nullptr;
    if (seen.insert(copy).second)
      llvm::append_range(pending, llvm::make_pointer_range(copy.getUses()));
  }
  return type;
}

static void appendNamedMembers(LLVM::GEPOp gep, BlockLayout::Access &access) {
  Type type = gep.getElemType();
  for (unsigned position = 1; position < gep.getIndices().size(); ++position) {
    int64_t index = getConstantIndex(gep, position).value_or(0);
    // clang steps to an array's element as if to that element's first member,
    // so the last index into a struct is the one that counts.
    if (isa<LLVM::LLVMStructType>(type))
      access.named.insert(access.named.begin(), {type, index});
    type = getMemberType(type, index);
  }
}

LogicalResult ConstantLowering::redirectUses(LLVM::AddressOfOp address,
                                             const Variable &variable) {
  SmallVector<std::pair<Operation *, BlockLayout::Access>> steps;
  steps.emplace_back(address, BlockLayout::Access());
  for (size_t next = 0; next < steps.size(); ++next) {
    Value pointer = steps[next].first->getResult(0);
    for (OpOperand &use : llvm::make_early_inc_range(pointer.getUses())) {
      Operation *user = use.getOwner();
      BlockLayout::Access access = steps[next].second;
      if (auto gep = dyn_cast<LLVM::GEPOp>(user)) {
        append(access.offset, layout.getOffset(gep));
        appendNamedMembers(gep, access);
      }
      if (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(user)) {
        steps.emplace_back(user, access);
        continue;
      }

      LLVM::GlobalOp global = variable.global;
      access.type = getLoadedType(use);
      std::optional<GEPOffset> offset =
          access.type ? variable.layout.translate(global.getType(), access)
                      : std::nullopt;
      if (!offset)
        return emitError(user->getLoc(), "cannot tell which member of '")
               << global.getSymName()
               << "' this uses, since clang addresses it by another layout "
                  "than the buffer's; read each member by name, or use -O0";
      offset->constant += static_cast<int64_t>(variable.offset);
      Emitter emit(user, helpers);
      Value moved = emitAddress(
          emit, emit.create<LLVM::AddressOfOp>(variable.block), *offset);
      if (moved.getType() != pointer.getType())
        moved = emit.create<LLVM::AddrSpaceCastOp>(pointer.getType(), moved);
      use.set(moved);
    }
  }
  for (Operation *step : llvm::reverse(llvm::make_first_range(steps)))
    step->erase();
  return success();
}

LogicalResult ConstantLowering::replace(const Variable &variable) {
  LLVM::GlobalOp global = variable.global;
  const BlockLayout::Shape &shape = variable.layout.getShape(global.getType());
  if (shape.overlaps && isOptimized &&
      addresses.contains(global.getSymNameAttr()))
    emitWarning(global.getLoc(), "clang addresses the members of '")
        << global.getSymName()
        << "' as if they overlapped, so its optimizer may have taken one for "
           "another; fill the gaps in the struct, or use -O0";
  for (LLVM::AddressOfOp address : addresses.lookup(global.getSymNameAttr())) {
    if (!shape.isAddressedRightly) {
      if (failed(redirectUses(address, variable)))
        return failure();
      continue;
    }
    Emitter emit(address, helpers);
    address.replaceAllUsesWith(
        emitAddress(emit, emit.create<LLVM::AddressOfOp>(variable.block),
                    {static_cast<int64_t>(variable.offset), {}}));
    address.erase();
  }
  symbols.erase(global);
  return success();
}

LogicalResult ConstantLowering::lowerBuffer(ArrayAttr list) {
  auto lookup = [&](Attribute entry) {
    auto name = dyn_cast<FlatSymbolRefAttr>(entry);
    return name ? symbols.lookup<LLVM::GlobalOp>(name.getAttr()) : nullptr;
  };
  LLVM::GlobalOp holder = list && !list.empty() ? lookup(list[0]) : nullptr;
  if (!holder)
    return success();
  auto refuse = [&] {
    return emitError(holder.getLoc(), "the constant buffer ")
           << holder.getSymNameAttr() << " ";
  };
  auto handle = dyn_cast<LLVM::LLVMTargetExtType>(holder.getType());
  if (!handle || handle.getTypeParams().size() != 1 ||
      !isa<LLVM::LLVMStructType>(handle.getTypeParams()[0]))
    return refuse() << "does not describe its members by a struct";
  const BlockLayout::Shape &shape =
      bufferLayout.getShape(handle.getTypeParams()[0]);
  if (shape.members.size() != list.size() - 1)
    return refuse() << "has other members than !hlsl.cbs lists";

  LLVM::CallIntrinsicOp creation;
  for (LLVM::AddressOfOp address : addresses.lookup(holder.getSymNameAttr())) {
    for (Operation *user : llvm::make_early_inc_range(address->getUsers())) {
      auto store = dyn_cast<LLVM::StoreOp>(user);
      creation = store ? store.getValue().getDefiningOp<LLVM::CallIntrinsicOp>()
                       : nullptr;
      if (!creation || !getResourceIntrinsic(creation).starts_with("handle"))
        return refuse() << "can only be used through its members";
      store.erase();
    }
    address.erase();
  }
  if (!creation)
    return refuse() << "is never given a binding";
  FailureOr<Register> place = getRegister(creation);
  if (failed(place))
    return failure();

  StringRef name = holder.getSymName();
  name.consume_back(".cb");
  LLVM::GlobalOp block =
      addResource(symbols, holder.getLoc(), name, getBytes(shape.size),
                  kUniformSpace, *place);
  for (auto [entry, member] :
       llvm::zip(list.getValue().drop_front(), shape.members)) {
    LLVM::GlobalOp global = lookup(entry);
    if (global && (global.getAddrSpace() != kUniformSpace || global == holder))
      return refuse() << "has a member outside address space "
                      << unsigned(kUniformSpace);
    if (global && failed(replace({global, block, member.offset, bufferLayout})))
      return failure();
  }
  symbols.erase(holder);
  return success();
}

LogicalResult ConstantLowering::lowerPushConstants(LLVM::GlobalOp global) {
  uint64_t size = llvm::alignTo(pushLayout.getShape(global.getType()).size, 4);
  LLVM::GlobalOp block = addResource(symbols, global.getLoc(), "push_constants",
                                     getBytes(size), kPushConstantSpace, {});
  block->removeAttr(kBindingAttrName);
  return replace({global, block, 0, pushLayout});
}

LogicalResult ConstantLowering::run() {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    isOptimized &= !function.getOptimizeNone();
  module.walk([&](LLVM::AddressOfOp address) {
    addresses[address.getGlobalNameAttr().getAttr()].push_back(address);
  });
  if (ArrayAttr buffers = getMetadata(module, "hlsl.cbs"))
    for (Attribute list : buffers)
      if (failed(lowerBuffer(dyn_cast<ArrayAttr>(list))))
        return failure();
  for (LLVM::GlobalOp global : llvm::to_vector(module.getOps<LLVM::GlobalOp>()))
    if (global.getAddrSpace() == kPushConstantSpace &&
        failed(lowerPushConstants(global)))
      return failure();
  // Its lists name globals that are gone.
  if (auto metadata =
          module->getAttrOfType<DictionaryAttr>(kMetadataAttrName)) {
    NamedAttrList rest(metadata);
    rest.erase("hlsl.cbs");
    module->setAttr(kMetadataAttrName, rest.getDictionary(module.getContext()));
  }
  return success();
}

LogicalResult hlsl::lowerConstantBuffers(mlir::ModuleOp module) {
  return ConstantLowering(module).run();
}
