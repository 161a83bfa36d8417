//===- Shader.cpp - What a compute shader uses ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Finds the variables that an entry point reaches, and the features that Vulkan
// ties to an instruction, a width or a layout and not to a capability.
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "Module/Module.h"
#include "Module/ShaderLayout.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

namespace {
/// The `Sampled` operand of the type of a storage image. The grammar has no
/// names for that operand's values.
constexpr uint32_t imageIsStorage = 2;

class ShaderScanner {
public:
  ShaderScanner(ArrayRef<Instruction> instructions, EntryPoint &entry)
      : instructions(instructions), ids(instructions),
        layouts(computeLayouts(instructions, ids)), entry(entry),
        shader(entry.shader) {}

  Error scan();

private:
  void visit(const Instruction &instruction);
  void addMode(const Instruction &mode);
  void addGroupSize(ArrayRef<uint32_t> constants);
  void addAtomic(const Instruction &atomic);
  void addPointerType(const Instruction &pointer);
  void addMatrixProduct(const Instruction &product);
  void addUses(const Instruction &instruction);
  Error addVariable(const Instruction &variable);

  Instruction getScalar(const Instruction &type) const {
    return type.is(Inst::TypeVector) ? ids[type[1]] : type;
  }

  ArrayRef<Instruction> instructions;
  Definitions ids;
  DenseMap<Id, Layout> layouts;
  EntryPoint &entry;
  Shader &shader;
  DenseMap<Id, std::string> names;
  /// The functions and variables that the entry point uses.
  SetVector<Id> reached;
  /// The variable that a handle or pointer comes from.
  DenseMap<Id, Id> origins;
  DenseSet<Id> accessedImages;
};
} // namespace

static StringRef getEnumerantName(OperandKind kind, uint32_t value) {
  const EnumerantInfo *enumerant = getInfo(kind).lookup(value);
  return enumerant ? StringRef(enumerant->name) : "";
}

void ShaderScanner::addGroupSize(ArrayRef<uint32_t> constants) {
  for (auto [constant, size, id] :
       zip(constants, entry.defaultGroupSize, shader.groupSizeIds)) {
    size = std::max<uint64_t>(ids.getConstant(constant), 1);
    id = ids.getDecoration(constant, "SpecId");
  }
  entry.requiredGroupSize = entry.defaultGroupSize;
  if (any_of(shader.groupSizeIds, [](auto id) { return id.has_value(); }))
    entry.requiredGroupSize.reset();
}

void ShaderScanner::addMode(const Instruction &mode) {
  StringRef name = getEnumerantName(OperandKind::ExecutionMode, mode[1]);
  if (name == "LocalSizeId") {
    shader.features.insert("maintenance4");
    if (mode[0] == entry.function)
      addGroupSize(mode.getTail(2));
  }
  if (mode[0] == entry.function &&
      is_contained({"DenormPreserve", "DenormFlushToZero",
                    "SignedZeroInfNanPreserve", "RoundingModeRTE",
                    "RoundingModeRTZ"},
                   name))
    shader.features.insert(("shader" + name + "Float" + Twine(mode[2])).str());
}

void ShaderScanner::addAtomic(const Instruction &atomic) {
  bool isStore = atomic.is(Inst::AtomicStore);
  const Instruction &type =
      getScalar(isStore ? ids.getType(atomic[3]) : ids[atomic[0]]);
  bool isFloat = type.is(Inst::TypeFloat);
  if (!isFloat && !(type.is(Inst::TypeInt) && type[1] == 64))
    return;
  uint32_t storage = ids.getType(atomic[isStore ? 0 : 2])[1];
  std::string feature = storage == getStorageClass("Workgroup") ? "shaderShared"
                        : storage == getStorageClass("Image") ? "shaderImage"
                                                              : "shaderBuffer";
  feature += (isFloat ? "Float" : "Int") + utostr(type[1]);
  if (atomic.is(Inst::AtomicFAddEXT))
    feature += "AtomicAdd";
  else if (atomic.is(Inst::AtomicFMinEXT) || atomic.is(Inst::AtomicFMaxEXT))
    feature += "AtomicMinMax";
  else
    feature += "Atomics";
  shader.features.insert(feature);
}

