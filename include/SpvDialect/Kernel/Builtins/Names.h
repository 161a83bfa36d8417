//===- Names.h - OpenCL C's names for instructions --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_NAMES_H
#define SPVDIALECT_KERNEL_BUILTINS_NAMES_H

#include "SpvDialect/Dialect/Grammar/Grammar.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Builtins/Signature.h"

namespace mlir::spv::builtins {

/// A table of the builtins that stand for an instruction. The lowering of calls
/// and the conversion back to LLVM IR read it in opposite directions.
enum class Family : uint8_t {
  /// Leaves out the OpenCL.std instructions that have their builtin's name.
  Math,
  /// OpenCL 1.2's atomics, without "atomic_".
  RelaxedAtomic,
  /// C11's atomics, without "atomic_" and "_explicit".
  OrderedAtomic,
  /// The group functions other than reductions and scans, without "work_group_"
  /// or "sub_group_".
  Collective,
  /// The operator that ends the name of a reduction or scan. The instructions
  /// are the non-uniform ones.
  Reduction,
  Image,
  Enqueue,
};

/// The instruction for the overload of `name` that has this signature.
std::optional<Inst> findInstruction(Family family, StringRef name,
                                    const Signature &signature);

/// The first builtin that stands for `inst`, or an empty name.
StringRef getBuiltinName(Family family, Inst inst);

/// How OpenCL C writes one of SPIR-V's enumerants as part of a name.
template <typename Enum>
struct Spelling {
  Enum value;
  StringLiteral text;
};

inline constexpr Spelling<FPRoundingMode> kRoundingSuffixes[] = {
    {FPRoundingMode::RTE, "_rte"},
    {FPRoundingMode::RTZ, "_rtz"},
    {FPRoundingMode::RTP, "_rtp"},
    {FPRoundingMode::RTN, "_rtn"}};

inline constexpr Spelling<GroupOperation> kReductionPrefixes[] = {
    {GroupOperation::Reduce, "reduce_"},
    {GroupOperation::InclusiveScan, "scan_inclusive_"},
    {GroupOperation::ExclusiveScan, "scan_exclusive_"},
    {GroupOperation::ClusteredReduce, "clustered_reduce_"}};

/// The builtins for GroupNonUniformBallotBitCount, without "sub_group_".
inline constexpr Spelling<GroupOperation> kBallotCounts[] = {
    {GroupOperation::Reduce, "ballot_bit_count"},
    {GroupOperation::InclusiveScan, "ballot_inclusive_scan"},
    {GroupOperation::ExclusiveScan, "ballot_exclusive_scan"}};

/// What follows "clock_read_" or "clock_read_hilo_".
inline constexpr Spelling<Scope> kClockScopes[] = {
    {Scope::Device, "device"},
    {Scope::Workgroup, "work_group"},
    {Scope::Subgroup, "sub_group"}};

/// The access to an image or a pipe, in a mangled name and in the source.
inline constexpr Spelling<AccessQualifier> kAccessSuffixes[] = {
    {AccessQualifier::ReadOnly, "_ro"},
    {AccessQualifier::WriteOnly, "_wo"},
    {AccessQualifier::ReadWrite, "_rw"}};
inline constexpr Spelling<AccessQualifier> kAccessKeywords[] = {
    {AccessQualifier::ReadOnly, "read_only"},
    {AccessQualifier::WriteOnly, "write_only"},
    {AccessQualifier::ReadWrite, "read_write"}};

/// The text for `value`, which is empty if OpenCL C has none.
template <typename Enum, size_t Size>
StringRef spell(const Spelling<Enum> (&table)[Size], Enum value) {
  for (const Spelling<Enum> &row : table)
    if (row.value == value)
      return row.text;
  return {};
}

/// Removes a text of `table` from the front of `name`, and gives its value.
template <typename Enum, size_t Size>
std::optional<Enum> consumeSpelling(const Spelling<Enum> (&table)[Size],
                                    StringRef &name) {
  for (const Spelling<Enum> &row : table)
    if (name.consume_front(row.text))
      return row.value;
  return std::nullopt;
}

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_NAMES_H
