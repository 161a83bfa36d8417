//===- Signatures.cpp - Function declarations and entry points ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Traps.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

/// From SPIR-V's universal limits.
static constexpr unsigned kMaxParameters = 255;

static FunctionControl getControl(LLVM::LLVMFuncOp function) {
  FunctionControl control = FunctionControl::None;
  if (function.getNoInline())
    control = FunctionControl::DontInline;
  else if (function.getAlwaysInline())
    control = FunctionControl::Inline;

  // A driver may move such a call, and has no way to learn that it must not.
  LLVM::MemoryEffectsAttr effects = function.getMemoryEffectsAttr();
  if (!effects || function.getConvergent())
    return control;
  unsigned access = static_cast<unsigned>(effects.getOther()) |
                    static_cast<unsigned>(effects.getArgMem()) |
                    static_cast<unsigned>(effects.getInaccessibleMem());
  if (access == static_cast<unsigned>(LLVM::ModRefInfo::NoModRef))
    return control | FunctionControl::Const;
  if (access == static_cast<unsigned>(LLVM::ModRefInfo::Ref))
    return control | FunctionControl::Pure;
  return control;
}

static void addAttributes(AnnotationList &annotations,
                          DictionaryAttr attributes, Type type) {
  using Attr = FunctionParameterAttribute;
  static constexpr std::pair<StringLiteral, Attr> kIntegerAttributes[] = {
      {"llvm.zeroext", Attr::Zext}, {"llvm.signext", Attr::Sext}};
  static constexpr std::pair<StringLiteral, Attr> kPointerAttributes[] = {
      {"llvm.byval", Attr::ByVal},      {"llvm.sret", Attr::Sret},
      {"llvm.noalias", Attr::NoAlias},  {"llvm.nocapture", Attr::NoCapture},
      {"llvm.readonly", Attr::NoWrite}, {"llvm.readnone", Attr::NoReadWrite}};

  bool isPointer = isa<PointerType>(type);
  if (!attributes || (!isPointer && !isa<IntegerType>(type)))
    return;
  for (auto [name, attribute] :
       isPointer ? ArrayRef(kPointerAttributes) : ArrayRef(kIntegerAttributes))
    if (attributes.contains(name))
      annotations.add(Decoration::FuncParamAttr, {attribute});
  if (auto alignment = attributes.getAs<IntegerAttr>("llvm.align");
      alignment && isPointer)
    annotations.add(Decoration::Alignment,
                    {getAlignmentLiteral(alignment.getInt())});
}

LogicalResult ModuleTranslator::annotateParameters(LLVM::LLVMFuncOp function,
                                                   FunctionOp declaration) {
  ArrayAttr stated = getMetadata(function, kParameterDecorationsMetadata);
  SmallVector<AnnotationsAttr> all;
  for (auto [index, type] : llvm::enumerate(declaration.getArgumentTypes())) {
    AnnotationList annotations(function.getContext());
    annotations.addName(getMetadataString(function, "kernel_arg_name", index));
    NamedAttrList attributes(function.getArgAttrDict(index));
    // Only a caller has a use for this.
    if (isKernel(function))
      attributes.erase("llvm.nocapture");
    addAttributes(annotations, attributes.getDictionary(function.getContext()),
                  type);
    StringRef qualifiers =
        getMetadataString(function, "kernel_arg_type_qual", index);
    if (isa<PointerType>(type) && qualifiers.contains("volatile"))
      annotations.add(Decoration::Volatile);
    if (isa<PointerType>(type) && qualifiers.contains("restrict"))
      annotations.add(Decoration::FuncParamAttr,
                      {FunctionParameterAttribute::NoAlias});
    if (stated && index < stated.size() &&
        failed(annotations.addMetadata(function.getLoc(), stated[index],
                                       isa<PointerType>(type)
                                           ? AnnotationList::PointerParameter
                                           : AnnotationList::Other)))
      return failure();
    all.push_back(annotations.get());
  }
  declaration.setParameterAnnotations(all);
  return success();
}

