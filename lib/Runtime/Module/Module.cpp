//===- Module.cpp - What a launch must know of a module -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Drivers check few arguments, and often die of a wrong one. So the runtime
// reads the kernels' signatures itself, in one pass over the instructions that
// declare them.
//
//===----------------------------------------------------------------------===//

#include "Module/Module.h"
#include "Errors.h"
#include "Module/Instruction.h"
#include "SpvDialect/Target/Reflection/Fallback.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
struct Type {
  /// What a kernel parameter of this type takes.
  Parameter parameter;
  /// The layout in memory, by OpenCL C's rules. The size is 0 if unknown.
  uint64_t size = 0;
  uint64_t alignment = 1;
  Id pointee = 0;
  bool isSigned = false;
};

class Scanner {
public:
  explicit Scanner(Module &module) : module(module) {}

  Error scan();

private:
  void visit(const Instruction &instruction);
  void addNumber(Id id, SpvRtType numeric);
  void addAggregate(Id id, uint64_t size, uint64_t alignment);
  void addStruct(const Instruction &instruction);
  void addPointer(Id id, uint32_t storageClass, Id pointee);
  void addImage(const Instruction &instruction);
  void addParameter(Id type, Id id);
  void addSpecConstant(const Instruction &instruction);
  void addMode(const Instruction &mode);
  Error addEntryPoint(const Instruction &instruction);

  Module &module;
  std::vector<Instruction> entryPoints;
  DenseMap<Id, Instruction> groupSizes, names;
  DenseMap<Id, Type> types;
  DenseMap<Id, uint64_t> constants;
  DenseMap<Id, uint32_t> specIds;
  DenseSet<Id> packed, byValue, readOnly, initializers, finalizers;
  DenseMap<Id, std::vector<Parameter>> signatures;
  /// The function being read, or 0.
  Id function = 0;
};
} // namespace

SpvRtParameterKind rt::getParameterKind(abi::Kind kind) {
  switch (kind) {
  case abi::Kind::Buffer:
  case abi::Kind::UniformBuffer:
  case abi::Kind::Address:
    return SpvRtParameterBuffer;
  case abi::Kind::Value:
    return SpvRtParameterValue;
  case abi::Kind::Local:
    return SpvRtParameterLocal;
  case abi::Kind::Sampler:
    return SpvRtParameterSampler;
  default:
    return SpvRtParameterImage;
  }
}

SpvRtType rt::decodeNumberType(const Instruction &instruction) {
  if (instruction.is(Inst::TypeBool))
    return {SpvRtTypeBool, 8, 1};
  if (instruction.is(Inst::TypeInt))
    return {SpvRtTypeInt, instruction[1], 1};
  if (!instruction.is(Inst::TypeFloat))
    return {};
  if (instruction.operands.size() <= 2)
    return {SpvRtTypeFloat, instruction[1], 1};
  bool isBFloat =
      instruction[2] == getValue(OperandKind::FPEncoding, "BFloat16KHR");
  return {isBFloat ? SpvRtTypeBFloat : SpvRtTypeSmallFloat, instruction[1], 1};
}

void Scanner::addNumber(Id id, SpvRtType numeric) {
  addAggregate(id, getBits(numeric) / 8, getBits(numeric) / 8);
  types[id].parameter.type = numeric;
}

void Scanner::addAggregate(Id id, uint64_t size, uint64_t alignment) {
  if (size == 0 || size > UINT32_MAX)
    return;
  Type &type = types[id];
  type.parameter.kind = SpvRtParameterValue;
  type.parameter.size = type.size = size;
  type.alignment = alignment;
}

void Scanner::addStruct(const Instruction &instruction) {
  uint64_t size = 0, alignment = 1;
  for (Id id : instruction.getTail(1)) {
    Type member = types.lookup(id);
    if (member.size == 0)
      return;
    if (packed.contains(instruction[0]))
      member.alignment = 1;
    size = alignTo(size, member.alignment) + member.size;
    alignment = std::max(alignment, member.alignment);
  }
  // An empty struct takes a byte, as in C++.
  size = std::max<uint64_t>(size, 1);
  addAggregate(instruction[0], alignTo(size, alignment), alignment);
}

void Scanner::addPointer(Id id, uint32_t storageClass, Id pointee) {
  Type &type = types[id];
  type.size = type.alignment = module.pointerBits / 8;
  type.pointee = pointee;
  type.parameter.mayWrite = storageClass == getStorageClass("CrossWorkgroup");
  if (storageClass == getStorageClass("Workgroup"))
    type.parameter.kind = SpvRtParameterLocal;
  if (storageClass == getStorageClass("CrossWorkgroup") ||
      storageClass == getStorageClass("UniformConstant"))
    type.parameter.kind = SpvRtParameterBuffer;
}

