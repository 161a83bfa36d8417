//===- Vulkan.cpp - Builds and dispatches a compute shader ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vulkan.h"
#include "Errors.h"
#include "Printf.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
#include <cstring>
#include <deque>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;
using namespace mlir::spv::run::vulkan;

namespace {
/// The objects of one launch, in the order in which they are made.
class Session {
public:
  Session(Context &context, Launch &launch)
      : context(context), vk(context.vk),
        limits(context.physical.properties.limits), launch(launch),
        kernel(launch.entry.kernel) {}

  Error createArguments();
  Error createResources();
  Error createDescriptors();
  Error createPipeline(bool needsFullSubgroups);
  Error createCommands();
  /// Returns the kernel's time in nanoseconds.
  Expected<uint64_t> runOnce(bool isLast);

private:
  Error add(Argument &argument);
  Argument &makeArgument(StringRef label, abi::Kind kind, abi::Binding binding);
  std::map<uint32_t, std::string> getSpecConstants() const;
  void record(bool isLast) const;

  Context &context;
  const Instance &vk;
  const VkPhysicalDeviceLimits &limits;
  Launch &launch;
  const abi::Kernel *kernel;

  /// What the reflection asks for and the user does not give.
  std::deque<Argument> hiddenArguments;
  std::deque<DeviceArgument> objects;
  /// By set and binding.
  std::map<uint32_t, std::multimap<uint32_t, const DeviceArgument *>> bindings;
  const DeviceArgument *printfBuffer = nullptr;
  ArrayRef<std::string> printfStrings;
  std::string pushConstants;

  std::vector<VkDescriptorSetLayout> setLayouts;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkQueryPool timestamps = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;
};
} // namespace

Error Session::add(Argument &argument) {
  DeviceArgument &object = objects.emplace_back(context, argument);
  if (const std::optional<abi::Binding> &binding = argument.slot.binding)
    bindings[binding->set].emplace(binding->binding, &object);
  return locateError(argument.label, object.create());
}

Argument &Session::makeArgument(StringRef label, abi::Kind kind,
                                abi::Binding binding) {
  Argument &argument = hiddenArguments.emplace_back();
  argument.label = label.str();
  argument.kind = getArgumentKind(kind);
  argument.slot.kind = kind;
  argument.slot.binding = binding;
  return argument;
}

Error Session::createArguments() {
  uint64_t pushSize = std::max<uint64_t>(kernel ? kernel->pushConstantSize : 0,
                                         launch.pushConstants.size());
  if (pushSize > limits.maxPushConstantsSize)
    return makeError("the launch has " + Twine(pushSize) +
                     " bytes of push constants, and the device takes " +
                     Twine(limits.maxPushConstantsSize));
  std::string block = launch.pushConstants;
  block.resize(pushSize + (kernel ? kernel->overflowSize : 0));

  for (Argument &argument : launch.arguments) {
    const abi::Argument &slot = argument.slot;
    if (slot.kind == abi::Kind::Value && !slot.binding)
      copy(argument.bytes, &block[slot.offset]);
    if (slot.kind != abi::Kind::Address && argument.isUnused)
      continue;
    // A kernel that comes with a reflection scales its coordinates itself.
    if (!argument.isResource)
      argument.sampler.isNormalized = true;
    if (Error error = add(argument))
      return error;
    if (slot.kind == abi::Kind::Address) {
      VkDeviceAddress address = objects.back().getAddress();
      std::memcpy(&block[slot.offset], &address, sizeof(address));
    }
  }

  pushConstants = block.substr(0, pushSize);
  pushConstants.resize(alignTo(pushSize, 4));
  if (!kernel || !kernel->overflow)
    return Error::success();
  Argument &overflow =
      makeArgument("the argument block", abi::Kind::Buffer, *kernel->overflow);
  overflow.bytes = block.substr(pushSize);
  return add(overflow);
}

