//===- Integers.cpp - The libraries' functions on integers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LibraryCall.h"

namespace mlir::spv::libraries {

/// OCKL's functions tell their sign by a suffix. Their names here have a `?`
/// where the letter for it goes.
static std::string spellWithSign(const LibraryCall &call) {
  std::string name = call.name.str();
  llvm::replace(name, '?', call.isUnsigned ? 'u' : 's');
  return name;
}

static Value lowerToIntrinsic(LibraryCall &call) {
  return call.resize(call.intrinsic(spellWithSign(call), call.arguments),
                     getWidth(call.type));
}

static Value lowerToOpenCL(LibraryCall &call) {
  return call.callOpenCL(spellWithSign(call), call.type, call.arguments);
}

static Value lowerFindFirstSet(LibraryCall &call) {
  Value place = call.add(call.intrinsic("cttz", call[0]), 1);
  return call.resize(call.select(call.eq(call[0], 0), 0, place),
                     getWidth(call.type));
}

/// OpenCL's `mul24` is undefined beyond 24 bits, where these ignore the rest.
static Value lowerShortProduct(LibraryCall &call) {
  if (!call.type.isInteger(32))
    return nullptr;
  bool isUnsigned = call.isUnsigned || call.name == "umul24";
  auto shorten = [&](Value value) {
    return isUnsigned ? call.bitAnd(value, 0xffffff)
                      : call.ashr(call.shl(value, 8), 8);
  };
  return call.mul(shorten(call[0]), shorten(call[1]));
}

static Value emitDistance(Emitter &emit, Value lhs, Value rhs, bool isSigned) {
  return emit.select(emit.compare(withSign(Predicate::ult, isSigned), lhs, rhs),
                     emit.sub(rhs, lhs), emit.sub(lhs, rhs));
}

static Value lowerSumOfDistance(LibraryCall &call) {
  return call.add(emitDistance(call, call[0], call[1], call.name == "sad"),
                  call[2]);
}

/// Each nibble of the selector picks one of eight bytes.
static Value lowerBytePermutation(LibraryCall &call) {
  if (!call.type.isInteger(32))
    return nullptr;
  Value result = call.word(0);
  for (int64_t place = 0; place < 4; ++place) {
    Value nibble = call.lshr(call[2], 4 * place);
    Value source =
        call.select(call.eq(call.bitAnd(nibble, 4), 0), call[0], call[1]);
    Value byte = call.bitAnd(
        call.lshr(source, call.shl(call.bitAnd(nibble, 3), 3)), 0xff);
    result = call.bitOr(result, call.shl(byte, 8 * place));
  }
  return result;
}

//===----------------------------------------------------------------------===//
// Integers that are packed in a word
//===----------------------------------------------------------------------===//

/// The `count` members of a word or a vector, each widened to `width` bits.
static SmallVector<Value> unpack(Emitter &emit, Value packed, unsigned count,
                                 bool isSigned, unsigned width) {
  SmallVector<Value> members = emit.lanes(packed);
  if (members.size() == 1) {
    int64_t bits = 32 / count;
    members.clear();
    for (int64_t end = bits; end <= 32; end += bits) {
      Value top = emit.shl(emit.resize(packed, 32), 32 - end);
      members.push_back(isSigned ? emit.ashr(top, 32 - bits)
                                 : emit.lshr(top, 32 - bits));
    }
  }
  for (Value &member : members)
    member = emit.resize(member, width, isSigned);
  return members;
}

static Value clamp(Emitter &emit, Value value, unsigned bits, bool isSigned) {
  int64_t end = int64_t(1) << (bits - isSigned);
  return emit.pick(Predicate::sgt, emit.pick(Predicate::slt, value, end - 1),
                   isSigned ? -end : 0);
}

/// OCKL's `sdot4` and its like, whose last argument asks to saturate.
static Value lowerIntegerDot(LibraryCall &call) {
  bool isSigned = call.name.starts_with("s");
  unsigned count = call.name.back() - '0';
  // Only the products of 16-bit members can overflow before the last sum.
  unsigned width = count == 2 ? 64 : 32;
  Value sum = call.zero(call.getIntegerType(width));
  for (auto [lhs, rhs] :
       llvm::zip(unpack(call, call[0], count, isSigned, width),
                 unpack(call, call[1], count, isSigned, width)))
    sum = call.add(sum, call.mul(lhs, rhs));
  Value addend = call.resize(call.resize(call[2], 32), width, isSigned);
  Value wrapped = call.add(sum, addend);
  Value saturated =
      width == 64
          ? clamp(call, wrapped, 32, isSigned)
          : call.intrinsic(isSigned ? "sadd.sat" : "uadd.sat", {sum, addend});
  return call.resize(call.select(call.ne(call[3], 0), saturated, wrapped), 32);
}

static Value lowerHalfDot(LibraryCall &call) {
  if (!call.type.isF32() || call[0].getType() != call[1].getType() ||
      getWidth(call[0]) != 16)
    return nullptr;
  Value sum = call[2];
  for (auto [lhs, rhs] : llvm::zip(call.lanes(call[0]), call.lanes(call[1])))
    sum = call.intrinsic("fmuladd",
                         {call.create<LLVM::FPExtOp>(call.type, lhs),
                          call.create<LLVM::FPExtOp>(call.type, rhs), sum});
  Value positive = call.intrinsic("maxnum", {sum, call.zero(call.type)});
  Value clamped =
      call.intrinsic("minnum", {positive, call.floatConstant(call.type, 1)});
  return call.select(call.ne(call[3], 0), clamped, sum);
}

/// One member of CUDA's `vadd4` or its like, on operands that are extended to
/// 32 bits. `operation` has lost its suffixes.
static Value computeMember(Emitter &emit, StringRef operation, Value lhs,
                           Value rhs) {
  if (operation == "abs")
    return emit.intrinsic("abs", lhs);
  if (operation == "neg")
    return emit.negate(lhs);
  if (operation == "add")
    return emit.add(lhs, rhs);
  if (operation == "sub")
    return emit.sub(lhs, rhs);
  if (operation == "hadd")
    return emit.ashr(emit.add(lhs, rhs), 1);
  if (operation == "avg") {
    // It rounds away from zero.
    Value sum = emit.add(lhs, rhs);
    return emit.ashr(emit.select(emit.isNegative(sum), sum, emit.add(sum, 1)),
                     1);
  }
  if (operation == "absdiff" || operation == "sad")
    return emitDistance(emit, lhs, rhs, /*isSigned=*/true);
  if (operation == "max" || operation == "min")
    return emit.pick(operation == "max" ? Predicate::sgt : Predicate::slt, lhs,
                     rhs);
  StringRef relation = operation.take_back(2);
  Predicate predicate = *LLVM::symbolizeICmpPredicate(
      relation == "eq" || relation == "ne" ? relation.str()
                                           : ("s" + relation).str());
  return emit.resize(emit.compare(predicate, lhs, rhs), 32,
                     /*isSigned=*/operation.starts_with("cmp"));
}

/// Takes v<operation>[s|u][s]<count>, where the letters give the sign and ask
/// to saturate.
static Value lowerPacked(LibraryCall &call) {
  unsigned count = call.name.back() - '0';
  int64_t bits = 32 / count;
  StringRef operation = call.name.drop_front().drop_back();
  bool isSigned = true, saturates = false;
  if (operation != "abs") {
    saturates = operation.ends_with("ss") || operation.ends_with("us");
    operation = operation.drop_back(saturates);
    isSigned = !operation.consume_back("u");
    if (isSigned)
      operation.consume_back("s");
  }
  Value result = call.word(0);
  int64_t shift = 0;
  for (auto [lhs, rhs] :
       llvm::zip(unpack(call, call[0], count, isSigned, 32),
                 unpack(call, call.arguments.back(), count, isSigned, 32))) {
    Value member = computeMember(call, operation, lhs, rhs);
    if (saturates)
      member = clamp(call, member, bits, isSigned);
    if (operation != "sad")
      member = call.shl(call.bitAnd(member, (1 << bits) - 1), shift);
    result = call.add(result, member);
    shift += bits;
  }
  return result;
}

ArrayRef<Functions> getIntegerFunctions() {
  static constexpr Functions kTable[] = {
      {kC | kLibdevice, "abs labs llabs", "ii", lowerToIntrinsic, "abs"},
      {kLibdevice, "max llmax", "iii", lowerToIntrinsic, "smax"},
      {kLibdevice, "min llmin", "iii", lowerToIntrinsic, "smin"},
      {kLibdevice, "umax ullmax", "iii", lowerToIntrinsic, "umax"},
      {kLibdevice, "umin ullmin", "iii", lowerToIntrinsic, "umin"},
      {kLibdevice, "brev brevll", "ii", lowerToIntrinsic, "bitreverse"},
      {kOCKL, "bitrev", "ii", lowerToIntrinsic, "bitreverse"},
      {kLibdevice | kOCKL, "clz clzll", "ww", lowerToIntrinsic, "ctlz"},
      {kOCKL, "ctz", "ww", lowerToIntrinsic, "cttz"},
      {kLibdevice | kOCKL, "popc popcll popcount", "ww", lowerToIntrinsic,
       "ctpop"},
      {kC | kLibdevice, "ffs ffsl ffsll", "ww", lowerFindFirstSet},
      {kOCKL, "add_sat", "iii", lowerToIntrinsic, "?add.sat"},
      {kOCKL, "sub_sat", "iii", lowerToIntrinsic, "?sub.sat"},
      {kLibdevice, "hadd", "iii", lowerToOpenCL, "s_hadd"},
      {kLibdevice, "rhadd", "iii", lowerToOpenCL, "s_rhadd"},
      {kLibdevice, "uhadd", "iii", lowerToOpenCL, "u_hadd"},
      {kLibdevice, "urhadd", "iii", lowerToOpenCL, "u_rhadd"},
      {kLibdevice, "mulhi mul64hi", "iii", lowerToOpenCL, "s_mul_hi"},
      {kLibdevice, "umulhi umul64hi", "iii", lowerToOpenCL, "u_mul_hi"},
      {kOCKL, "mul_hi", "iii", lowerToOpenCL, "?_mul_hi"},
      {kLibdevice | kOCKL, "mul24 umul24", "iii", lowerShortProduct},
      {kLibdevice, "sad usad", "iiii", lowerSumOfDistance},
      {kOCKL, "sadd", "iiii", lowerSumOfDistance, "usad"},
      {kLibdevice, "byte_perm", "iiii", lowerBytePermutation},

      {kOCKL, "sdot2 sdot4 sdot8 udot2 udot4 udot8", "wiiww", lowerIntegerDot},
      {kOCKL, "fdot2", "fFFfw", lowerHalfDot},
      {kLibdevice, "vabs2 vabs4 vabsss2 vabsss4 vneg2 vneg4 vnegss2 vnegss4",
       "ii", lowerPacked},
      {kLibdevice,
       "vabsdiffs2 vabsdiffs4 vabsdiffu2 vabsdiffu4 vadd2 vadd4 vaddss2 "
       "vaddss4 vaddus2 vaddus4 vavgs2 vavgs4 vavgu2 vavgu4 vcmpeq2 vcmpeq4 "
       "vcmpges2 vcmpges4 vcmpgeu2 vcmpgeu4 vcmpgts2 vcmpgts4 vcmpgtu2 "
       "vcmpgtu4 vcmples2 vcmples4 vcmpleu2 vcmpleu4 vcmplts2 vcmplts4 "
       "vcmpltu2 vcmpltu4 vcmpne2 vcmpne4 vhaddu2 vhaddu4 vmaxs2 vmaxs4 vmaxu2 "
       "vmaxu4 vmins2 vmins4 vminu2 vminu4 vsads2 vsads4 vsadu2 vsadu4 vseteq2 "
       "vseteq4 vsetges2 vsetges4 vsetgeu2 vsetgeu4 vsetgts2 vsetgts4 vsetgtu2 "
       "vsetgtu4 vsetles2 vsetles4 vsetleu2 vsetleu4 vsetlts2 vsetlts4 "
       "vsetltu2 vsetltu4 vsetne2 vsetne4 vsub2 vsub4 vsubss2 vsubss4 vsubus2 "
       "vsubus4",
       "iii", lowerPacked},
  };
  return kTable;
}

} // namespace mlir::spv::libraries
