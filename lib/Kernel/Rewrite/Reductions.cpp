//===- Reductions.cpp - What group operations combine with ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Reductions.h"

using namespace mlir;
using namespace mlir::spv;
using Identity = Reduction::Identity;

static constexpr bool kFloats = true;
static constexpr Reduction kReductions[] = {
    {Inst::GroupIAdd, Inst::GroupNonUniformIAdd, "add", Identity::Zero},
    {Inst::GroupFAdd, Inst::GroupNonUniformFAdd, "fadd", Identity::Zero,
     kFloats},
    {Inst::GroupIMulKHR, Inst::GroupNonUniformIMul, "mul", Identity::One},
    {Inst::GroupFMulKHR, Inst::GroupNonUniformFMul, "fmul", Identity::One,
     kFloats},
    {Inst::GroupUMin, Inst::GroupNonUniformUMin, "intr.umin",
     Identity::AllOnes},
    {Inst::GroupSMin, Inst::GroupNonUniformSMin, "intr.smin",
     Identity::Highest},
    {Inst::GroupFMin, Inst::GroupNonUniformFMin, "intr.minnum",
     Identity::Highest, kFloats},
    {Inst::GroupUMax, Inst::GroupNonUniformUMax, "intr.umax", Identity::Zero},
    {Inst::GroupSMax, Inst::GroupNonUniformSMax, "intr.smax", Identity::Lowest},
    {Inst::GroupFMax, Inst::GroupNonUniformFMax, "intr.maxnum",
     Identity::Lowest, kFloats},
    {Inst::GroupBitwiseAndKHR, Inst::GroupNonUniformBitwiseAnd, "and",
     Identity::AllOnes},
    {Inst::GroupBitwiseOrKHR, Inst::GroupNonUniformBitwiseOr, "or",
     Identity::Zero},
    {Inst::GroupBitwiseXorKHR, Inst::GroupNonUniformBitwiseXor, "xor",
     Identity::Zero},
    {Inst::GroupLogicalAndKHR, Inst::GroupNonUniformLogicalAnd, "and",
     Identity::AllOnes},
    {Inst::GroupLogicalOrKHR, Inst::GroupNonUniformLogicalOr, "or",
     Identity::Zero},
    {Inst::GroupLogicalXorKHR, Inst::GroupNonUniformLogicalXor, "xor",
     Identity::Zero},
};

const Reduction *spv::findReduction(Inst inst) {
  if (inst == Inst::GroupAll)
    inst = Inst::GroupLogicalAndKHR;
  if (inst == Inst::GroupAny)
    inst = Inst::GroupLogicalOrKHR;
  for (const Reduction &reduction : kReductions)
    if (inst == reduction.groupInst || inst == reduction.subgroupInst)
      return &reduction;
  return nullptr;
}

Value Reduction::combine(Emitter &emit, Value lhs, Value rhs) const {
  return emit.createNamed(operation, lhs.getType(), {lhs, rhs});
}

Value Reduction::emitIdentity(Emitter &emit, Type type) const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  auto choose = [&](double real, const APInt &integer) {
    return takesFloats ? emit.floatConstant(type, real)
                       : emit.constant(type, integer);
  };
  unsigned width = getWidth(type);
  switch (identity) {
  case Identity::Zero:
    return choose(-0.0, APInt::getZero(width));
  case Identity::One:
    return choose(1, APInt(width, 1));
  case Identity::AllOnes:
    return emit.constant(type, -1);
  case Identity::Lowest:
    return choose(-kInfinity, APInt::getSignedMinValue(width));
  case Identity::Highest:
    return choose(kInfinity, APInt::getSignedMaxValue(width));
  }
  llvm_unreachable("unknown identity");
}
