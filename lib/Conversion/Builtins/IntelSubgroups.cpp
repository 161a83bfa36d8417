//===- IntelSubgroups.cpp - Intel's shuffles and block accesses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target that asks for Intel's capabilities keeps these instructions. Any
// other gets core shuffles, and ordinary loads and stores.
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

static Value shuffle(BuiltinCall &call, Value value, Value source) {
  Value scope = call.word(Scope::Subgroup);
  return call.mapLanes(value.getType(), value, [&](Type type, ValueRange lane) {
    return call.emitOnBits(Inst::GroupNonUniformShuffle, type,
                           {scope, lane[0], source});
  });
}

static Value emulateShuffle(BuiltinCall &call, Inst inst) {
  Value operand = call.resize(call.arguments.back(), 32);
  if (inst == Inst::SubgroupShuffleINTEL)
    return shuffle(call, call[0], operand);
  Value own = call.builtIn(BuiltIn::SubgroupLocalInvocationId);
  if (inst == Inst::SubgroupShuffleXorINTEL)
    return shuffle(call, call[0], call.bitXor(own, operand));

  // The two values form a row that is twice as long as the subgroup. Going down
  // starts in its first half, and going up in its second.
  Value size = call.builtIn(BuiltIn::SubgroupMaxSize);
  Value place = inst == Inst::SubgroupShuffleDownINTEL
                    ? call.add(own, operand)
                    : call.sub(call.add(own, size), operand);
  Value isInFirst = call.ult(place, size);
  Value source = call.select(isInFirst, place, call.sub(place, size));
  Value first = shuffle(call, call[0], source);
  return call.select(isInFirst, first, shuffle(call, call[1], source));
}

/// Lane `k` of a work-item's value lies `k` subgroups after its first.
static Value emulateBlockAccess(BuiltinCall &call, Type data) {
  Type element = getElementTypeOrSelf(data);
  Value own = call.builtIn(BuiltIn::SubgroupLocalInvocationId);
  Value size = call.builtIn(BuiltIn::SubgroupMaxSize);
  SmallVector<Value> lanes;
  for (int64_t lane = 0; lane < getLaneCount(data); ++lane) {
    Value address = call.elementAddress(call[0], element,
                                        call.add(own, call.mul(size, lane)));
    if (call.resultType)
      lanes.push_back(call.create<LLVM::LoadOp>(element, address));
    else
      call.create<LLVM::StoreOp>(call.getLane(call[1], lane), address);
  }
  return call.resultType ? call.joinLanes(data, lanes) : nullptr;
}

static Value lowerShuffle(BuiltinCall &call, Inst inst) {
  if (!call.environment.intelShuffles)
    return emulateShuffle(call, inst);
  return call.emitOnBits(inst, call.resultType, call.arguments);
}

static Value lowerBlockAccess(BuiltinCall &call, Inst inst) {
  Type data = call.resultType ? call.resultType : call[1].getType();
  if (!call.environment.intelBlocks)
    return emulateBlockAccess(call, data);
  Value result = call.emitOnBits(inst, call.resultType, call.arguments);
  call.requirePointee(0, call.getBitsType(getElementTypeOrSelf(data)));
  return result;
}

/// These address an image by its bytes, which no core instruction can.
static Value lowerImageBlockAccess(BuiltinCall &call, Inst inst) {
  return call.emitOnBits(inst, call.resultType, call.arguments);
}

static constexpr Builtin kFunctions[] = {
    {"shuffle", "xxw", lowerShuffle, Inst::SubgroupShuffleINTEL},
    {"shuffle_down", "xxxw", lowerShuffle, Inst::SubgroupShuffleDownINTEL},
    {"shuffle_up", "xxxw", lowerShuffle, Inst::SubgroupShuffleUpINTEL},
    {"shuffle_xor", "xxw", lowerShuffle, Inst::SubgroupShuffleXorINTEL},
    {"block_read", "Xp", lowerBlockAccess, Inst::SubgroupBlockReadINTEL},
    {"block_write", "vpX", lowerBlockAccess, Inst::SubgroupBlockWriteINTEL},
    {"block_read", "XhI", lowerImageBlockAccess,
     Inst::SubgroupImageBlockReadINTEL},
    {"block_write", "vhIX", lowerImageBlockAccess,
     Inst::SubgroupImageBlockWriteINTEL},
};

Lowering builtins::findIntelSubgroup(const Signature &signature) {
  StringRef name = signature.getName();
  if (name.consume_front("__spirv_")) {
    for (const Builtin &row : kFunctions)
      if (getInfo(row.inst).name == name.split('_').first)
        return findInTable(row, row.name, signature);
    return nullptr;
  }
  if (!name.consume_front("intel_sub_group_"))
    return nullptr;
  // The rest of a name such as `block_read_us4` repeats the type.
  if (name.starts_with("block_"))
    name = name.rtrim("0123456789").split("_u").first;
  return findInTable(kFunctions, name, signature);
}
