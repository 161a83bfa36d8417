//===- Buffers.cpp - Buffer resources -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A resource is an address and a size. Past the size, a load gives zeros and a
// store is dropped, which Triton relies on for its masks. A resource, and a
// pointer into one, both become the struct {address, size, offset}.
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

constexpr unsigned kBufferPointerSpace = 7, kResourceSpace = 8;
constexpr unsigned kWordBytes = 4;

namespace {
/// A place in a buffer. The size and the offset are i32.
struct Place {
  Value address, size, offset;
};
} // namespace

static Place getPlace(Emitter &emit, Value resource, Value offset = nullptr,
                      Value uncheckedOffset = nullptr) {
  SmallVector<Value> parts = emit.members(resource);
  if (uncheckedOffset)
    parts[0] = emit.elementAddress(parts[0], emit.getI8Type(),
                                   emit.resize(uncheckedOffset, 64));
  return {parts[0], parts[1], offset ? offset : parts[2]};
}

/// Runs `access` if `bytes` at the place are in the buffer. Gives its result,
/// or else zero. There is no result if `type` is null.
static Value ifInside(Emitter &emit, const Place &place, unsigned bytes,
                      Type type, function_ref<Value(Value address)> access) {
  Value fits = emit.bitAnd(
      emit.compare(Predicate::ule, place.offset, emit.sub(place.size, bytes)),
      emit.compare(Predicate::uge, place.size, bytes));
  SmallVector<Value> otherwise;
  if (type)
    otherwise = {emit.zero(type)};
  SmallVector<Value> results = emit.ifThen(fits, otherwise, [&] {
    Value result = access(emit.elementAddress(place.address, emit.getI8Type(),
                                              emit.resize(place.offset, 64)));
    return type ? SmallVector<Value>{result} : SmallVector<Value>();
  });
  return type ? results[0] : nullptr;
}

static unsigned getBytes(Type type) {
  return getElementTypeOrSelf(type).isIntOrFloat() && getWidth(type) % 8 == 0
             ? getLaneCount(type) * getWidth(type) / 8
             : 0;
}

/// Loads a `type`, or stores `value` if there is one.
static Value move(Emitter &emit, const Place &place, Type type, Value value,
                  bool isVolatile) {
  // The hardware checks each word of a longer access by itself. That matters
  // only at the end of the buffer, which Triton's 2 GiB are meant not to have.
  constexpr uint64_t kUnbounded = INT32_MAX - 1;
  unsigned bytes = getBytes(type);
  std::optional<APInt> size = getConstant(place.size);
  if (bytes > kWordBytes && bytes % kWordBytes == 0 &&
      !(size && size->uge(kUnbounded))) {
    Type words = VectorType::get(bytes / kWordBytes, emit.getI32Type());
    SmallVector<Value> parts(bytes / kWordBytes);
    if (value)
      parts = emit.members(emit.bitcast(value, words));
    for (auto [index, part] : llvm::enumerate(parts)) {
      Value offset = emit.add(place.offset, index * kWordBytes);
      part = move(emit, {place.address, place.size, offset}, emit.getI32Type(),
                  part, isVolatile);
    }
    return value ? nullptr : emit.bitcast(emit.compose(words, parts), type);
  }
  unsigned alignment = llvm::MinAlign(bytes, kWordBytes);
  return ifInside(
      emit, place, bytes, value ? nullptr : type, [&](Value address) -> Value {
        if (!value)
          return emit.create<LLVM::LoadOp>(type, address, alignment,
                                           isVolatile);
        emit.create<LLVM::StoreOp>(value, address, alignment, isVolatile);
        return nullptr;
      });
}

/// The bits of the cache policy that bypass a cache, and that for `volatile`.
static bool isVolatile(const Call &call) {
  constexpr uint64_t kCoherent = 1 | 1 << 4, kVolatile = 1U << 31;
  return call.getImmediate(call.getOperands().size() - 1) &
         (kCoherent | kVolatile);
}

/// The operands are the value of a store, the resource, the offset, an offset
/// that is not checked, and the cache policy.
static Rewrite lowerMove(Call &call) {
  unsigned first = call.has("store");
  Type type = first ? call[0].getType() : call.getType();
  if (!getBytes(type))
    return call.refuse() << "is not supported for " << type;
  Place place =
      getPlace(call.emit, call[first], call[first + 1], call[first + 2]);
  Value loaded =
      move(call.emit, place, type, first ? call[0] : nullptr, isVolatile(call));
  return first ? Rewrite::erase() : loaded;
}

static Rewrite lowerAtomic(Call &call) {
  using Op = LLVM::AtomicBinOp;
  static constexpr std::pair<StringLiteral, Op> kOperations[] = {
      {"cond", Op::usub_cond}, {"clamp", Op::usub_sat}, {"swap", Op::xchg},
      {"add", Op::add},        {"sub", Op::sub},        {"smin", Op::min},
      {"smax", Op::max},       {"umin", Op::umin},      {"umax", Op::umax},
      {"and", Op::_and},       {"or", Op::_or},         {"xor", Op::_xor},
      {"inc", Op::uinc_wrap},  {"dec", Op::udec_wrap},  {"fadd", Op::fadd},
      {"fmin", Op::fmin},      {"fmax", Op::fmax}};
  constexpr auto kRelaxed = LLVM::AtomicOrdering::monotonic;
  Emitter &emit = call.emit;
  Type type = call.getType();
  if (!getBytes(type))
    return call.refuse() << "is not supported for " << type;
  unsigned first = call.has("cmpswap") ? 2 : 1;
  Place place = getPlace(emit, call[first], call[first + 1], call[first + 2]);
  StringRef scope = getSyncScopeName(Scope::Device);
  return ifInside(
      emit, place, getBytes(type), type, [&](Value address) -> Value {
        for (auto [word, operation] : kOperations)
          if (call.has(word))
            return emit.create<LLVM::AtomicRMWOp>(operation, address, call[0],
                                                  kRelaxed, scope);
        return emit.member(emit.create<LLVM::AtomicCmpXchgOp>(address, call[1],
                                                              call[0], kRelaxed,
                                                              kRelaxed, scope),
                           0);
      });
}