LogicalResult ModuleTranslator::declareFunction(LLVM::LLVMFuncOp function) {
  Location location = function.getLoc();
  if (function.isVarArg())
    return emitError(location, "'")
           << function.getSymName()
           << "' takes a variable number of arguments, which in SPIR-V only "
              "printf can";
  if (function.getNumArguments() > kMaxParameters)
    return emitError(location, "'")
           << function.getSymName() << "' has more than " << kMaxParameters
           << " parameters; pass some in a struct";

  SmallVector<Type> inputs, results;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    inputs.push_back(
        getType(location, type, PointerSite::getParameter(function, index)));
    if (!inputs.back())
      return failure();
  }
  for (Type type : function.getResultTypes()) {
    results.push_back(
        getType(location, type, PointerSite::getResult(function)));
    if (!results.back())
      return failure();
  }

  auto declaration = FunctionOp::create(
      builder, function.getSymName(), builder.getFunctionType(inputs, results),
      getControl(function));
  functions[function.getSymNameAttr()] = declaration;

  AnnotationList annotations(function.getContext());
  if (debugInfo || function.getSymName() == kTrapMarker)
    annotations.addName(function.getSymName());
  if (!isKernel(function))
    addLinkage(annotations, declaration, function.getLinkage(),
               !function.isExternal());
  if (!shader && !results.empty() && isa<IntegerType>(results[0]))
    addAttributes(annotations, function.getResultAttrDict(0), results[0]);
  if (failed(annotations.addMetadata(
          location, getMetadata(function, kDecorationsMetadata))))
    return failure();
  setAnnotations(declaration, annotations.get());
  return shader ? success() : annotateParameters(function, declaration);
}

/// The operand of the VecTypeHint execution mode.
static std::optional<uint32_t> encodeTypeHint(Type type) {
  static constexpr std::pair<unsigned, bool> kElements[] = {
      {8, false}, {16, false}, {32, false}, {64, false},
      {16, true}, {32, true},  {64, true}};
  Type element = getElementTypeOrSelf(type);
  if (!element.isIntOrFloat())
    return std::nullopt;
  const auto *found =
      llvm::find(kElements, std::pair(element.getIntOrFloatBitWidth(),
                                      isa<FloatType>(element)));
  if (found == std::end(kElements))
    return std::nullopt;
  return getLaneCount(type) << 16 | (found - kElements);
}

/// Shader modes that no capability gives away, and one that takes a type.
static constexpr ExecutionMode kUnusableModes[] = {
    ExecutionMode::NonCoherentColorAttachmentReadEXT,
    ExecutionMode::NonCoherentDepthAttachmentReadEXT,
    ExecutionMode::NonCoherentStencilAttachmentReadEXT,
    ExecutionMode::PostDepthCoverage,
    ExecutionMode::QuadDerivativesKHR,
    ExecutionMode::RequireFullQuadsKHR,
    ExecutionMode::FPFastMathDefault};

/// Each entry is an execution mode followed by its parameters.
using ModeList = SmallVector<SmallVector<Operand>>;

/// Whether a kernel has `mode` once for each width of float.
static bool isFloatControl(ExecutionMode mode) {
  return mode >= ExecutionMode::DenormPreserve &&
         mode <= ExecutionMode::RoundingModeRTZ;
}

/// What the mode in `operand` decides. Two modes that exclude each other have
/// one subject.
static ExecutionMode getSubject(const Operand &operand) {
  auto mode = static_cast<ExecutionMode>(operand.literal);
  return mode == ExecutionMode::RoundingModeRTZ ? ExecutionMode::RoundingModeRTE
         : mode == ExecutionMode::DenormFlushToZero
             ? ExecutionMode::DenormPreserve
             : mode;
}

