//===- Names.cpp - OpenCL C's names for instructions ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Builtins/Names.h"

namespace mlir::spv::builtins {

namespace {
struct Overload {
  StringLiteral name;
  /// See Signature::matches.
  StringLiteral shape;
  Inst inst;
  /// Takes the place of `inst` if the first parameter is unsigned.
  Inst unsignedInst = inst;
};
} // namespace

static constexpr Overload kMathNames[] = {
    {"fmax", "fft", Inst::CL_fmax},
    {"fmin", "fft", Inst::CL_fmin},
    {"ldexp", "ffn", Inst::CL_ldexp},
    {"pown", "ffn", Inst::CL_pown},
    {"rootn", "ffn", Inst::CL_rootn},
    {"clamp", "fftt", Inst::CL_fclamp},
    {"max", "fft", Inst::CL_fmax_common},
    {"min", "fft", Inst::CL_fmin_common},
    {"mix", "ffft", Inst::CL_mix},
    {"step", "ftf", Inst::CL_step},
    {"smoothstep", "fttf", Inst::CL_smoothstep},

    {"clamp", "iitt", Inst::CL_s_clamp, Inst::CL_u_clamp},
    {"max", "iit", Inst::CL_s_max, Inst::CL_u_max},
    {"min", "iit", Inst::CL_s_min, Inst::CL_u_min},
    {"abs", "ii", Inst::CL_s_abs, Inst::CL_u_abs},
    {"abs_diff", "iii", Inst::CL_s_abs_diff, Inst::CL_u_abs_diff},
    {"add_sat", "iii", Inst::CL_s_add_sat, Inst::CL_u_add_sat},
    {"sub_sat", "iii", Inst::CL_s_sub_sat, Inst::CL_u_sub_sat},
    {"hadd", "iii", Inst::CL_s_hadd, Inst::CL_u_hadd},
    {"rhadd", "iii", Inst::CL_s_rhadd, Inst::CL_u_rhadd},
    {"mul_hi", "iii", Inst::CL_s_mul_hi, Inst::CL_u_mul_hi},
    {"mul24", "iii", Inst::CL_s_mul24, Inst::CL_u_mul24},
    {"mad_hi", "iiii", Inst::CL_s_mad_hi, Inst::CL_u_mad_hi},
    {"mad_sat", "iiii", Inst::CL_s_mad_sat, Inst::CL_u_mad_sat},
    {"mad24", "iiii", Inst::CL_s_mad24, Inst::CL_u_mad24},
    {"upsample", "mii", Inst::CL_s_upsample, Inst::CL_u_upsample},
    {"bitfield_insert", "iiiww", Inst::BitFieldInsert},
    {"bitfield_extract_signed", "iiww", Inst::BitFieldSExtract},
    {"bitfield_extract_unsigned", "iiww", Inst::BitFieldUExtract},

    {"dot", "sff", Inst::Dot},

    {"isfinite", "mf", Inst::IsFinite},
    {"isinf", "mf", Inst::IsInf},
    {"isnan", "mf", Inst::IsNan},
    {"isnormal", "mf", Inst::IsNormal},
    {"signbit", "mf", Inst::SignBitSet},
    {"any", "wI", Inst::Any},
    {"all", "wI", Inst::All},
};

static constexpr Overload kRelaxedAtomicNames[] = {
    {"add", "ipi", Inst::AtomicIAdd},
    {"sub", "ipi", Inst::AtomicISub},
    {"and", "ipi", Inst::AtomicAnd},
    {"or", "ipi", Inst::AtomicOr},
    {"xor", "ipi", Inst::AtomicXor},
    {"min", "ipi", Inst::AtomicSMin, Inst::AtomicUMin},
    {"max", "ipi", Inst::AtomicSMax, Inst::AtomicUMax},
    {"inc", "ip", Inst::AtomicIIncrement},
    {"dec", "ip", Inst::AtomicIDecrement},
    {"xchg", "xpx", Inst::AtomicExchange},
    {"cmpxchg", "ipii", Inst::AtomicCompareExchange},
};

static constexpr Overload kOrderedAtomicNames[] = {
    {"load", "xp|w|w", Inst::AtomicLoad},
    {"store", "vpx|w|w", Inst::AtomicStore},
    {"exchange", "xpx|w|w", Inst::AtomicExchange},
    {"compare_exchange_strong", "wppx|ww|w", Inst::AtomicCompareExchange},
    {"compare_exchange_weak", "wppx|ww|w", Inst::AtomicCompareExchange},
    {"flag_test_and_set", "wp|w|w", Inst::AtomicFlagTestAndSet},
    {"flag_clear", "vp|w|w", Inst::AtomicFlagClear},
    {"fetch_add", "ipi|w|w", Inst::AtomicIAdd},
    {"fetch_sub", "ipi|w|w", Inst::AtomicISub},
    {"fetch_and", "ipi|w|w", Inst::AtomicAnd},
    {"fetch_or", "ipi|w|w", Inst::AtomicOr},
    {"fetch_xor", "ipi|w|w", Inst::AtomicXor},
    {"fetch_min", "ipi|w|w", Inst::AtomicSMin, Inst::AtomicUMin},
    {"fetch_max", "ipi|w|w", Inst::AtomicSMax, Inst::AtomicUMax},
};

static constexpr Overload kCollectiveNames[] = {
    {"all", "ww", Inst::GroupAll},
    {"any", "ww", Inst::GroupAny},
    {"broadcast", "xxw|w|w", Inst::GroupBroadcast},
    {"elect", "w", Inst::GroupNonUniformElect},
    {"non_uniform_all", "ww", Inst::GroupNonUniformAll},
    {"non_uniform_any", "ww", Inst::GroupNonUniformAny},
    {"non_uniform_all_equal", "wX", Inst::GroupNonUniformAllEqual},
    {"non_uniform_broadcast", "xxw", Inst::GroupNonUniformBroadcast},
    {"broadcast_first", "xx", Inst::GroupNonUniformBroadcastFirst},
    {"ballot", "Iw", Inst::GroupNonUniformBallot},
    {"inverse_ballot", "wI", Inst::GroupNonUniformInverseBallot},
    {"ballot_bit_extract", "wIw", Inst::GroupNonUniformBallotBitExtract},
    {"ballot_find_lsb", "wI", Inst::GroupNonUniformBallotFindLSB},
    {"ballot_find_msb", "wI", Inst::GroupNonUniformBallotFindMSB},
    {"shuffle", "xxw", Inst::GroupNonUniformShuffle},
    {"shuffle_xor", "xxw", Inst::GroupNonUniformShuffleXor},
    {"shuffle_up", "xxw", Inst::GroupNonUniformShuffleUp},
    {"shuffle_down", "xxw", Inst::GroupNonUniformShuffleDown},
    {"rotate", "xxw", Inst::GroupNonUniformRotateKHR},
    {"clustered_rotate", "xxww", Inst::GroupNonUniformRotateKHR},
};

static constexpr Overload kReductionNames[] = {
    {"add", "ff|w", Inst::GroupNonUniformFAdd},
    {"mul", "ff|w", Inst::GroupNonUniformFMul},
    {"min", "ff|w", Inst::GroupNonUniformFMin},
    {"max", "ff|w", Inst::GroupNonUniformFMax},
    {"add", "ii|w", Inst::GroupNonUniformIAdd},
    {"mul", "ii|w", Inst::GroupNonUniformIMul},
    {"min", "ii|w", Inst::GroupNonUniformSMin, Inst::GroupNonUniformUMin},
    {"max", "ii|w", Inst::GroupNonUniformSMax, Inst::GroupNonUniformUMax},
    {"and", "xx|w", Inst::GroupNonUniformBitwiseAnd},
    {"or", "xx|w", Inst::GroupNonUniformBitwiseOr},
    {"xor", "xx|w", Inst::GroupNonUniformBitwiseXor},
    {"logical_and", "xx|w", Inst::GroupNonUniformLogicalAnd},
    {"logical_or", "xx|w", Inst::GroupNonUniformLogicalOr},
    {"logical_xor", "xx|w", Inst::GroupNonUniformLogicalXor},
};

static constexpr Overload kImageNames[] = {
    {"read_image", "XhhX|F|F", Inst::ImageSampleExplicitLod},
    {"read_image", "XhI|w", Inst::ImageRead},
    {"write_image", "vhIX|X", Inst::ImageWrite},
    {"get_image_channel_order", "wh", Inst::ImageQueryOrder},
    {"get_image_channel_data_type", "wh", Inst::ImageQueryFormat},
    {"get_image_num_samples", "wh", Inst::ImageQuerySamples},
    {"get_image_num_mip_levels", "wh", Inst::ImageQueryLevels},
};

/// The names that start with two underscores are those that clang calls.
static constexpr Overload kEnqueueNames[] = {
    {"__read_pipe_2", "whpww", Inst::ReadPipe},
    {"__write_pipe_2", "whpww", Inst::WritePipe},
    {"__read_pipe_4", "whhwpww", Inst::ReservedReadPipe},
    {"__write_pipe_4", "whhwpww", Inst::ReservedWritePipe},
    {"__reserve_read_pipe", "hhwww", Inst::ReserveReadPipePackets},
    {"__reserve_write_pipe", "hhwww", Inst::ReserveWritePipePackets},
    {"__commit_read_pipe", "vhhww", Inst::CommitReadPipe},
    {"__commit_write_pipe", "vhhww", Inst::CommitWritePipe},
    {"__work_group_reserve_read_pipe", "hhwww",
     Inst::GroupReserveReadPipePackets},
    {"__work_group_reserve_write_pipe", "hhwww",
     Inst::GroupReserveWritePipePackets},
    {"__work_group_commit_read_pipe", "vhhww", Inst::GroupCommitReadPipe},
    {"__work_group_commit_write_pipe", "vhhww", Inst::GroupCommitWritePipe},
    {"__sub_group_reserve_read_pipe", "hhwww",
     Inst::GroupReserveReadPipePackets},
    {"__sub_group_reserve_write_pipe", "hhwww",
     Inst::GroupReserveWritePipePackets},
    {"__sub_group_commit_read_pipe", "vhhww", Inst::GroupCommitReadPipe},
    {"__sub_group_commit_write_pipe", "vhhww", Inst::GroupCommitWritePipe},
    {"__get_pipe_num_packets_ro", "whww", Inst::GetNumPipePackets},
    {"__get_pipe_num_packets_wo", "whww", Inst::GetNumPipePackets},
    {"__get_pipe_max_packets_ro", "whww", Inst::GetMaxPipePackets},
    {"__get_pipe_max_packets_wo", "whww", Inst::GetMaxPipePackets},
    {"is_valid_reserve_id", "wh", Inst::IsValidReserveId},

    {"get_default_queue", "h", Inst::GetDefaultQueue},
    {"create_user_event", "h", Inst::CreateUserEvent},
    {"retain_event", "vh", Inst::RetainEvent},
    {"release_event", "vh", Inst::ReleaseEvent},
    {"is_valid_event", "wh", Inst::IsValidEvent},
    {"set_user_event_status", "vhw", Inst::SetUserEventStatus},
    {"capture_event_profiling_info", "vhwp", Inst::CaptureEventProfilingInfo},
    {"enqueue_marker", "whwpp", Inst::EnqueueMarker},
    {"ndrange_1D", "?w|w|w", Inst::BuildNDRange},
    {"ndrange_2D", "?p|p|p", Inst::BuildNDRange},
    {"ndrange_3D", "?p|p|p", Inst::BuildNDRange},

    {"__enqueue_kernel_basic", "whwppp", Inst::EnqueueKernel},
    {"__enqueue_kernel_varargs", "whwpppwp", Inst::EnqueueKernel},
    {"__enqueue_kernel_basic_events", "whwpwpppp", Inst::EnqueueKernel},
    {"__enqueue_kernel_events_varargs", "whwpwppppwp", Inst::EnqueueKernel},
    {"__get_kernel_work_group_size_impl", "wpp", Inst::GetKernelWorkGroupSize},
    {"__get_kernel_preferred_work_group_size_multiple_impl", "wpp",
     Inst::GetKernelPreferredWorkGroupSizeMultiple},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", "wppp",
     Inst::GetKernelNDrangeMaxSubGroupSize},
    {"__get_kernel_sub_group_count_for_ndrange_impl", "wppp",
     Inst::GetKernelNDrangeSubGroupCount},
};

static ArrayRef<Overload> getOverloads(Family family) {
  switch (family) {
  case Family::Math:
    return kMathNames;
  case Family::RelaxedAtomic:
    return kRelaxedAtomicNames;
  case Family::OrderedAtomic:
    return kOrderedAtomicNames;
  case Family::Collective:
    return kCollectiveNames;
  case Family::Reduction:
    return kReductionNames;
  case Family::Image:
    return kImageNames;
  case Family::Enqueue:
    return kEnqueueNames;
  }
  llvm_unreachable("unknown family");
}

std::optional<Inst> findInstruction(Family family, StringRef name,
                                    const Signature &signature) {
  for (const Overload &row : getOverloads(family))
    if (row.name == name && signature.matches(row.shape))
      return signature.isUnsigned(0) ? row.unsignedInst : row.inst;
  return std::nullopt;
}

StringRef getBuiltinName(Family family, Inst inst) {
  for (const Overload &row : getOverloads(family))
    if (row.inst == inst || row.unsignedInst == inst)
      return row.name;
  return {};
}

} // namespace mlir::spv::builtins