void ShaderScanner::addPointerType(const Instruction &pointer) {
  Layout layout = layouts.lookup(pointer[2]);
  const Instruction &pointee = ids[pointer[2]];
  Id block = pointee.is(Inst::TypeStruct) ? pointee[0] : pointee[1];
  uint32_t storage = pointer[1];
  if (layout.breaksStorageRules &&
      is_contained({getStorageClass("Uniform"), getStorageClass("PushConstant"),
                    getStorageClass("StorageBuffer"),
                    getStorageClass("PhysicalStorageBuffer")},
                   storage))
    shader.features.insert("scalarBlockLayout");
  if (!ids.getDecoration(block, "Block"))
    return;
  if (storage == getStorageClass("Workgroup") && layout.breaksStorageRules)
    shader.features.insert("workgroupMemoryExplicitLayoutScalarBlockLayout");
  if (storage == getStorageClass("Uniform") && layout.breaksUniformRules)
    shader.features.insert("uniformBufferStandardLayout");
}

void ShaderScanner::addMatrixProduct(const Instruction &product) {
  const Instruction *types[] = {&ids.getType(product[2]),
                                &ids.getType(product[3]),
                                &ids.getType(product[4]), &ids[product[0]]};
  MatrixProduct shape;
  const Instruction &a = *types[0], &b = *types[1];
  for (auto [size, id] : zip(shape.size, std::array{a[3], b[4], a[4]})) {
    // A specialized shape is left to the driver.
    if (!ids[id].is(Inst::Constant))
      return;
    size = ids.getConstant(id);
  }
  for (auto [name, type] : zip(shape.types, types)) {
    const Instruction &element = ids[(*type)[1]];
    SpvRtType number = decodeNumberType(element);
    name = getName(number);
    if (number.kind == SpvRtTypeSmallFloat)
      name = element[2] == getValue(OperandKind::FPEncoding, "Float8E5M2EXT")
                 ? "f8E5M2"
                 : "f8E4M3FN";
  }
  shader.matrixProducts.push_back(std::move(shape));
}

void ShaderScanner::visit(const Instruction &instruction) {
  switch (instruction.info->inst) {
  case Inst::Capability: {
    StringRef name = getEnumerantName(OperandKind::Capability, instruction[0]);
    shader.declarations.insert(
        name.empty() ? "capability " + utostr(instruction[0]) : name.str());
    return;
  }
  case Inst::Extension:
    shader.declarations.insert(instruction.getString(0));
    return;
  case Inst::ExecutionMode:
  case Inst::ExecutionModeId:
    return addMode(instruction);
  case Inst::Name:
    names[instruction[0]] = instruction.getString(1);
    return;
  case Inst::TypePointer:
    return addPointerType(instruction);
  case Inst::ConstantComposite:
  case Inst::SpecConstantComposite:
    if (ids.getDecoration(instruction[1], "BuiltIn") ==
        getValue(OperandKind::BuiltIn, "WorkgroupSize"))
      addGroupSize(instruction.getTail(2));
    return;
  case Inst::Variable:
    if (instruction[2] == getStorageClass("Workgroup") && instruction[3])
      shader.features.insert("shaderZeroInitializeWorkgroupMemory");
    return;
  case Inst::ReadClockKHR:
    shader.features.insert(ids.getConstant(instruction[2]) ==
                                   getValue(OperandKind::Scope, "Device")
                               ? "shaderDeviceClock"
                               : "shaderSubgroupClock");
    return;
  case Inst::FmaKHR:
    shader.features.insert("shaderFmaFloat" +
                           utostr(getScalar(ids[instruction[0]])[1]));
    return;
  case Inst::CooperativeMatrixMulAddKHR:
    return addMatrixProduct(instruction);
  default:
    break;
  }
  StringRef name = instruction.info->name;
  if (name.starts_with("Atomic"))
    addAtomic(instruction);
  if (!name.starts_with("GroupNonUniform"))
    return;
  if (instruction.is(Inst::GroupNonUniformRotateKHR) && instruction[5])
    shader.features.insert("shaderSubgroupRotateClustered");
  const Instruction &type =
      getScalar(instruction.is(Inst::GroupNonUniformAllEqual)
                    ? ids.getType(instruction[3])
                    : ids[instruction[0]]);
  if (type.is(Inst::TypeInt) ? type[1] != 32 : type[1] == 16)
    shader.features.insert("shaderSubgroupExtendedTypes");
}

