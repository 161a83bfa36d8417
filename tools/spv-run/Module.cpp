//===- Module.cpp - What a launch must know of a module -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Drivers check few arguments, and often die of a wrong one. So spv-run reads
// the kernels' signatures itself, in one pass over the instructions that
// declare them.
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "Errors.h"
#include "Instruction.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;

namespace {
struct Type {
  /// What a kernel parameter of this type takes.
  Parameter parameter;
  /// The layout in memory, by OpenCL C's rules. The size is 0 if unknown.
  uint64_t size = 0;
  uint64_t alignment = 1;
  Id pointee = 0;
};

class Scanner {
public:
  explicit Scanner(Module &module) : module(module) {}

  Error scan();

private:
  void visit(const Instruction &instruction);
  void addNumber(Id id, NumericType numeric);
  void addAggregate(Id id, uint64_t size, uint64_t alignment);
  void addStruct(const Instruction &instruction);
  void addPointer(Id id, uint32_t storageClass, Id pointee);
  void addImage(const Instruction &instruction);
  void addParameter(Id type, Id id);
  Error addEntryPoint(const Instruction &instruction);

  Module &module;
  std::vector<Instruction> entryPoints;
  DenseMap<Id, Instruction> groupSizes, names;
  DenseMap<Id, Type> types;
  DenseMap<Id, uint64_t> constants;
  DenseSet<Id> packed, byValue;
  DenseMap<Id, std::vector<Parameter>> signatures;
  /// The function being read, or 0.
  Id function = 0;
};
} // namespace

ArgumentKind mlir::spv::run::getArgumentKind(abi::Kind kind) {
  switch (kind) {
  case abi::Kind::Buffer:
  case abi::Kind::UniformBuffer:
  case abi::Kind::Address:
    return ArgumentKind::Buffer;
  case abi::Kind::Value:
    return ArgumentKind::Value;
  case abi::Kind::Local:
    return ArgumentKind::Local;
  case abi::Kind::Sampler:
    return ArgumentKind::Sampler;
  default:
    return ArgumentKind::Image;
  }
}

std::string NumericType::getName() const {
  std::string name = isFloat ? "f" : "i";
  name = (isBFloat ? "b" : "") + name + std::to_string(bits);
  return lanes == 1 ? name : std::to_string(lanes) + " x " + name;
}

void Scanner::addNumber(Id id, NumericType numeric) {
  addAggregate(id, numeric.getSize(), numeric.getSize());
  types[id].parameter.numeric = numeric;
}

void Scanner::addAggregate(Id id, uint64_t size, uint64_t alignment) {
  if (size == 0 || size > UINT32_MAX)
    return;
  Type &type = types[id];
  type.parameter.kind = ArgumentKind::Value;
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
  if (storageClass == getStorageClass("Workgroup"))
    type.parameter.kind = ArgumentKind::Local;
  if (storageClass == getStorageClass("CrossWorkgroup") ||
      storageClass == getStorageClass("UniformConstant"))
    type.parameter.kind = ArgumentKind::Buffer;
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
    parameter.kind = ArgumentKind::Image;
    parameter.image = *image;
  }
}

void Scanner::addParameter(Id type, Id id) {
  if (byValue.contains(id))
    type = types.lookup(type).pointee;
  Parameter parameter = types.lookup(type).parameter;
  parameter.name = names.lookup(id).getString(1);
  signatures[function].push_back(std::move(parameter));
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
    if (is_contained({getValue(OperandKind::ExecutionMode, "LocalSize"),
                      getValue(OperandKind::ExecutionMode, "LocalSizeId")},
                     instruction[1]))
      groupSizes[first] = instruction;
    break;
  case Inst::Decorate:
    if (instruction[1] == getValue(OperandKind::Decoration, "CPacked"))
      packed.insert(first);
    if (instruction[1] == getValue(OperandKind::Decoration, "FuncParamAttr") &&
        instruction[2] ==
            getValue(OperandKind::FunctionParameterAttribute, "ByVal"))
      byValue.insert(first);
    break;
  case Inst::GroupDecorate:
    for (DenseSet<Id> *decorated : {&packed, &byValue})
      if (decorated->contains(first))
        decorated->insert_range(instruction.getTail(1));
    break;
  case Inst::TypeBool:
    addNumber(first, {/*isFloat=*/false, /*isBFloat=*/false, /*bits=*/8});
    break;
  case Inst::TypeInt:
    addNumber(first, {/*isFloat=*/false, /*isBFloat=*/false, instruction[1]});
    break;
  case Inst::TypeFloat: {
    bool isBFloat =
        instruction.operands.size() > 2 &&
        instruction[2] == getValue(OperandKind::FPEncoding, "BFloat16KHR");
    addNumber(first, {/*isFloat=*/true, isBFloat, instruction[1]});
    break;
  }
  case Inst::TypeVector:
    if (auto numeric = types.lookup(instruction[1]).parameter.numeric) {
      numeric->lanes = instruction[2];
      addNumber(first, *numeric);
    }
    break;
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
    types[first].parameter.kind = ArgumentKind::Sampler;
    break;
  case Inst::Constant:
  case Inst::SpecConstant:
    constants[instruction[1]] = Make_64(instruction[3], instruction[2]);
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
  entry.api = isKernel ? API::OpenCL : API::Vulkan;
  entry.isGraphics =
      !isKernel && model != getValue(OperandKind::ExecutionModel, "GLCompute");
  auto signature = signatures.find(instruction[1]);
  if (signature == signatures.end())
    return makeError("entry point '" + entry.name + "' has no function");
  entry.parameters = signature->second;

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
mlir::spv::run::splitInstructions(ArrayRef<uint32_t> words) {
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

Expected<Module> mlir::spv::run::scanModule(StringRef binary) {
  Module module;
  std::vector<uint32_t> &words = module.words;
  if (Error error = readWords(binary).moveInto(words))
    return error;
  module.version = std::to_string((words[1] >> 16) & 0xff) + "." +
                   std::to_string((words[1] >> 8) & 0xff);
  if (Error error = Scanner(module).scan())
    return error;
  if (Error error = abi::readReflection(words).moveInto(module.reflection))
    return error;
  return module;
}