Error Session::createResources() {
  if (!kernel || !launch.module.reflection)
    return Error::success();
  using Role = abi::Resource::Role;
  for (uint32_t index : kernel->resources) {
    const abi::Resource &resource = launch.module.reflection->resources[index];
    if (resource.role == Role::User)
      continue;
    bool isSampler = resource.role == Role::LiteralSampler;
    Argument &argument = makeArgument(
        "the module's resource '" + resource.name + "'",
        isSampler ? abi::Kind::Sampler : abi::Kind::Buffer, resource.binding);
    uint64_t size =
        resource.role == Role::Printf ? resource.value : resource.size;
    if (size > limits.maxStorageBufferRange)
      return makeError(argument.label + " is larger than the device's buffers");
    argument.bytes.assign(resource.data.begin(), resource.data.end());
    argument.bytes.resize(size);
    argument.sampler = Sampler::fromBits(resource.value);
    argument.sampler.isNormalized = true;
    if (Error error = add(argument))
      return error;
    if (resource.role == Role::Printf) {
      printfBuffer = &objects.back();
      printfStrings = resource.strings;
    }
  }
  return Error::success();
}

Error Session::createDescriptors() {
  if (bindings.empty())
    return Error::success();
  uint32_t lastSet = bindings.rbegin()->first;
  if (lastSet >= limits.maxBoundDescriptorSets)
    return makeError("the shader uses descriptor set " + Twine(lastSet) +
                     ", and the device has " +
                     Twine(limits.maxBoundDescriptorSets) + " sets");
  std::map<VkDescriptorType, uint32_t> counts;
  for (const auto &[set, members] : bindings)
    for (auto [binding, object] : members)
      ++counts[object->getDescriptorType()];
  if (Error error = checkDescriptorCounts(limits, counts))
    return error;

  for (uint32_t set = 0; set <= lastSet; ++set) {
    std::vector<VkDescriptorSetLayoutBinding> entries;
    for (auto [binding, object] : bindings[set]) {
      if (entries.empty() || entries.back().binding != binding)
        entries.push_back({binding, object->getDescriptorType(), 0,
                           VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
      ++entries.back().descriptorCount;
    }
    auto info = make<VkDescriptorSetLayoutCreateInfo>(
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    info.bindingCount = entries.size();
    info.pBindings = entries.data();
    if (Error error = context.create(
            vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout,
            info, setLayouts.emplace_back(), "a descriptor set layout"))
      return error;
  }

  SmallVector<VkDescriptorPoolSize> sizes;
  for (auto [type, count] : counts)
    sizes.push_back({type, count});
  auto poolInfo = make<VkDescriptorPoolCreateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  poolInfo.maxSets = setLayouts.size();
  poolInfo.poolSizeCount = sizes.size();
  poolInfo.pPoolSizes = sizes.data();
  auto info = make<VkDescriptorSetAllocateInfo>(
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  if (Error error =
          context.create(vk.vkCreateDescriptorPool, vk.vkDestroyDescriptorPool,
                         poolInfo, info.descriptorPool, "a descriptor pool"))
    return error;
  info.descriptorSetCount = setLayouts.size();
  info.pSetLayouts = setLayouts.data();
  sets.resize(setLayouts.size());
  if (Error error =
          check(vk.vkAllocateDescriptorSets(context.device, &info, sets.data()),
                "vkAllocateDescriptorSets"))
    return error;

  for (const auto &[set, members] : bindings) {
    for (auto [binding, object] : members) {
      auto write =
          make<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
      write.dstSet = sets[set];
      write.dstBinding = binding;
      object->describe(write);
      vk.vkUpdateDescriptorSets(context.device, 1, &write, 0, nullptr);
    }
  }
  return Error::success();
}

std::map<uint32_t, std::string> Session::getSpecConstants() const {
  std::map<uint32_t, std::string> constants;
  auto set = [&](std::optional<uint32_t> id, uint32_t value) {
    if (id)
      constants[*id].assign(reinterpret_cast<const char *>(&value),
                            sizeof(value));
  };
  const Grid &grid = launch.grid;
  for (auto [id, size] : zip(launch.entry.shader.groupSizeIds, grid.groupSize))
    set(id, size);
  if (const std::optional<abi::Reflection> &reflection =
          launch.module.reflection) {
    set(reflection->workDimensionId, grid.dimensions);
    if (reflection->globalOffsetIds)
      for (auto [id, offset] : zip(*reflection->globalOffsetIds, grid.offset))
        set(id, offset);
  }
  for (const Argument &argument : launch.arguments)
    if (argument.kind == ArgumentKind::Local)
      set(argument.slot.specId, argument.localSize);
  constants.insert(launch.specConstants.begin(), launch.specConstants.end());
  return constants;
}

Error Session::createPipeline(bool needsFullSubgroups) {
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                               static_cast<uint32_t>(pushConstants.size())};
  auto layoutInfo = make<VkPipelineLayoutCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  layoutInfo.setLayoutCount = setLayouts.size();
  layoutInfo.pSetLayouts = setLayouts.data();
  layoutInfo.pushConstantRangeCount = range.size != 0;
  layoutInfo.pPushConstantRanges = &range;
  if (Error error =
          context.create(vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout,
                         layoutInfo, layout, "a pipeline layout"))
    return error;

  std::vector<VkSpecializationMapEntry> entries;
  std::string data;
  for (const auto &[id, bytes] : getSpecConstants()) {
    entries.push_back({id, static_cast<uint32_t>(data.size()), bytes.size()});
    data += bytes;
  }
  VkSpecializationInfo specialization = {static_cast<uint32_t>(entries.size()),
                                         entries.data(), data.size(),
                                         data.data()};

  auto info = make<VkComputePipelineCreateInfo>(
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = layout;
  VkPipelineShaderStageCreateInfo &stage = info.stage;
  stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  stage.pName = launch.entry.name.c_str();
  stage.pSpecializationInfo = &specialization;
  if (needsFullSubgroups)
    stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  auto subgroup = make<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  if (kernel && kernel->requiredSubgroupSize) {
    subgroup.requiredSubgroupSize = *kernel->requiredSubgroupSize;
    stage.pNext = &subgroup;
    if (Error error = checkSubgroupSize(vk, context.physical,
                                        subgroup.requiredSubgroupSize))
      return error;
  }

  auto moduleInfo = make<VkShaderModuleCreateInfo>(
      VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  moduleInfo.codeSize = launch.module.words.size() * sizeof(uint32_t);
  moduleInfo.pCode = launch.module.words.data();
  if (Error error =
          context.create(vk.vkCreateShaderModule, vk.vkDestroyShaderModule,
                         moduleInfo, stage.module, "the shader module"))
    return error;
  auto createOne = [&](VkDevice device, const VkComputePipelineCreateInfo *one,
                       std::nullptr_t, VkPipeline *result) {
    return vk.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, one, nullptr,
                                       result);
  };
  return context.create(createOne, vk.vkDestroyPipeline, info, pipeline,
                        "the pipeline");
}

Error Session::createCommands() {
  auto queryInfo =
      make<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
  queryInfo.queryType = VK_QUERY_TYPE_TIMESTAMP;
  queryInfo.queryCount = 2;
  if (context.physical.timestampBits > 0) {
    if (Error error =
            context.create(vk.vkCreateQueryPool, vk.vkDestroyQueryPool,
                           queryInfo, timestamps, "a query pool"))
      return error;
  } else if (launch.isTimed) {
    return makeError("--repeat needs timestamps, which the device lacks");
  }
  auto poolInfo =
      make<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  poolInfo.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  poolInfo.queueFamilyIndex = context.physical.queueFamily;
  auto info = make<VkCommandBufferAllocateInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandBufferCount = 1;
  if (Error error =
          context.create(vk.vkCreateCommandPool, vk.vkDestroyCommandPool,
                         poolInfo, info.commandPool, "a command pool"))
    return error;
  return check(vk.vkAllocateCommandBuffers(context.device, &info, &commands),
               "vkAllocateCommandBuffers");
}

void Session::record(bool isLast) const {
  auto waitForAll = [&] {
    auto barrier = make<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                            VK_ACCESS_MEMORY_WRITE_BIT |
                            VK_ACCESS_HOST_READ_BIT;
    vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                VK_PIPELINE_STAGE_HOST_BIT,
                            0, 1, &barrier, 0, nullptr, 0, nullptr);
  };
  auto stamp = [&](uint32_t query) {
    if (timestamps)
      vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                             timestamps, query);
  };
  if (timestamps)
    vk.vkCmdResetQueryPool(commands, timestamps, 0, 2);
  for (const DeviceArgument &object : objects)
    object.recordUpload(commands);
  waitForAll();

  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  if (!sets.empty())
    vk.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout,
                               0, sets.size(), sets.data(), 0, nullptr);
  if (!pushConstants.empty())
    vk.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          pushConstants.size(), pushConstants.data());
  const Extent &groups = launch.grid.groups;
  stamp(0);
  vk.vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  stamp(1);
  waitForAll();

  for (const DeviceArgument &object : objects)
    if (&object == printfBuffer ||
        (isLast && !object.argument.outputPath.empty()))
      object.recordDownload(commands);
  waitForAll();
}