std::optional<ImageType> ImageType::decode(const Instruction &instruction) {
  uint32_t dim = instruction[2];
  bool isMultisampled = instruction[5] != 0;
  if (isMultisampled || (dim > getValue(OperandKind::Dim, "Dim3D") &&
                         dim != getValue(OperandKind::Dim, "Buffer")))
    return std::nullopt;
  ImageType image;
  image.isBuffer = dim == getValue(OperandKind::Dim, "Buffer");
  image.dimensions = image.isBuffer ? 1 : dim + 1;
  image.isDepth = instruction[3] == 1;
  image.isArray = instruction[4] != 0;
  return image;
}

void Scanner::addImage(const Instruction &instruction) {
  if (std::optional<ImageType> image = ImageType::decode(instruction)) {
    Parameter &parameter = types[instruction[0]].parameter;
    parameter.kind = SpvRtParameterImage;
    parameter.image = *image;
    parameter.mayWrite =
        instruction.operands.size() <= 8 ||
        instruction[8] != getValue(OperandKind::AccessQualifier, "ReadOnly");
  }
}

void Scanner::addParameter(Id type, Id id) {
  if (byValue.contains(id))
    type = types.lookup(type).pointee;
  Parameter parameter = types.lookup(type).parameter;
  parameter.name = names.lookup(id).getString(1);
  parameter.mayWrite &= !readOnly.contains(id);
  signatures[function].push_back(std::move(parameter));
}

void Scanner::addSpecConstant(const Instruction &instruction) {
  auto specId = specIds.find(instruction[1]);
  if (specId == specIds.end())
    return;
  SpecConstant &constant = module.specConstants[specId->second];
  constant.parameter = types.lookup(instruction[0]).parameter;
  constant.parameter.name = names.lookup(instruction[1]).getString(1);
  constant.isSigned = types.lookup(instruction[0]).isSigned;
  constant.offsets.push_back(instruction.getOffset(module.words));
}

void Scanner::addMode(const Instruction &mode) {
  auto is = [&](StringRef name) {
    return mode[1] == getValue(OperandKind::ExecutionMode, name);
  };
  if (is("LocalSize") || is("LocalSizeId"))
    groupSizes[mode[0]] = mode;
  if (is("Initializer") || is("Finalizer")) {
    (is("Initializer") ? initializers : finalizers).insert(mode[0]);
    module.lifetimeModes.push_back(mode.getOffset(module.words));
  }
}

void Scanner::visit(const Instruction &instruction) {
  Id first = instruction[0];
  switch (instruction.info->inst) {
  case Inst::Name:
    names[first] = instruction;
    break;
  case Inst::MemoryModel:
    module.pointerBits =
        first == getValue(OperandKind::AddressingModel, "Physical32") ? 32 : 64;
    break;
  case Inst::EntryPoint:
    entryPoints.push_back(instruction);
    break;
  case Inst::ExecutionMode:
  case Inst::ExecutionModeId:
    addMode(instruction);
    break;
  case Inst::Decorate:
    if (instruction[1] == getValue(OperandKind::Decoration, "CPacked"))
      packed.insert(first);
    if (instruction[1] == getValue(OperandKind::Decoration, "SpecId"))
      specIds[first] = instruction[2];
    if (instruction[1] != getValue(OperandKind::Decoration, "FuncParamAttr"))
      break;
    for (auto [name, decorated] :
         {std::pair("ByVal", &byValue), std::pair("NoWrite", &readOnly)})
      if (instruction[2] ==
          getValue(OperandKind::FunctionParameterAttribute, name))
        decorated->insert(first);
    break;
  case Inst::GroupDecorate:
    for (DenseSet<Id> *decorated : {&packed, &byValue, &readOnly})
      if (decorated->contains(first))
        decorated->insert_range(instruction.getTail(1));
    break;
  case Inst::TypeBool:
  case Inst::TypeInt:
  case Inst::TypeFloat:
    addNumber(first, decodeNumberType(instruction));
    types[first].isSigned = instruction.is(Inst::TypeInt) && instruction[2];
    break;
  case Inst::TypeVector: {
    SpvRtType numeric = types.lookup(instruction[1]).parameter.type;
    numeric.lanes = instruction[2];
    addNumber(first, numeric);
    break;
  }
  case Inst::TypeArray: {
    Type element = types.lookup(instruction[1]);
    uint64_t length = constants.lookup(instruction[2]);
    addAggregate(first, SaturatingMultiply(element.size, length),
                 element.alignment);
    break;
  }
  case Inst::TypeStruct:
    addStruct(instruction);
    break;
  case Inst::TypePointer:
  case Inst::TypeForwardPointer:
  case Inst::TypeUntypedPointerKHR:
    addPointer(first, instruction[1], instruction[2]);
    break;
  case Inst::TypeImage:
    addImage(instruction);
    break;
  case Inst::TypeSampler:
    types[first].parameter.kind = SpvRtParameterSampler;
    break;
  case Inst::Constant:
  case Inst::SpecConstant:
    constants[instruction[1]] = Make_64(instruction[3], instruction[2]);
    [[fallthrough]];
  case Inst::SpecConstantTrue:
  case Inst::SpecConstantFalse:
    addSpecConstant(instruction);
    break;
  case Inst::Function:
    function = instruction[1];
    signatures[function].clear();
    break;
  case Inst::FunctionParameter:
    addParameter(first, instruction[1]);
    break;
  case Inst::FunctionEnd:
    function = 0;
    break;
  default:
    break;
  }
}

