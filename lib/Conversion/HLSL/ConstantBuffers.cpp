//===- ConstantBuffers.cpp - Constant buffers and push constants ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang declares a global for each member of a constant buffer, and lists them
// in the metadata `hlsl.cbs`, after the global that receives the buffer's
// handle.
//
//===----------------------------------------------------------------------===//

#include "BlockLayout.h"
#include "HLSL.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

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
/// A block's layout with the tallest and with the widest matrices that fit its
/// types. Where the two agree, the matrices' real shapes do not matter.
struct LayoutBounds {
  LayoutBounds(LLVMLayout &layout, BlockLayout::Rules rules, bool miscounts)
      : tall(layout, rules, BlockLayout::Matrices::Tallest, miscounts),
        wide(layout, rules, BlockLayout::Matrices::Widest, miscounts) {}

  BlockLayout tall, wide;
};

/// What the code does with the address of a variable.
struct Uses {
  struct End {
    OpOperand *use;
    BlockLayout::Access access;
    SmallVector<LLVM::LoadOp, 1> loads;
  };

  /// The ops that compute pointers into it, each after its base.
  SmallVector<std::pair<Operation *, BlockLayout::Access>> steps;
  /// The other uses of those pointers.
  SmallVector<End, 1> ends;
};

class ConstantLowering {
public:
  explicit ConstantLowering(mlir::ModuleOp module)
      : module(module), symbols(module), layout(module),
        bufferLayout(layout, BlockLayout::Rules::ConstantBuffer,
                     miscountsMembers(module)),
        pushLayout(layout, BlockLayout::Rules::PushConstants, false) {}

  LogicalResult run();

private:
  /// A variable of the source, at `offset` in `block`.
  struct Variable {
    LLVM::GlobalOp global, block;
    uint64_t offset;
    LayoutBounds &layout;
  };
  LogicalResult lowerBuffer(ArrayAttr list);
  LogicalResult lowerPushConstants(LLVM::GlobalOp global);
  LogicalResult replace(const Variable &variable);
  Uses findUses(LLVM::AddressOfOp address);
  LogicalResult redirectUses(LLVM::AddressOfOp address,
                             const Variable &variable);
  FailureOr<BlockLayout::Place> locate(const BlockLayout::Access &access,
                                       const Variable &variable,
                                       Location location);
  void splitMatrixLoad(LLVM::LoadOp load, const BlockLayout::Place &place);
  Type getBytes(uint64_t size) {
    return LLVM::LLVMArrayType::get(IntegerType::get(module.getContext(), 8),
                                    size);
  }

  mlir::ModuleOp module;
  SymbolTable symbols;
  LLVMLayout layout;
  LayoutBounds bufferLayout, pushLayout;
  bool isOptimized = true;
  DenseMap<StringAttr, SmallVector<LLVM::AddressOfOp, 1>> addresses;
  /// The loads of matrices that have gaps between their columns.
  llvm::MapVector<LLVM::LoadOp, BlockLayout::Place> matrixLoads;
};
} // namespace

/// The loads through `use`, perhaps after a choice between pointers. Empty if
/// the pointer has any other use.
static SmallVector<LLVM::LoadOp, 1> getLoads(OpOperand &use) {
  SmallVector<OpOperand *> pending = {&use};
  DenseSet<Value> seen;
  SmallVector<LLVM::LoadOp, 1> loads;
  while (!pending.empty()) {
    OpOperand *next = pending.pop_back_val();
    Operation *user = next->getOwner();
    Value copy;
    if (auto load = dyn_cast<LLVM::LoadOp>(user)) {
      loads.push_back(load);
      continue;
    }
    if (isa<LLVM::SelectOp>(user))
      copy = user->getResult(0);
    else if (auto branch = dyn_cast<BranchOpInterface>(user))
      copy = *branch.getSuccessorBlockArgument(next->getOperandNumber());
    else
      return {};
    if (seen.insert(copy).second)
      llvm::append_range(pending, llvm::make_pointer_range(copy.getUses()));
  }
  return loads;
}

