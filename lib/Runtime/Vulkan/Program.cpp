//===- Program.cpp - Builds and dispatches compute shaders ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Module/Instruction.h"
#include "Vulkan/Bindings.h"
#include "Vulkan/DropFences.h"
#include "Vulkan/FoldGroups.h"
#include "Vulkan/HideZeros.h"
#include "Vulkan/MaskIdleLanes.h"
#include "Vulkan/Printf.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
#include <list>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;
using namespace mlir::spv::rt::vulkan;

/// A global offset or a size of workgroup memory may differ at every launch,
/// and each needs a pipeline. So an entry point keeps only those it used last.
static constexpr size_t maxPipelines = 64;

namespace {
struct DescriptorSet {
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  uint32_t size = 0;
  bool isPushed = false;
};

struct Pipeline {
  PipelineKey key;
  std::vector<DescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline handle = VK_NULL_HANDLE;
};

class VulkanProgram final : public Program {
public:
  VulkanProgram(VulkanDevice &owner, std::shared_ptr<const Module> module)
      : Program(owner.shared_from_this(), std::move(module)), owner(owner),
        vk(*owner.context), queue(*owner.queue) {}
  ~VulkanProgram() override;

private:
  // The driver sees the module only with each pipeline.
  Error build() override { return Error::success(); }
  Error checkLimits(const Launch &launch) override {
    return vulkan::checkLimits(owner.physical, launch);
  }
  Error dispatch(Launch &launch) override;

  Error createLayout(const Bindings &bindings, Pipeline &pipeline) const;
  Error compile(const Launch &launch, const Bindings &bindings,
                Pipeline &pipeline) const;
  Expected<const Pipeline &> getPipeline(const Launch &launch,
                                         const Bindings &bindings);
  void retire(Pipeline pipeline);
  Error bindSets(VkCommandBuffer commands, const Pipeline &pipeline,
                 MutableArrayRef<Descriptor> descriptors);
  Error readTime(VkQueryPool timestamps, uint64_t &nanoseconds);
  Error takePrintf(const abi::Resource &resource, const Memory &buffer);

  VulkanDevice &owner;
  const Context &vk;
  Queue &queue;
  /// The most recently used first.
  std::map<const EntryPoint *, std::list<Pipeline>> pipelines;
};
} // namespace

std::unique_ptr<Program>
VulkanDevice::createProgram(std::shared_ptr<const Module> module) {
  return std::make_unique<VulkanProgram>(*this, std::move(module));
}

//===----------------------------------------------------------------------===//
// Pipelines
//===----------------------------------------------------------------------===//

void VulkanProgram::retire(Pipeline pipeline) {
  // A driver's pipeline takes about so much memory.
  constexpr uint64_t size = 1 << 20;
  queue.retire(
      [&vk = vk, pipeline = std::move(pipeline)] {
        vk.vkDestroyPipeline(vk.device, pipeline.handle, nullptr);
        vk.vkDestroyPipelineLayout(vk.device, pipeline.layout, nullptr);
        for (const DescriptorSet &set : pipeline.sets)
          vk.vkDestroyDescriptorSetLayout(vk.device, set.layout, nullptr);
      },
      size);
}

VulkanProgram::~VulkanProgram() {
  std::lock_guard lock(owner.mutex);
  for (auto &[entry, list] : pipelines)
    for (Pipeline &pipeline : list)
      retire(std::move(pipeline));
}

