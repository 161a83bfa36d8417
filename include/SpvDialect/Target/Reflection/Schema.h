//===- Schema.h - The names of the ABI's fields -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both the JSON and the kernel IR's attributes are read and written through
// these functions. `mapFields` shows each field of a struct to a mapper:
// through `always` if the JSON must have it, and otherwise through `field`,
// with its default if that is not zero. `getNames` spells the values of an enum
// in order.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_REFLECTION_SCHEMA_H
#define SPVDIALECT_TARGET_REFLECTION_SCHEMA_H

#include "SpvDialect/Target/Reflection/Reflection.h"

namespace mlir::spv::abi {

inline llvm::ArrayRef<llvm::StringLiteral> getNames(Kind) {
  static constexpr llvm::StringLiteral names[] = {"buffer",
                                                  "uniform_buffer",
                                                  "address",
                                                  "value",
                                                  "local",
                                                  "sampled_image",
                                                  "storage_image",
                                                  "uniform_texel_buffer",
                                                  "storage_texel_buffer",
                                                  "sampler"};
  return names;
}

inline llvm::ArrayRef<llvm::StringLiteral> getNames(Derivation::What) {
  static constexpr llvm::StringLiteral names[] = {
      "size",         "stride",       "offset", "channel_order",
      "channel_type", "sampler_bits", "alias"};
  return names;
}

inline llvm::ArrayRef<llvm::StringLiteral> getNames(Resource::Role) {
  static constexpr llvm::StringLiteral names[] = {"user", "globals", "printf",
                                                  "literal_sampler"};
  return names;
}

template <typename Mapper>
void mapFields(Mapper &m, Binding &binding) {
  m.always("set", binding.set);
  m.always("binding", binding.binding);
}

template <typename Mapper>
void mapFields(Mapper &m, Derivation &derivation) {
  m.always("what", derivation.what);
  m.always("argument", derivation.argument);
  m.field("dimension", derivation.dimension);
  m.field("element_bits", derivation.elementBits);
}

template <typename Mapper>
void mapFields(Mapper &m, NumberType &type) {
  m.always("name", type.name);
  m.always("bits", type.bits);
  m.field("lanes", type.lanes, 1);
}

template <typename Mapper>
void mapFields(Mapper &m, ArrayLayout &array) {
  m.field("shape", array.shape);
  m.field("strides", array.strides);
  m.field("offset", array.offset);
}

template <typename Mapper>
void mapFields(Mapper &m, MadeUpAddress &address) {
  m.always("spec_id", address.specId);
  m.always("value", address.value);
}

template <typename Mapper>
void mapFields(Mapper &m, Fault &fault) {
  m.field("message", fault.message);
  m.field("function", fault.function);
  m.field("file", fault.file);
  m.field("line", fault.line);
  m.field("column", fault.column);
}

template <typename Mapper>
void mapFields(Mapper &m, Variable &variable) {
  m.always("name", variable.name);
  m.always("size", variable.size);
  m.field("type", variable.type);
  m.field("resource", variable.resource);
  m.field("offset", variable.offset);
}

template <typename Mapper>
void mapFields(Mapper &m, SpecConstant &constant) {
  m.field("name", constant.name);
  m.always("id", constant.id);
  m.always("type", constant.type);
}

template <typename Mapper>
void mapFields(Mapper &m, Argument &argument) {
  m.field("name", argument.name);
  m.always("kind", argument.kind);
  m.field("binding", argument.binding);
  m.field("offset", argument.offset);
  m.field("size", argument.size);
  m.field("spec_id", argument.specId);
  m.field("max_size", argument.maxSize);
  m.field("min_size", argument.minSize);
  m.field("derivation", argument.derivation);
  m.field("type", argument.type);
  m.field("array", argument.array);
  m.field("read_only", argument.isReadOnly);
  m.field("made_up_address", argument.madeUpAddress);
  m.field("pointers", argument.pointers);
}

template <typename Mapper>
void mapFields(Mapper &m, Resource &resource) {
  m.field("name", resource.name);
  m.always("role", resource.role);
  m.always("kind", resource.kind);
  m.always("binding", resource.binding);
  m.field("count", resource.count, 1);
  m.field("value", resource.value);
  m.field("size", resource.size);
  m.field("data", resource.data);
  m.field("strings", resource.strings);
  m.field("fault_status", resource.isFaultStatus);
}

template <typename Mapper>
void mapFields(Mapper &m, Kernel &kernel) {
  m.always("name", kernel.name);
  m.field("arguments", kernel.arguments);
  m.field("resources", kernel.resources);
  m.field("push_constant_size", kernel.pushConstantSize);
  m.field("overflow_size", kernel.overflowSize);
  m.field("overflow", kernel.overflow);
  m.field("required_group_size", kernel.requiredGroupSize);
  m.field("required_subgroup_size", kernel.requiredSubgroupSize);
  m.field("private_size", kernel.privateSize);
  m.field("workgroup_size", kernel.workgroupSize);
  m.field("max_group_size", kernel.maxGroupSize);
  m.field("min_subgroup_size", kernel.minSubgroupSize);
  m.field("full_subgroups", kernel.needsFullSubgroups);
  m.field("warp_size", kernel.warpSize);
  m.field("warp_scratch_size", kernel.warpScratchSize);
  m.field("uses_addresses", kernel.usesAddresses);
  m.field("checked_entry", kernel.checkedEntry);
}

template <typename Mapper>
void mapFields(Mapper &m, Reflection &reflection) {
  m.field("kernels", reflection.kernels);
  m.field("resources", reflection.resources);
  m.field("group_size_ids", reflection.groupSizeIds);
  m.field("global_offset_ids", reflection.globalOffsetIds);
  m.field("work_dimension_id", reflection.workDimensionId);
  m.field("native_warps_id", reflection.nativeWarpsId);
  m.field("spec_constants", reflection.specConstants);
  m.field("faults", reflection.faults);
  m.field("variables", reflection.variables);
  m.field("copy_entry", reflection.copyEntry);
  m.field("constructors", reflection.constructors);
  m.field("destructors", reflection.destructors);
}

} // namespace mlir::spv::abi

#endif // SPVDIALECT_TARGET_REFLECTION_SCHEMA_H
