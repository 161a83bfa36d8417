//===- Variables.cpp - OpenCL's built-in variables ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Builtins/Variables.h"

#include "SpvDialect/Dialect/Grammar/Grammar.h"

namespace mlir::spv::builtins {

static constexpr Variable kVariables[] = {
    {BuiltIn::GlobalInvocationId, Shape::Ids, "get_global_id", "thread.id"},
    {BuiltIn::LocalInvocationId, Shape::Ids, "get_local_id",
     "thread.id.in.group"},
    {BuiltIn::WorkgroupId, Shape::Ids, "get_group_id", "group.id"},
    {BuiltIn::GlobalOffset, Shape::Ids, "get_global_offset", "global.offset"},
    {BuiltIn::GlobalSize, Shape::Sizes, "get_global_size", "global.size"},
    {BuiltIn::WorkgroupSize, Shape::Sizes, "get_local_size", "workgroup.size"},
    {BuiltIn::EnqueuedWorkgroupSize, Shape::Sizes, "get_enqueued_local_size"},
    {BuiltIn::NumWorkgroups, Shape::Sizes, "get_num_groups", "num.workgroups"},
    {BuiltIn::GlobalLinearId, Shape::Index, "get_global_linear_id"},
    {BuiltIn::LocalInvocationIndex, Shape::Index, "get_local_linear_id",
     "flattened.thread.id.in.group"},
    {BuiltIn::WorkDim, Shape::Word, "get_work_dim"},
    {BuiltIn::SubgroupSize, Shape::Word, "get_sub_group_size", "subgroup.size"},
    {BuiltIn::SubgroupMaxSize, Shape::Word, "get_max_sub_group_size",
     "subgroup.max.size"},
    {BuiltIn::NumSubgroups, Shape::Word, "get_num_sub_groups", "num.subgroups"},
    {BuiltIn::NumEnqueuedSubgroups, Shape::Word, "get_enqueued_num_sub_groups"},
    {BuiltIn::SubgroupId, Shape::Word, "get_sub_group_id", "subgroup.id"},
    {BuiltIn::SubgroupLocalInvocationId, Shape::Word, "get_sub_group_local_id",
     "subgroup.local.invocation.id"},
    {BuiltIn::SubgroupEqMask, Shape::Mask, "get_sub_group_eq_mask"},
    {BuiltIn::SubgroupGeMask, Shape::Mask, "get_sub_group_ge_mask"},
    {BuiltIn::SubgroupGtMask, Shape::Mask, "get_sub_group_gt_mask"},
    {BuiltIn::SubgroupLeMask, Shape::Mask, "get_sub_group_le_mask"},
    {BuiltIn::SubgroupLtMask, Shape::Mask, "get_sub_group_lt_mask"},
};

ArrayRef<Variable> getVariables() { return kVariables; }

const Variable *lookupVariable(StringRef name) {
  name.consume_back("KHR");
  const Variable *found = llvm::find_if(kVariables, [&](const Variable &row) {
    return stringifyBuiltIn(row.builtIn) == name || row.intrinsic == name;
  });
  return name.empty() || found == std::end(kVariables) ? nullptr : found;
}

bool isSpirvName(StringRef name) {
  if (!name.consume_front("__spirv_"))
    return false;
  if (name.consume_front("ocl_"))
    return lookupInstruction(InstructionSet::OpenCL, name.split("_R").first);
  StringRef stem = name.split('_').first;
  if (stem.consume_front("BuiltIn"))
    return getInfo(OperandKind::BuiltIn).lookup(stem);
  return lookupInstruction(InstructionSet::Core, stem) || lookupVariable(stem);
}

} // namespace mlir::spv::builtins