Error VulkanProgram::createLayout(const Bindings &bindings,
                                  Pipeline &pipeline) const {
  const VkPhysicalDeviceLimits &limits = owner.physical.properties.limits;
  std::map<VkDescriptorType, uint32_t> counts;
  std::vector<std::map<uint32_t, VkDescriptorSetLayoutBinding>> sets;
  for (const Descriptor &descriptor : bindings.descriptors) {
    auto [set, binding] = descriptor.binding;
    if (set >= limits.maxBoundDescriptorSets)
      return makeUnsupported("the shader uses descriptor set " + Twine(set) +
                             ", and the device has " +
                             Twine(limits.maxBoundDescriptorSets) + " sets");
    sets.resize(std::max<size_t>(sets.size(), set + 1));
    VkDescriptorSetLayoutBinding &entry = sets[set][binding];
    entry = {binding, descriptor.type, entry.descriptorCount + 1,
             VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    ++counts[descriptor.type];
  }
  if (Error error = checkDescriptorCounts(limits, counts))
    return error;

  SmallVector<VkDescriptorSetLayout> layouts;
  for (const auto &members : sets) {
    DescriptorSet &set = pipeline.sets.emplace_back();
    auto entries = to_vector(make_second_range(members));
    for (const VkDescriptorSetLayoutBinding &entry : entries)
      set.size += entry.descriptorCount;
    // Only one set can be pushed, and the first holds the arguments. lavapipe
    // 22 mixes up the elements of a pushed array.
    set.isPushed = layouts.empty() && set.size && set.size == entries.size() &&
                   set.size <= owner.physical.maxPushDescriptors;
    auto info = make<VkDescriptorSetLayoutCreateInfo>(
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    if (set.isPushed)
      info.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    info.bindingCount = entries.size();
    info.pBindings = entries.data();
    if (Error error = vk.create(vk.vkCreateDescriptorSetLayout, info,
                                set.layout, "vkCreateDescriptorSetLayout"))
      return error;
    layouts.push_back(set.layout);
  }

  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               bindings.key.pushSize};
  auto info = make<VkPipelineLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = layouts.size();
  info.pSetLayouts = layouts.data();
  info.pushConstantRangeCount = range.size != 0;
  info.pPushConstantRanges = &range;
  return vk.create(vk.vkCreatePipelineLayout, info, pipeline.layout,
                   "vkCreatePipelineLayout");
}

static void dropReconvergence(std::vector<uint32_t> &words) {
  uint32_t mode =
      getValue(OperandKind::ExecutionMode, "MaximallyReconvergesKHR");
  std::vector<Instruction> instructions = cantFail(splitInstructions(words));
  for (const Instruction &each : reverse(instructions)) {
    if ((each.is(Inst::ExecutionMode) && each[1] == mode) ||
        (each.is(Inst::Extension) && each.getString(0) == reconvergence)) {
      auto start = words.begin() + each.getOffset(words);
      words.erase(start, start + each.operands.size() + 1);
    }
  }
}

static bool isOldLavapipe(const VkPhysicalDeviceProperties &device) {
  return device.vendorID == VK_VENDOR_ID_MESA &&
         device.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
         VK_API_VERSION_MAJOR(device.driverVersion) < 23;
}

Error VulkanProgram::compile(const Launch &launch, const Bindings &bindings,
                             Pipeline &pipeline) const {
  if (Error error = createLayout(bindings, pipeline))
    return error;
  SmallVector<VkSpecializationMapEntry> entries;
  SmallVector<uint32_t> values;
  for (auto [id, value] : bindings.key.constants) {
    entries.push_back({id, static_cast<uint32_t>(values.size_in_bytes()), 4});
    values.push_back(value);
  }
  VkSpecializationInfo specialization = {static_cast<uint32_t>(entries.size()),
                                         entries.data(), values.size_in_bytes(),
                                         values.data()};

  auto info = make<VkComputePipelineCreateInfo>(
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = pipeline.layout;
  VkPipelineShaderStageCreateInfo &stage = info.stage;
  stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  stage.pName = launch.entry.name.c_str();
  stage.pSpecializationInfo = &specialization;
  if (bindings.subgroups.areFull)
    stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  auto subgroup = make<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  subgroup.requiredSubgroupSize = bindings.subgroups.size;
  if (subgroup.requiredSubgroupSize)
    stage.pNext = &subgroup;

  std::vector<uint32_t> code = words;
  if (bindings.key.foldedGroups[0]) {
    info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
    if (Error error = foldGroups(words, launch.grid).moveInto(code))
      return error;
  }
  if (dropsReconvergence(owner.physical, launch.entry))
    dropReconvergence(code);
  if (isOldLavapipe(owner.physical.properties)) {
    code = hideZeros(dropFences(code));
    // Each row of a group starts a new subgroup there.
    if (launch.grid.groupSize[0] % owner.physical.subgroupSize != 0)
      code = maskIdleLanes(code, launch.entry.function);
  }
  auto moduleInfo = make<VkShaderModuleCreateInfo>(
      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  moduleInfo.codeSize = code.size() * sizeof(uint32_t);
  moduleInfo.pCode = code.data();
  if (Error error = vk.create(vk.vkCreateShaderModule, moduleInfo, stage.module,
                              "vkCreateShaderModule"))
    return error;
  // An invalid module is better neither compiled nor run.
  Error error = owner.takeComplaints();
  if (!error)
    error = check(vk.vkCreateComputePipelines(vk.device, VK_NULL_HANDLE, 1,
                                              &info, nullptr, &pipeline.handle),
                  "compiling the kernel in the driver");
  vk.vkDestroyShaderModule(vk.device, stage.module, nullptr);
  return error ? std::move(error) : owner.takeComplaints();
}

Expected<const Pipeline &>
VulkanProgram::getPipeline(const Launch &launch, const Bindings &bindings) {
  std::list<Pipeline> &list = pipelines[&launch.entry];
  auto found = find_if(
      list, [&](const Pipeline &each) { return each.key == bindings.key; });
  if (found != list.end()) {
    list.splice(list.begin(), list, found);
    return list.front();
  }
  // Compiling takes long. Meanwhile the device can do the queued work, which
  // lets go of the pipelines and buffers that were released.
  if (Error error = queue.flush())
    return error;
  Pipeline pipeline;
  pipeline.key = bindings.key;
  if (Error error = compile(launch, bindings, pipeline)) {
    retire(std::move(pipeline));
    return error;
  }
  if (list.size() == maxPipelines) {
    retire(std::move(list.back()));
    list.pop_back();
  }
  return list.emplace_front(std::move(pipeline));
}

//===----------------------------------------------------------------------===//
// Dispatches
//===----------------------------------------------------------------------===//

Error VulkanProgram::bindSets(VkCommandBuffer commands,
                              const Pipeline &pipeline,
                              MutableArrayRef<Descriptor> descriptors) {
  for (Descriptor &descriptor : descriptors) {
    if (!descriptor.needsUpload())
      continue;
    uint64_t range = descriptor.buffer.range;
    if (Error error =
            queue.upload(descriptor.bytes).moveInto(descriptor.buffer))
      return error;
    if (range)
      descriptor.buffer.range = range;
  }
  for (auto [index, set] : enumerate(pipeline.sets)) {
    if (set.size == 0)
      continue;
    auto write =
        make<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
    if (!set.isPushed)
      if (Error error =
              queue.allocateSet(set.layout, set.size).moveInto(write.dstSet))
        return error;
    SmallVector<VkWriteDescriptorSet, 16> writes;
    for (const Descriptor &descriptor : descriptors) {
      if (descriptor.binding.set != index)
        continue;
      write.dstBinding = descriptor.binding.binding;
      write.dstArrayElement = descriptor.element;
      write.descriptorCount = 1;
      write.descriptorType = descriptor.type;
      write.pBufferInfo = &descriptor.buffer;
      write.pImageInfo = &descriptor.image;
      write.pTexelBufferView = &descriptor.texels;
      writes.push_back(write);
    }
    if (set.isPushed) {
      vk.vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                   pipeline.layout, index, writes.size(),
                                   writes.data());
      continue;
    }
    vk.vkUpdateDescriptorSets(vk.device, writes.size(), writes.data(), 0,
                              nullptr);
    vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                               pipeline.layout, index, 1, &write.dstSet, 0,
                               nullptr);
  }
  return Error::success();
}

Error VulkanProgram::readTime(VkQueryPool timestamps, uint64_t &nanoseconds) {
  if (Error error = queue.wait())
    return error;
  std::array<uint64_t, 2> ticks = {};
  if (Error error =
          check(vk.vkGetQueryPoolResults(
                    vk.device, timestamps, 0, 2, sizeof(ticks), ticks.data(),
                    sizeof(uint64_t),
                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                "vkGetQueryPoolResults"))
    return error;
  uint64_t elapsed = (ticks[1] - ticks[0]) &
                     maskTrailingOnes<uint64_t>(owner.physical.timestampBits);
  nanoseconds = std::llround(static_cast<double>(elapsed) *
                             owner.physical.properties.limits.timestampPeriod);
  return Error::success();
}

/// Empties the buffer after each launch, so that each has all of it.
Error VulkanProgram::takePrintf(const abi::Resource &resource,
                                const Memory &buffer) {
  uint32_t claimed = 0;
  if (Error error = owner.read(Download{&buffer, 0, 4, &claimed}))
    return error;
  if (claimed == 0)
    return Error::success();
  std::vector<uint32_t> records(
      std::min<uint64_t>(claimed, buffer.size / 4 - 1));
  if (Error error =
          owner.read(Download{&buffer, 4, records.size() * 4, records.data()}))
    return error;
  if (Error error = owner.fill(buffer, 0, records.size() * 4 + 4, {"", 1}))
    return error;
  std::lock_guard lock(owner.outputMutex);
  raw_string_ostream output(owner.output);
  Error error = printRecords(records, resource.strings, output);
  if (!error && claimed > records.size())
    error = makeError("the kernel filled its printf buffer of " +
                          Twine(buffer.size) +
                          " bytes, and later calls printed nothing; print less "
                          "in each launch",
                      SpvRtErrorKernel);
  if (error)
    owner.defer(std::move(error));
  return Error::success();
}

Error VulkanProgram::dispatch(Launch &launch) {
  Bindings bindings(owner, module->reflection, launch);
  if (Error error = bindings.collect(resources))
    return error;
  Expected<const Pipeline &> pipeline = getPipeline(launch, bindings);
  if (!pipeline)
    return pipeline.takeError();
  VkQueryPool timestamps = VK_NULL_HANDLE;
  if (launch.nanoseconds)
    if (Error error = owner.getTimestamps().moveInto(timestamps))
      return error;

  VkCommandBuffer commands = VK_NULL_HANDLE;
  if (Error error = queue.begin(Queue::Work::Compute).moveInto(commands))
    return error;
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                       pipeline->handle);
  if (Error error = bindSets(commands, *pipeline, bindings.descriptors))
    return error;
  if (bindings.key.pushSize)
    vk.vkCmdPushConstants(commands, pipeline->layout,
                          VK_SHADER_STAGE_COMPUTE_BIT, 0, bindings.key.pushSize,
                          bindings.block.data());
  auto stamp = [&](uint32_t query) {
    if (timestamps)
      vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                             timestamps, query);
  };
  if (timestamps)
    vk.vkCmdResetQueryPool(commands, timestamps, 0, 2);
  stamp(0);
  const Extent &groups = launch.grid.groups;
  if (bindings.key.foldedGroups[0]) {
    uint32_t rows = product_of(groups) / foldWidth;
    vk.vkCmdDispatch(commands, foldWidth, rows, 1);
    if (uint32_t rest = product_of(groups) % foldWidth)
      vk.vkCmdDispatchBase(commands, 0, rows, 0, rest, 1, 1);
  } else {
    vk.vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  }
  stamp(1);
  if (Error error = queue.end())
    return error;

  if (timestamps)
    if (Error error = readTime(timestamps, *launch.nanoseconds))
      return error;
  if (const abi::Kernel *kernel = launch.entry.kernel) {
    for (uint32_t index : kernel->resources) {
      const abi::Resource &resource = module->reflection.resources[index];
      if (resource.role == abi::Resource::Role::Printf)
        return takePrintf(resource, *resources[index]);
    }
  }
  return Error::success();
}
