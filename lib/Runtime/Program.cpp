//===- Program.cpp - What programs do alike on both APIs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"
#include "Launch/Staging.h"
#include "Module/Instruction.h"
#include "SpvDialect/Runtime/Runtime.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

/// Changing the defaults in the binary works with every driver, whereas OpenCL
/// has a function for this only since version 2.2.
Error Program::specialize(const SpvRtConstant &given) {
  auto found = find_if(module->specConstants, [&](const auto &each) {
    return given.name ? each.second.parameter.name == given.name
                      : each.first == given.id;
  });
  if (found == module->specConstants.end())
    return makeError("the module has no such specialization constant");
  const SpecConstant &constant = found->second;
  Parameter parameter = constant.parameter;
  bool isBool = parameter.type.kind == SpvRtTypeBool;
  // Vulkan's own convention for a bool.
  if (isBool && given.value.kind == SpvRtArgumentValue && given.value.size == 4)
    parameter.size = (parameter.type.bits = 32) / 8;
  SmallString<16> bytes;
  if (Error error = getValueBytes(given.value, parameter, bytes))
    return error;
  if (bytes.empty() || bytes.size() > 8)
    return makeError("the constant is not a number");
  APInt value(bytes.size() * 8, 0);
  LoadIntFromMemory(value, bytes.str().bytes_begin(), bytes.size());

  for (size_t offset : constant.offsets) {
    uint32_t count = words[offset] >> 16;
    if (isBool) {
      Inst inst =
          value.isZero() ? Inst::SpecConstantFalse : Inst::SpecConstantTrue;
      words[offset] = count << 16 | getInfo(inst).opcode;
      continue;
    }
    SmallVector<uint32_t, 2> literal;
    appendNumber(literal, value, constant.isSigned);
    // The opcode, the type and the result come first.
    if (literal.size() + 3 != count)
      return makeError("the constant's instruction does not suit its type");
    copy(literal, &words[offset + 3]);
  }
  return Error::success();
}

Error Program::createResources() {
  auto create = [&](uint64_t size, ArrayRef<uint8_t> data,
                    std::shared_ptr<Memory> &memory) {
    if (Error error =
            device->allocate(std::max<uint64_t>(alignTo(size, 4), data.size()))
                .moveInto(memory))
      return error;
    if (Error error = device->fill(*memory, 0, memory->size, StringRef("", 1)))
      return error;
    return device->write(*memory, 0, toStringRef(data));
  };
  const abi::Reflection &reflection = module->reflection;
  resources.resize(reflection.resources.size());
  for (auto [resource, memory] : zip(reflection.resources, resources)) {
    bool isPrintf = resource.role == abi::Resource::Role::Printf;
    if (!isPrintf && resource.role != abi::Resource::Role::Globals)
      continue;
    uint64_t size = isPrintf ? std::max(resource.value, 4U) : resource.size;
    if (resource.isFaultStatus)
      size = std::max<uint64_t>(size, sizeof(abi::FaultStatus));
    if (Error error = create(size, resource.data, memory))
      return locateError("the module's resource '" + resource.name + "'",
                         std::move(error));
    if (resource.isFaultStatus)
      faultStatus = memory;
  }
  if (any_of(reflection.kernels, [](const abi::Kernel &kernel) {
        return !kernel.checkedEntry.empty();
      }))
    return create(sizeof(abi::FaultStatus), {}, faultStatus);
  return Error::success();
}

Expected<std::shared_ptr<Program>>
Program::load(Device &device, const std::shared_ptr<const Module> &given,
              ArrayRef<SpvRtConstant> constants) {
  std::shared_ptr<const Module> module = device.chooseVersion(given);
  if (module->entryPoints.empty())
    return makeError("the module has no entry points");
  if (Error error = device.checkSupport(*module, module->entryPoints.front()))
    return error;
  std::shared_ptr<Program> program(device.createProgram(module).release(),
                                   [](Program *program) {
                                     program->unload();
                                     delete program;
                                   });
  program->words = module->words;
  for (const SpvRtConstant &constant : constants) {
    Error error = program->specialize(constant);
    if (error && constant.value.label)
      return locateError(constant.value.label, std::move(error));
    if (error)
      return locateError("constant " + (constant.name
                                            ? "'" + Twine(constant.name) + "'"
                                            : Twine(constant.id)),
                         std::move(error));
  }
  // Some drivers fail on these modes, and others would run a constructor twice.
  for (size_t offset : reverse(module->lifetimeModes)) {
    auto start = program->words.begin() + offset;
    program->words.erase(start, start + (*start >> 16));
  }
  if (Error error = program->build())
    return error;
  if (Error error = program->createResources())
    return error;
  for (StringRef name : module->constructors)
    if (Error error = program->launchOwn(name, 1, {}))
      return locateError("constructor '" + name + "'", std::move(error));
  program->isConstructed = true;
  return program;
}

