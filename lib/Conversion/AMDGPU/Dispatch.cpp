//===- Dispatch.cpp - Ids, and the sizes that AMDGPU loads ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// AMDGPU has no registers for the sizes of the grid. A kernel loads them from
// HSA's dispatch packet, or from hidden arguments behind its own. A load at a
// known offset becomes the size itself. For any other use, the function fills a
// private copy of the record.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

namespace {
/// A number, or one for each of the three axes.
struct Field {
  unsigned offset, bytes, count;
  /// Without a variable the field is zero.
  std::optional<BuiltIn> variable;
};

struct Record {
  StringLiteral intrinsic, description;
  ArrayRef<Field> fields;
};
} // namespace

static constexpr Field kPacketFields[] = {
    {0, 2, 1, std::nullopt}, // The header.
    {2, 2, 1, BuiltIn::WorkDim},     {4, 2, 3, BuiltIn::WorkgroupSize},
    {10, 2, 1, std::nullopt}, // Reserved.
    {12, 4, 3, BuiltIn::GlobalSize},
};

/// The layout is that of code objects of version 5 and later.
static constexpr Field kImplicitFields[] = {
    {0, 4, 3, BuiltIn::NumWorkgroups}, {12, 2, 3, BuiltIn::WorkgroupSize},
    {18, 2, 3, std::nullopt}, // The size of a last, partial group.
    {40, 8, 3, BuiltIn::GlobalOffset}, {64, 2, 1, BuiltIn::WorkDim},
};

static constexpr Record kRecords[] = {
    {"amdgcn.dispatch.ptr", "the dispatch packet", kPacketFields},
    {"amdgcn.implicitarg.ptr", "the implicit arguments", kImplicitFields},
};

static const Record *findRecord(StringRef name) {
  const Record *found = llvm::find_if(
      kRecords, [&](const Record &record) { return record.intrinsic == name; });
  return found == std::end(kRecords) ? nullptr : found;
}

static Value emitField(Emitter &emit, const Field &field, unsigned axis) {
  Value value = !field.variable    ? emit.word(0)
                : field.count == 1 ? emit.builtIn(*field.variable)
                                   : emitAxis(emit, *field.variable, axis);
  return emit.resize(value, 8 * field.bytes);
}

/// The `size` bytes at `offset`, as an integer. Null if some are in no field.
static Value emitBytes(Emitter &emit, const Record &record, int64_t offset,
                       int64_t size) {
  Value result = emit.constant(emit.getIntegerType(8 * size), 0);
  int64_t covered = 0;
  for (const Field &field : record.fields) {
    for (unsigned axis : llvm::seq(field.count)) {
      int64_t start = field.offset + axis * field.bytes;
      int64_t first = std::max(start, offset),
              end = std::min(start + field.bytes, offset + size);
      if (first >= end)
        continue;
      Value part = emit.lshr(emitField(emit, field, axis), 8 * (first - start));
      result = emit.bitOr(
          emit.shl(emit.resize(part, 8 * size), 8 * (first - offset)), result);
      covered += end - first;
    }
  }
  return covered == size ? result : nullptr;
}

static LogicalResult foldLoads(Value start, const Record &record,
                               LLVMLayout &layout) {
  constexpr int64_t kMaxOffset = 1 << 16, kMaxLoad = 32;
  SmallVector<std::pair<Value, int64_t>> pointers = {{start, 0}};
  for (size_t next = 0; next < pointers.size(); ++next) {
    auto [pointer, offset] = pointers[next];
    for (Operation *user : llvm::make_early_inc_range(pointer.getUsers())) {
      if (isa<LLVM::AddrSpaceCastOp>(user))
        pointers.emplace_back(user->getResult(0), offset);
      if (auto gep = dyn_cast<LLVM::GEPOp>(user))
        if (GEPOffset step = layout.getOffset(gep); step.terms.empty())
          pointers.emplace_back(
              gep, offset + std::clamp(step.constant, -kMaxOffset, kMaxOffset));
      auto load = dyn_cast<LLVM::LoadOp>(user);
      if (!load)
        continue;
      Emitter emit(load);
      Type type = load.getType();
      int64_t size = getElementTypeOrSelf(type).isIntOrFloat()
                         ? getLaneCount(type) * getWidth(type) / 8
                         : 0;
      Value bytes = size && size <= kMaxLoad && getWidth(type) % 8 == 0
                        ? emitBytes(emit, record, offset, size)
                        : nullptr;
      if (!bytes)
        return emitError(load.getLoc(), "this reads offset ")
               << offset << " of " << record.description
               << ", of which only the sizes and offsets of the grid exist; "
                  "queues, heaps and calls of the host do not";
      (void)Rewrite(emit.bitcast(bytes, type)).applyTo(load);
    }
  }
  for (auto [pointer, offset] : llvm::reverse(llvm::drop_begin(pointers)))
    if (pointer.use_empty())
      pointer.getDefiningOp()->erase();
  return success();
}

/// clang's code asks this variable of ROCm's libraries which record to read.
static void stateCodeObjectVersion(ModuleOp module) {
  constexpr int64_t kVersion = 600;
  auto global = module.lookupSymbol<LLVM::GlobalOp>("__oclc_ABI_version");
  if (!global || !global.getType().isInteger(32))
    return;
  global.getInitializerRegion().getBlocks().clear();
  global.setValueAttr(Builder(module).getI32IntegerAttr(kVersion));
  global.setConstant(true);
  global.setLinkage(LLVM::Linkage::Internal);
  global.setVisibility_(LLVM::Visibility::Default);
}

LogicalResult amdgpu::foldDispatchLoads(mlir::ModuleOp module,
                                        ArrayRef<Operation *> calls) {
  stateCodeObjectVersion(module);
  LLVMLayout layout(module);
  for (Operation *op : calls)
    if (const Record *record = findRecord(Intrinsic::get(op)->name))
      if (failed(foldLoads(op->getResult(0), *record, layout)))
        return failure();
  return success();
}

static Rewrite lowerRecord(Call &call) {
  if (call.op->use_empty())
    return Rewrite::erase();
  Value address = call.op->getResult(0);
  if (hasUse(
          address, llvm::IsaPred<LLVM::GEPOp, LLVM::AddrSpaceCastOp>,
          [](OpOperand &use) { return isa<LLVM::ReturnOp>(use.getOwner()); }))
    return call.refuse() << "gives an address that cannot leave its function; "
                            "inline the function, or return the size";
  Emitter &emit = call.emit;
  ArrayRef<Field> fields = findRecord(call.name)->fields;
  unsigned size =
      fields.back().offset + fields.back().count * fields.back().bytes;
  Type type = LLVM::LLVMArrayType::get(emit.getI64Type(), (size + 7) / 8);
  Value copy = emit.allocate(type);
  for (const Field &field : fields)
    for (unsigned axis : llvm::seq(field.count))
      emit.create<LLVM::StoreOp>(
          emitField(emit, field, axis),
          emit.elementAddress(copy, emit.getI8Type(),
                              emit.word(field.offset + axis * field.bytes)));
  return castTo(emit, copy, call.getType());
}

static constexpr Rule kRules[] = {
    {"workitem.id.*", lowerAxis<BuiltIn::LocalInvocationId>},
    {"workgroup.id.*", lowerAxis<BuiltIn::WorkgroupId>},
    {"wave.id", lowerWarpIndex},
    {"dispatch.ptr", lowerRecord},
    {"implicitarg.ptr", lowerRecord},
};

ArrayRef<Rule> amdgpu::getDispatchRules() { return kRules; }
