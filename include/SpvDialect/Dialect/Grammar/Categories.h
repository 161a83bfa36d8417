//===- Categories.h - Sets of related instructions --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What several passes must know about an instruction, beyond its InstInfo.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_DIALECT_GRAMMAR_CATEGORIES_H
#define SPVDIALECT_DIALECT_GRAMMAR_CATEGORIES_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::spv {

inline bool isOneOf(Inst inst, std::initializer_list<Inst> set) {
  return llvm::is_contained(set, inst);
}

/// Includes both ends. The instructions of a set are in the order of their
/// opcodes, which never change.
inline bool isBetween(Inst inst, Inst first, Inst last) {
  return first <= inst && inst <= last;
}

/// Whether `inst` tests for less or greater, with or without equality.
inline bool comparesOrder(Inst inst) {
  return isBetween(inst, Inst::UGreaterThan, Inst::SLessThanEqual) ||
         isBetween(inst, Inst::FOrdLessThan, Inst::FUnordGreaterThanEqual);
}

inline bool comparesEquality(Inst inst) {
  return isBetween(inst, Inst::FOrdEqual, Inst::FUnordNotEqual) ||
         isOneOf(inst, {Inst::IEqual, Inst::INotEqual, Inst::LogicalEqual,
                        Inst::LogicalNotEqual, Inst::PtrEqual,
                        Inst::PtrNotEqual, Inst::GroupNonUniformAllEqual});
}

/// Whether `inst` builds a composite, or reads or replaces one of its members.
inline bool movesMembers(Inst inst) {
  return isBetween(inst, Inst::CompositeConstruct, Inst::CompositeInsert) ||
         isOneOf(inst, {Inst::CompositeConstructReplicateEXT,
                        Inst::CompositeConstructContinuedINTEL,
                        Inst::CompositeConstructCoopMatQCOM,
                        Inst::CompositeExtractCoopMatQCOM});
}

/// Whether `inst` only rearranges the lanes of vectors.
inline bool movesLanes(Inst inst) {
  return isBetween(inst, Inst::VectorExtractDynamic, Inst::VectorShuffle);
}

inline bool isAtomicOnFlag(Inst inst) {
  return inst == Inst::AtomicFlagTestAndSet || inst == Inst::AtomicFlagClear;
}

inline bool convertsFromFloatToInteger(Inst inst) {
  return inst == Inst::ConvertFToU || inst == Inst::ConvertFToS;
}

inline bool convertsToFloat(Inst inst) {
  return isOneOf(inst, {Inst::ConvertSToF, Inst::ConvertUToF, Inst::FConvert});
}

/// Whether `inst` is a conversion that saturates without a decoration.
inline bool alwaysSaturates(Inst inst) {
  return inst == Inst::SatConvertSToU || inst == Inst::SatConvertUToS;
}

/// Whether `inst` is one of OpenCL.std's vload and vstore instructions.
inline bool isVectorAccess(Inst inst) {
  return isBetween(inst, Inst::CL_vloadn, Inst::CL_vstorea_halfn_r);
}

inline bool isVectorLoad(Inst inst) {
  return isOneOf(inst, {Inst::CL_vloadn, Inst::CL_vload_half,
                        Inst::CL_vload_halfn, Inst::CL_vloada_halfn});
}

/// Whether `inst` is a vector access that converts to or from halves in memory.
inline bool accessesHalves(Inst inst) {
  return isBetween(inst, Inst::CL_vload_half, Inst::CL_vstorea_halfn_r);
}

/// Whether those halves are aligned as a whole vector is.
inline bool accessesAlignedHalves(Inst inst) {
  return isBetween(inst, Inst::CL_vloada_halfn, Inst::CL_vstorea_halfn_r);
}

} // namespace mlir::spv

#endif // SPVDIALECT_DIALECT_GRAMMAR_CATEGORIES_H