void ShaderScanner::addUses(const Instruction &instruction) {
  const InstInfo &info = *instruction.info;
  unsigned first = info.is(InstInfo::HasType) + info.is(InstInfo::HasId);
  // An extended instruction's operands are all ids; debug ones use nothing.
  if (instruction.is(Inst::ExtInst) && ids[instruction[0]].is(Inst::TypeVoid))
    return;
  shader.usesMatrices |= info.is(InstInfo::HasType) &&
                         ids[instruction[0]].is(Inst::TypeCooperativeMatrixKHR);
  OperandCursor cursor(info.operands);
  for (uint32_t word : instruction.getTail(first)) {
    const OperandInfo *operand = cursor.peek();
    if ((!operand || isId(operand->kind)) &&
        (ids[word].is(Inst::Function) || ids[word].is(Inst::Variable))) {
      reached.insert(word);
      origins[word] = word;
    }
    if (operand && !cursor.advance(word))
      break;
  }
  Id origin = origins.lookup(instruction[first]);
  if (info.is(InstInfo::HasType) && origin)
    origins[instruction[1]] = origin;
  if (info.name.starts_with("Image") && !info.name.starts_with("ImageQuery") &&
      !instruction.is(Inst::Image))
    accessedImages.insert(origin);
}

Error ShaderScanner::addVariable(const Instruction &variable) {
  Id id = variable[1];
  const Instruction *type = &ids[ids[variable[0]][2]];
  if (variable[2] == getStorageClass("PushConstant"))
    shader.pushConstantSize = layouts.lookup((*type)[0]).size;
  std::optional<uint32_t> binding = ids.getDecoration(id, "Binding");
  if (!binding)
    return Error::success();
  uint32_t set = ids.getDecoration(id, "DescriptorSet").value_or(0);
  Parameter &descriptor = shader.descriptors[{set, *binding}];
  descriptor.name = names.lookup(id);
  descriptor.slot.binding = {set, *binding};
  if (type->is(Inst::TypeArray) || type->is(Inst::TypeRuntimeArray)) {
    descriptor.count = ids.getConstant((*type)[2]);
    type = &ids[(*type)[1]];
  }

  abi::Kind &kind = descriptor.slot.kind;
  bool mayWrite = false;
  std::optional<ImageType> image =
      type->is(Inst::TypeImage) ? ImageType::decode(*type) : std::nullopt;
  if (type->is(Inst::TypeStruct)) {
    bool isUniform = variable[2] == getStorageClass("Uniform") &&
                     !ids.getDecoration((*type)[0], "BufferBlock");
    kind = isUniform ? abi::Kind::UniformBuffer : abi::Kind::Buffer;
    for (size_t member = 0; member + 1 < type->operands.size(); ++member)
      mayWrite |=
          !isUniform && !ids.getDecoration((*type)[0], "NonWritable", member);
  } else if (type->is(Inst::TypeSampler)) {
    kind = abi::Kind::Sampler;
  } else if (image) {
    mayWrite = (*type)[6] == imageIsStorage;
    if (mayWrite)
      kind = image->isBuffer ? abi::Kind::StorageTexelBuffer
                             : abi::Kind::StorageImage;
    else
      kind = image->isBuffer ? abi::Kind::UniformTexelBuffer
                             : abi::Kind::SampledImage;
    const Instruction &texel = ids[(*type)[1]];
    if (accessedImages.contains(id))
      image->texelKind = texel.is(Inst::TypeFloat) ? TexelKind::Float
                         : texel[2]                ? TexelKind::Signed
                                                   : TexelKind::Unsigned;
    if ((*type)[7])
      image->format = getEnumerantName(OperandKind::ImageFormat, (*type)[7]);
    descriptor.image = *image;
  } else {
    return makeError(
        "binding " + Twine(set) + ":" + Twine(*binding) +
        " has a type that the runtime cannot fill, such as a cube, "
        "a multisampled image or an image combined with a sampler");
  }
  descriptor.kind = getParameterKind(kind);
  // Several variables may share a binding.
  descriptor.mayWrite |= mayWrite && !ids.getDecoration(id, "NonWritable");
  return Error::success();
}

Error ShaderScanner::scan() {
  for (const Instruction &instruction : instructions)
    visit(instruction);
  reached.insert(entry.function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Instruction *instruction = &ids[reached[next]];
    if (instruction->is(Inst::Function))
      for (; instruction != instructions.end() &&
             !instruction->is(Inst::FunctionEnd);
           ++instruction)
        addUses(*instruction);
  }
  for (Id id : reached)
    if (ids[id].is(Inst::Variable))
      if (Error error = addVariable(ids[id]))
        return error;
  return Error::success();
}

Error rt::scanShader(const Module &module, EntryPoint &entry) {
  Expected<std::vector<Instruction>> instructions =
      splitInstructions(module.words);
  if (!instructions)
    return instructions.takeError();
  return ShaderScanner(*instructions, entry).scan();
}