Expected<uint64_t> Session::runOnce(bool isLast) {
  auto begin = make<VkCommandBufferBeginInfo>(
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  if (Error error = check(vk.vkBeginCommandBuffer(commands, &begin),
                          "vkBeginCommandBuffer"))
    return error;
  record(isLast);
  if (Error error =
          check(vk.vkEndCommandBuffer(commands), "vkEndCommandBuffer"))
    return error;
  auto submit = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &commands;
  if (Error error =
          check(vk.vkQueueSubmit(context.queue, 1, &submit, VK_NULL_HANDLE),
                "vkQueueSubmit"))
    return error;
  if (Error error = check(vk.vkQueueWaitIdle(context.queue), "the kernel"))
    return error;

  if (printfBuffer) {
    MutableArrayRef<char> bytes = printfBuffer->getStaging();
    if (Error error =
            printRecords({reinterpret_cast<const uint32_t *>(bytes.data()),
                          bytes.size() / 4},
                         printfStrings, outs()))
      return error;
    fill(bytes, 0);
  }
  for (const DeviceArgument &object : objects) {
    std::optional<NpyArray> &array = object.argument.array;
    if (isLast && array && !object.argument.outputPath.empty())
      array->data.assign(object.getStaging().data(), array->data.size());
  }
  if (!timestamps)
    return 0;
  std::array<uint64_t, 2> ticks = {};
  if (Error error =
          check(vk.vkGetQueryPoolResults(
                    context.device, timestamps, 0, 2, sizeof(ticks),
                    ticks.data(), sizeof(uint64_t),
                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                "vkGetQueryPoolResults"))
    return error;
  uint64_t elapsed = (ticks[1] - ticks[0]) &
                     maskTrailingOnes<uint64_t>(context.physical.timestampBits);
  return std::llround(static_cast<double>(elapsed) * limits.timestampPeriod);
}

Expected<std::vector<uint64_t>> vulkan::runShader(const Instance &vk,
                                                  const PhysicalDevice &device,
                                                  Launch &launch) {
  if (Error error = checkGrid(device.properties.limits, launch))
    return error;
  Expected<Features> features =
      chooseFeatures(vk, device, launch.module, launch.entry);
  if (!features)
    return features.takeError();
  if (launch.entry.shader.usesMatrices)
    if (Error error = checkFullSubgroups(vk, device, launch))
      return error;
  Context context(vk, device);
  if (Error error = context.open(*features))
    return error;
  Session session(context, launch);
  for (auto step : {&Session::createArguments, &Session::createResources,
                    &Session::createDescriptors, &Session::createCommands})
    if (Error error = (session.*step)())
      return error;
  if (Error error = session.createPipeline(
          features->names.count("computeFullSubgroups") != 0))
    return error;
  // An invalid module is better not run.
  std::vector<uint64_t> times;
  while (times.size() < launch.repetitions && vk.messageCount == 0) {
    bool isLast = times.size() + 1 == launch.repetitions;
    if (Error error = session.runOnce(isLast).moveInto(times.emplace_back()))
      return error;
  }
  return times;
}