/// Adds a mode, unless the kernel has it already or has its opposite.
static void addMode(ModeList &modes, SmallVector<Operand> added) {
  bool isPerWidth =
      isFloatControl(static_cast<ExecutionMode>(added[0].literal));
  if (llvm::none_of(modes, [&](ArrayRef<Operand> old) {
        return getSubject(old[0]) == getSubject(added[0]) &&
               (!isPerWidth || old[1].literal == added[1].literal);
      }))
    modes.push_back(std::move(added));
}

static void addSizeMode(ModeList &modes, ExecutionMode mode,
                        DenseI32ArrayAttr sizes) {
  if (!sizes)
    return;
  SmallVector<Operand> operands = {mode};
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    operands.emplace_back(dimension < sizes.size() ? uint32_t(sizes[dimension])
                                                   : 1);
  addMode(modes, operands);
}

static void addKernelModes(LLVM::LLVMFuncOp kernel, bool forbidsContraction,
                           ModeList &modes) {
  addSizeMode(modes, ExecutionMode::LocalSize,
              kernel.getReqdWorkGroupSizeAttr());
  addSizeMode(modes, ExecutionMode::LocalSizeHint,
              kernel.getWorkGroupSizeHintAttr());
  if (LLVM::VecTypeHintAttr hint = kernel.getVecTypeHintAttr())
    if (std::optional<uint32_t> code =
            encodeTypeHint(hint.getHint().getValue()))
      addMode(modes, {ExecutionMode::VecTypeHint, *code});
  if (std::optional<uint32_t> size = kernel.getIntelReqdSubGroupSize())
    addMode(modes, {ExecutionMode::SubgroupSize, *size});
  if (forbidsContraction)
    addMode(modes, {ExecutionMode::ContractionOff});
}

LogicalResult ModuleTranslator::addEntryPoint(LLVM::LLVMFuncOp kernel) {
  StringAttr name = kernel.getSymNameAttr();
  if (kernel.getNumResults())
    return emitError(kernel.getLoc(), "the kernel ")
           << name << " returns a value; store it through a pointer argument";

  ModeList modes;
  if (ArrayAttr stated = getMetadata(kernel, kExecutionModeMetadata)) {
    for (Attribute entry : stated) {
      auto mode =
          readEnumerant(kernel.getLoc(), OperandKind::ExecutionMode, entry);
      if (failed(mode))
        return failure();
      auto kind = static_cast<ExecutionMode>(mode->front().literal);
      if (llvm::is_contained(kUnusableModes, kind))
        return emitError(kernel.getLoc(), "the execution mode ")
               << stringifyExecutionMode(kind) << " cannot go on a kernel";
      if (!shader || isFloatControl(kind))
        addMode(modes, *mode);
    }
  }
  if (shader) {
    addShaderModes(getEntryPoint(kernel), [&](ArrayRef<Operand> mode) {
      addMode(modes, llvm::to_vector(mode));
    });
  } else {
    addKernelModes(kernel, forbidsContraction, modes);
  }

  auto symbol = FlatSymbolRefAttr::get(name);
  builder.create(Inst::EntryPoint, nullptr,
                 {shader ? ExecutionModel::GLCompute : ExecutionModel::Kernel,
                  symbol, name});
  for (SmallVector<Operand> &mode : modes) {
    bool hasIds = llvm::any_of(mode, [](const Operand &operand) {
      return isa_and_present<IntegerAttr>(operand.attribute);
    });
    mode.insert(mode.begin(), symbol);
    if (!builder.create(hasIds ? Inst::ExecutionModeId : Inst::ExecutionMode,
                        nullptr, mode))
      return failure();
  }

  // By convention, strings carry the source's types to clGetKernelArgInfo.
  for (StringRef list : {"kernel_arg_type", "kernel_arg_type_qual"}) {
    std::string text = (list + "." + name.getValue() + ".").str();
    bool isEmpty = true;
    for (unsigned index = 0; index < kernel.getNumArguments(); ++index) {
      StringRef entry = getMetadataString(kernel, list, index);
      text += (entry + ",").str();
      isEmpty &= entry.empty();
    }
    if (!isEmpty)
      AnnotateOp::create(builder, builder.getStringAttr(text));
  }
  return success();
}