static uint64_t getUsedLanes(ArrayRef<LLVM::LoadOp> loads) {
  uint64_t lanes = 0;
  for (LLVM::LoadOp load : loads) {
    for (Operation *user : load->getUsers()) {
      auto extract = dyn_cast<LLVM::ExtractElementOp>(user);
      std::optional<APInt> lane =
          extract && extract.getVector() == load.getResult()
              ? getConstant(extract.getPosition())
              : std::nullopt;
      if (!lane || lane->uge(64))
        return ~uint64_t(0);
      lanes |= uint64_t(1) << lane->getZExtValue();
    }
  }
  return lanes;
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

static InFlightDiagnostic refuseMatrixShape(Location location,
                                            LLVM::GlobalOp global) {
  return emitError(location, "cannot tell where this part of '")
         << global.getSymName()
         << "' lies, since its offset depends on the shape of a matrix that "
            "clang's IR does not state; make that matrix 3x3 or 4x4, or an "
            "array of its columns";
}

FailureOr<BlockLayout::Place>
ConstantLowering::locate(const BlockLayout::Access &access,
                         const Variable &variable, Location location) {
  LLVM::GlobalOp global = variable.global;
  Type type = global.getType();
  BlockLayout &tall = variable.layout.tall;
  std::optional<BlockLayout::Place> place =
      access.type ? tall.translate(type, access) : std::nullopt;
  if (!place)
    return emitError(location, "cannot tell which member of '")
           << global.getSymName()
           << "' this uses, since clang addresses it by another layout "
              "than the buffer's; read each member by name, or use -O0";
  if (!(variable.layout.wide.translate(type, access) == place))
    return refuseMatrixShape(location, global);
  if (isOptimized && tall.getShape(type).overlaps &&
      tall.mayServeTwoMembers(type, access))
    return emitError(location, "clang addresses the members of '")
           << global.getSymName()
           << "' as if they overlapped, so its optimizer may have taken one "
              "for another; fill the gaps in the struct, or use -O0";
  return *place;
}

void ConstantLowering::splitMatrixLoad(LLVM::LoadOp load,
                                       const BlockLayout::Place &place) {
  Emitter emit(load);
  Type scalar = getMemberType(load.getType(), 0);
  uint64_t size = layout.getSize(scalar);
  SmallVector<Value> lanes;
  for (uint64_t lane : llvm::seq(getMemberCount(load.getType()))) {
    uint64_t offset =
        lane / place.rows * place.columnStride + lane % place.rows * size;
    Value address =
        emitAddress(emit, load.getAddr(), {static_cast<int64_t>(offset), {}});
    lanes.push_back(emit.create<LLVM::LoadOp>(scalar, address, size));
  }
  load.replaceAllUsesWith(emit.compose(load.getType(), lanes));
  load.erase();
}

Uses ConstantLowering::findUses(LLVM::AddressOfOp address) {
  Uses uses;
  uses.steps.emplace_back(address, BlockLayout::Access());
  for (size_t next = 0; next < uses.steps.size(); ++next) {
    for (OpOperand &use : uses.steps[next].first->getUses()) {
      Operation *user = use.getOwner();
      BlockLayout::Access access = uses.steps[next].second;
      if (auto gep = dyn_cast<LLVM::GEPOp>(user)) {
        append(access.offset, layout.getOffset(gep));
        appendNamedMembers(gep, access);
      }
      if (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(user)) {
        uses.steps.emplace_back(user, access);
        continue;
      }
      SmallVector<LLVM::LoadOp, 1> loads = getLoads(use);
      if (!loads.empty())
        access.type = loads.back().getType();
      access.usedLanes = getUsedLanes(loads);
      uses.ends.push_back({&use, access, loads});
    }
  }
  return uses;
}

LogicalResult ConstantLowering::redirectUses(LLVM::AddressOfOp address,
                                             const Variable &variable) {
  Uses uses = findUses(address);
  for (const auto &[use, access, loads] : uses.ends) {
    Operation *user = use->getOwner();
    Type type = use->get().getType();
    FailureOr<BlockLayout::Place> place =
        locate(access, variable, user->getLoc());
    if (failed(place))
      return failure();
    if (place->rows) {
      // After such a choice, the load may also read a matrix without gaps.
      if (type != address.getType() && !isa<LLVM::LoadOp>(user))
        return emitError(user->getLoc(),
                         "cannot choose between the matrix in '")
               << address.getGlobalName()
               << "' and other memory; copy it first";
      for (LLVM::LoadOp load : loads)
        matrixLoads.insert({load, *place});
    }
    place->offset.constant += static_cast<int64_t>(variable.offset);
    Emitter emit(user);
    Value moved =
        emitAddress(emit, emit.addressOf(variable.block), place->offset);
    use->set(castTo(emit, moved, type));
  }
  for (Operation *step : llvm::reverse(llvm::make_first_range(uses.steps)))
    step->erase();
  return success();
}

LogicalResult ConstantLowering::replace(const Variable &variable) {
  LLVM::GlobalOp global = variable.global;
  bool isAddressedRightly =
      variable.layout.tall.getShape(global.getType()).isAddressedRightly &&
      variable.layout.wide.getShape(global.getType()).isAddressedRightly;
  for (LLVM::AddressOfOp address : addresses.lookup(global.getSymNameAttr())) {
    if (!isAddressedRightly) {
      if (failed(redirectUses(address, variable)))
        return failure();
      continue;
    }
    Emitter emit(address);
    address.replaceAllUsesWith(
        emitAddress(emit, emit.addressOf(variable.block),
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
      bufferLayout.tall.getShape(handle.getTypeParams()[0]);
  const BlockLayout::Shape &wideShape =
      bufferLayout.wide.getShape(handle.getTypeParams()[0]);
  if (shape.members.size() != list.size() - 1)
    return refuse() << "has other members than !hlsl.cbs lists";

  LLVM::CallIntrinsicOp creation;
  for (LLVM::AddressOfOp address : addresses.lookup(holder.getSymNameAttr())) {
    for (Operation *user : llvm::make_early_inc_range(address->getUsers())) {
      auto store = dyn_cast<LLVM::StoreOp>(user);
      creation = store ? store.getValue().getDefiningOp<LLVM::CallIntrinsicOp>()
                       : nullptr;
      if (getResourceCall(creation) != ResourceCall::MakeHandle)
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
  for (auto [entry, member, wideMember] : llvm::zip(
           list.getValue().drop_front(), shape.members, wideShape.members)) {
    LLVM::GlobalOp global = lookup(entry);
    if (global && (global.getAddrSpace() != kUniformSpace || global == holder))
      return refuse() << "has a member outside address space "
                      << unsigned(kUniformSpace);
    if (global && member.offset != wideMember.offset)
      if (auto uses = addresses.lookup(global.getSymNameAttr()); !uses.empty())
        return refuseMatrixShape(uses.front().getLoc(), global);
    if (global && failed(replace({global, block, member.offset, bufferLayout})))
      return failure();
  }
  symbols.erase(holder);
  return success();
}

LogicalResult ConstantLowering::lowerPushConstants(LLVM::GlobalOp global) {
  for (LLVM::AddressOfOp address : addresses.lookup(global.getSymNameAttr())) {
    for (const Uses::End &end : findUses(address).ends) {
      pushLayout.tall.noteMatrix(global.getType(), end.access);
      pushLayout.wide.noteMatrix(global.getType(), end.access);
    }
  }
  uint64_t size =
      llvm::alignTo(pushLayout.tall.getShape(global.getType()).size, 4);
  LLVM::GlobalOp block = addResource(symbols, global.getLoc(), "push_constants",
                                     getBytes(size), kPushConstantSpace, {});
  spvk::kBinding.remove(block);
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
  for (auto &[load, place] : matrixLoads)
    splitMatrixLoad(load, place);
  // The lists in `hlsl.cbs` name globals that are now erased.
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