Error Scanner::addEntryPoint(const Instruction &instruction) {
  EntryPoint &entry = module.entryPoints.emplace_back();
  entry.name = instruction.getString(2);
  entry.function = instruction[1];
  uint32_t model = instruction[0];
  bool isKernel = model == getValue(OperandKind::ExecutionModel, "Kernel");
  entry.api = isKernel ? SpvRtApiOpenCL : SpvRtApiVulkan;
  entry.isGraphics =
      !isKernel && model != getValue(OperandKind::ExecutionModel, "GLCompute");
  auto signature = signatures.find(instruction[1]);
  if (signature == signatures.end())
    return makeError("entry point '" + entry.name + "' has no function");
  if (isKernel)
    entry.parameters = signature->second;
  if (initializers.contains(entry.function))
    module.constructors.push_back(entry.name);
  if (finalizers.contains(entry.function))
    module.destructors.push_back(entry.name);

  auto found = groupSizes.find(instruction[1]);
  if (found == groupSizes.end())
    return Error::success();
  const Instruction &mode = found->second;
  Extent size = {mode[2], mode[3], mode[4]};
  if (mode[1] == getValue(OperandKind::ExecutionMode, "LocalSizeId"))
    for (uint64_t &extent : size)
      extent = constants.lookup(extent);
  // A size that OpSpecConstantOp computes is left for the driver to check.
  if (!is_contained(size, 0))
    entry.requiredGroupSize = size;
  return Error::success();
}

Expected<std::vector<Instruction>>
rt::splitInstructions(ArrayRef<uint32_t> words) {
  std::vector<Instruction> instructions;
  auto append = [&](const InstructionWords &each) {
    if (const InstInfo *info =
            lookupInstruction(InstructionSet::Core, each.opcode))
      instructions.push_back({info, each.operands});
    return Error::success();
  };
  if (Error error = forEachInstruction(words, append))
    return error;
  return instructions;
}

Error Scanner::scan() {
  Expected<std::vector<Instruction>> instructions =
      splitInstructions(module.words);
  if (!instructions)
    return instructions.takeError();
  for (const Instruction &instruction : *instructions)
    visit(instruction);
  if (function)
    return makeError("the file ends inside a function");
  for (const Instruction &instruction : entryPoints)
    if (Error error = addEntryPoint(instruction))
      return error;
  return Error::success();
}

Expected<std::shared_ptr<Module>> Module::read(StringRef binary) {
  auto module = std::make_shared<Module>();
  std::vector<uint32_t> &words = module->words;
  if (Error error = readWords(binary).moveInto(words))
    return error;
  module->version = std::to_string((words[1] >> 16) & 0xff) + "." +
                    std::to_string((words[1] >> 8) & 0xff);
  if (Error error = Scanner(*module).scan())
    return error;
  std::optional<abi::Reflection> reflection;
  if (Error error = abi::readReflection(words).moveInto(reflection))
    return error;
  module->hasReflection = reflection.has_value();
  if (reflection)
    module->reflection = std::move(*reflection);
  module->summarize();
  std::vector<char> fallback;
  Error error = abi::readFallback(words).moveInto(fallback);
  if (!error && !fallback.empty())
    error = read({fallback.data(), fallback.size()}).moveInto(module->fallback);
  if (error)
    return locateError("the module's fallback", std::move(error));
  return module;
}