/// Each lane loads some bytes, and they go side by side into workgroup memory.
/// The operands are the source, the wave's target, the size, a buffer's two
/// offsets, an offset for both sides, and the cache policy.
static Rewrite lowerLoadToShared(Call &call) {
  Emitter &emit = call.emit;
  uint64_t bytes = call.getImmediate(2);
  if (bytes != kWordBytes && bytes != 4 * kWordBytes)
    return call.refuse() << "is supported for 4 and 16 bytes";
  Type type = getVectorOrScalar(emit.getI32Type(), bytes / kWordBytes);
  Value offset = call[call.getOperands().size() - 2], value;
  if (isPointer(call[0])) {
    value = emit.create<LLVM::LoadOp>(
        type, emit.elementAddress(call[0], emit.getI8Type(), offset),
        kWordBytes);
  } else {
    Place place = getPlace(emit, call[0]);
    if (call.has("buffer"))
      place = getPlace(emit, call[0], call[3], call[4]);
    place.offset = emit.add(place.offset, offset);
    value = move(emit, place, type, nullptr, /*isVolatile=*/false);
  }
  offset = emit.add(emit.mul(call.getWarp().lane(), bytes), offset);
  emit.create<LLVM::StoreOp>(
      value, emit.elementAddress(call[1], emit.getI8Type(), offset),
      kWordBytes);
  return Rewrite::erase();
}

/// The operands are the address, the stride of records, the size and the flags.
static Rewrite lowerResource(Call &call) {
  constexpr unsigned kSwizzleBit = 15;
  Emitter &emit = call.emit;
  if (!isAggregate(call.getType()) ||
      getConstant(call[1]).value_or(APInt(16, 0))[kSwizzleBit])
    return call.refuse() << "is supported only for buffers without swizzling";
  return emit.compose(call.getType(),
                      {castTo(emit, call[0], getMemberType(call.getType(), 0)),
                       emit.resize(call[2], 32), emit.word(0)});
}

static Rewrite retypeUser(Emitter &emit, const RetypedOp &site,
                          LLVMLayout &layout) {
  Operation *op = site.op;
  if (isa<LLVM::CallIntrinsicOp, LLVM::SelectOp>(op))
    return Rewrite::keep();
  if (isa<LLVM::AddrSpaceCastOp>(op) &&
      site.operand(0).getType() == site.newType)
    return site.operand(0);
  if (auto gep = dyn_cast<LLVM::GEPOp>(op); gep && isAggregate(site.newType)) {
    Place place = getPlace(emit, site.operand(0));
    GEPOffset step = layout.getOffset(gep);
    Value offset = emit.add(place.offset, step.constant);
    for (auto [index, stride] : step.terms)
      offset = emit.add(offset, emit.mul(emit.resize(index, 32, true), stride));
    return emit.compose(site.newType, {place.address, place.size, offset});
  }
  std::optional<Access> access = getAccess(op);
  if (!access || !getBytes(access->type))
    return emitError(op->getLoc(), "a buffer resource can only be offset, "
                                   "accessed, and passed on as a value");
  Place place = getPlace(emit, access->getAddress());
  if (!access->isAtomic && getMovedType(op)) {
    Value stored = access->writes ? site.operand(0) : nullptr;
    Value loaded = move(emit, place, access->type, stored, access->isVolatile);
    return stored ? Rewrite::erase() : loaded;
  }
  Value result = ifInside(emit, place, getBytes(access->type), site.oldType,
                          [&](Value address) {
                            Operation *copy = emit.clone(*op);
                            copy->setOperand(access->operand, address);
                            return site.oldType ? copy->getResult(0) : Value();
                          });
  return result ? result : Rewrite::erase();
}

LogicalResult amdgpu::splitBufferResources(mlir::ModuleOp module) {
  Builder builder(module);
  Type parts = LLVM::LLVMStructType::getLiteral(
      module.getContext(),
      {LLVM::LLVMPointerType::get(module.getContext(), kGlobal),
       builder.getI32Type(), builder.getI32Type()});
  auto convert = [&](Type type) {
    auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
    return pointer && llvm::is_contained({kBufferPointerSpace, kResourceSpace},
                                         pointer.getAddressSpace())
               ? parts
               : type;
  };
  LLVMLayout layout(module);
  Outcome outcome =
      retypeValues(module, convert, [&](Emitter &emit, const RetypedOp &site) {
        // The accesses that follow must see a new resource's members.
        if (std::optional<Intrinsic> known = Intrinsic::get(site.op);
            known && known->name == "amdgcn.make.buffer.rsrc") {
          site.op->getResult(0).setType(site.newType);
          Call call = {*known, emit, /*warpSize=*/0};
          return lowerResource(call);
        }
        return retypeUser(emit, site, layout);
      });
  return failure(outcome == Outcome::Failed);
}

static constexpr Rule kRules[] = {
    {"make.buffer.rsrc", lowerResource},
    {"raw.ptr.buffer.load", lowerMove},
    {"raw.ptr.buffer.store", lowerMove},
    {"raw.ptr.buffer.atomic.*", lowerAtomic},
    {"raw.ptr.buffer.load.lds", lowerLoadToShared},
    {"global.load.lds", lowerLoadToShared},
    {"load.to.lds", lowerLoadToShared},
};

ArrayRef<Rule> amdgpu::getBufferRules() { return kRules; }