void Program::unload() {
  std::lock_guard lock(device->mutex);
  auto runDestructors = [&]() -> Error {
    for (StringRef name : module->destructors)
      if (Error error = launchOwn(name, 1, {}))
        return error;
    return Error::success();
  };
  if (isConstructed && !module->destructors.empty())
    device->defer(device->run(runDestructors));
  // A fault must not vanish with its program.
  if (device->watchedPrograms.contains(this))
    device->defer(device->run([&] { return device->finish(); }));
  device->watchedPrograms.remove(this);
}

Expected<const EntryPoint &> Program::getKernel(StringRef name) const {
  Expected<const EntryPoint &> entry = module->getEntryPoint(name);
  if (!entry)
    return entry.takeError();
  if (Error error = device->checkSupport(*module, *entry))
    return locateError("the device cannot run kernel '" + name + "'",
                       std::move(error));
  return *entry;
}

Error Program::launch(Launch &launch) {
  if (Error error = checkLimits(launch))
    return error;
  if (launch.nanoseconds)
    *launch.nanoseconds = 0;
  if (is_contained(launch.grid.groups, 0))
    return Error::success();
  Staging staging(*device, launch);
  if (Error error = staging.bringIn())
    return error;
  if (launch.entry.mayFault)
    device->watchedPrograms.insert(this);
  if (Error error = dispatch(launch))
    return error;
  return staging.takeBack();
}

Error Program::launchOwn(StringRef name, uint64_t workItems,
                         ArrayRef<SpvRtArgument> arguments) {
  Expected<const EntryPoint &> entry = getKernel(name);
  if (!entry)
    return entry.takeError();
  Launch own(*entry);
  if (Error error = bindLaunch({runtime::Grid({workItems}), arguments.data(),
                                arguments.size(), 0, nullptr},
                               own))
    return error;
  return launch(own);
}

Error Program::copyVariable(StringRef name, uint64_t offset, void *data,
                            uint64_t size, bool isWrite) {
  ArrayRef<abi::Variable> variables = module->reflection.variables;
  const abi::Variable *variable = find_if(
      variables, [&](const abi::Variable &each) { return each.name == name; });
  if (variable == variables.end()) {
    std::string message = ("the module has no variable '" + name + "'").str();
    for (auto [index, each] : enumerate(variables))
      message += (index ? ", '" : "; it has '") + each.name + "'";
    return makeError(message);
  }
  if (offset > variable->size || size > variable->size - offset)
    return makeError("variable '" + name + "' has " + Twine(variable->size) +
                     " bytes, and this copies " + Twine(size) + " from byte " +
                     Twine(offset));

  if (StringRef entry = module->reflection.copyEntry; !entry.empty()) {
    auto array = runtime::Argument::host(static_cast<char *>(data), size);
    array.flags = isWrite ? SpvRtArgumentInputOnly : 0;
    auto number = [](uint64_t value) {
      runtime::Argument argument(SpvRtArgumentUnsigned);
      argument.number.bits = value;
      return argument;
    };
    return launchOwn(entry, size,
                     {array, number(variable - variables.begin()),
                      number(offset), number(isWrite)});
  }
  const Memory *memory = variable->resource < resources.size()
                             ? resources[variable->resource].get()
                             : nullptr;
  if (!memory || SaturatingAdd(variable->offset, variable->size) > memory->size)
    return makeError("the reflection gives variable '" + name + "' no place");
  offset += variable->offset;
  if (isWrite)
    return device->write(*memory, offset, {static_cast<char *>(data), size});
  return device->finish(Download{memory, offset, size, data});
}

Error Program::writeVariable(StringRef name, uint64_t offset, StringRef data) {
  return copyVariable(name, offset, const_cast<char *>(data.begin()),
                      data.size(), /*isWrite=*/true);
}

Error Program::readVariable(StringRef name, uint64_t offset, void *data,
                            uint64_t size) {
  return copyVariable(name, offset, data, size, /*isWrite=*/false);
}

std::string Program::describeFault(const abi::FaultStatus &status) const {
  ArrayRef<abi::Fault> faults = module->reflection.faults;
  if (status.code > faults.size())
    return "a kernel overwrote its fault status; check that it stays within "
           "its buffers";
  const abi::Fault &fault = faults[status.code - 1];
  std::string text;
  if (!fault.file.empty())
    text = fault.file + ":" + utostr(fault.line) +
           (fault.column ? ":" + utostr(fault.column) : "") + ": ";
  const auto &[x, y, z] = status.workItem;
  text += "work-item " + formatExtent({x, y, z}) +
          (fault.message.empty() ? " trapped" : " failed an assertion");
  if (!fault.function.empty())
    text += " in '" + fault.function + "'";
  return fault.message.empty() ? text : text + ": " + fault.message;
}
