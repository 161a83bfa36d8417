//===- Reader.cpp - Parses, verifies and links LLVM IR --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"

#include "SpvDialect/Support/InputText.h"
#include "SpvDialect/Target/LLVMImport/DataLayout.h"
#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::spv::detail;

Location SourcePlaces::get(const llvm::Function &function) const {
  LocationAttr place = functions.lookup(function.getName());
  return place ? Location(place) : file;
}

Location SourcePlaces::get(const llvm::Instruction &instruction) const {
  LocationAttr place = instructions.lookup(&instruction);
  return place ? Location(place) : get(*instruction.getFunction());
}

static bool isSupported(const llvm::Triple &triple) {
  return triple.isSPIROrSPIRV() || triple.isNVPTX() || triple.isAMDGCN();
}

/// Gives a module without a triple that of the vendor whose kernels or
/// intrinsics it has, and that triple's layout unless it states its own.
static void inferTriple(llvm::Module &module) {
  for (llvm::Function &function : module) {
    llvm::CallingConv::ID convention = function.getCallingConv();
    bool isNVPTX = convention == llvm::CallingConv::PTX_Kernel ||
                   function.getName().starts_with("llvm.nvvm.");
    if (!isNVPTX && convention != llvm::CallingConv::AMDGPU_KERNEL &&
        !function.getName().starts_with("llvm.amdgcn."))
      continue;
    llvm::Triple triple(isNVPTX ? "nvptx64-nvidia-cuda" : "amdgcn-amd-amdhsa");
    if (module.getDataLayoutStr() ==
        spv::getDefaultDataLayout(llvm::Triple("spirv64")))
      module.setDataLayout(triple.computeDataLayout());
    return module.setTargetTriple(triple);
  }
}

/// Returns the layout of a module that states `triple` and `layout`. The triple
/// decides the width of pointers, as it decides the addressing model.
static std::optional<std::string> completeDataLayout(StringRef triple,
                                                     StringRef layout) {
  llvm::Triple target(triple.empty() ? "spirv64" : triple);
  if (layout.empty() && isSupported(target))
    return spv::getDefaultDataLayout(target);
  if (!target.isSPIROrSPIRV())
    return std::nullopt;
  llvm::Expected<llvm::DataLayout> parsed = llvm::DataLayout::parse(layout);
  if (!parsed) {
    // The parser reports it, with its place.
    llvm::consumeError(parsed.takeError());
    return std::nullopt;
  }
  unsigned width = target.getArchPointerBitWidth();
  if (triple.empty() || target.isSPIRVLogical() ||
      parsed->getPointerSizeInBits() == width)
    return std::nullopt;
  std::string result = ("p:" + Twine(width) + ":" + Twine(width)).str();
  for (StringRef entry : llvm::split(layout, '-'))
    if (!entry.starts_with("p:") && !entry.starts_with("p0:"))
      result += ("-" + entry).str();
  return result;
}

/// Before release 21, LLVM let a call have the convention of a kernel.
static void upgradeKernelCalls(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = dyn_cast<llvm::CallBase>(&instruction);
        call && call->getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
      call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
}

/// Before release 22 the size of AMDGPU's buffer resource was an i32, and LLVM
/// does not upgrade it.
static void upgradeBufferResources(llvm::Module &module) {
  constexpr unsigned kSize = 2;
  for (llvm::Function &old : llvm::make_early_inc_range(module)) {
    if (!old.getName().starts_with("llvm.amdgcn.make.buffer.rsrc") ||
        old.arg_size() != 4 || !old.getArg(kSize)->getType()->isIntegerTy(32))
      continue;
    SmallVector<llvm::Type *> types(old.getFunctionType()->params());
    types[kSize] = llvm::Type::getInt64Ty(module.getContext());
    llvm::Intrinsic::ID id = old.getIntrinsicID();
    if (!id)
      continue;
    old.setName("");
    llvm::Function *current = llvm::Intrinsic::getOrInsertDeclaration(
        &module, id, {old.getReturnType(), types[0]});
    for (llvm::User *user : llvm::to_vector(old.users())) {
      auto *call = dyn_cast<llvm::CallInst>(user);
      if (!call || call->getCalledFunction() != &old)
        continue;
      call->setArgOperand(kSize, new llvm::ZExtInst(call->getArgOperand(kSize),
                                                    types[kSize], "",
                                                    call->getIterator()));
      call->setAttributes({});
      call->setCalledFunction(current);
    }
    if (old.use_empty())
      old.eraseFromParent();
  }
}

/// Reads function by function, since reading the rest may run the verifier.
static llvm::Expected<std::unique_ptr<llvm::Module>>
readBitcode(llvm::MemoryBufferRef input, llvm::LLVMContext &context) {
  llvm::Expected<std::unique_ptr<llvm::Module>> module =
      llvm::getLazyBitcodeModule(input, context,
                                 /*ShouldLazyLoadMetadata=*/false,
                                 /*IsImporting=*/false,
                                 llvm::ParserCallbacks(completeDataLayout));
  if (!module)
    return module;
  for (llvm::Function &function : **module) {
    if (llvm::Error error = function.materialize())
      return error;
    upgradeKernelCalls(function);
  }
  // Without a version, the next step strips the debug information.
  if (llvm::getDebugMetadataVersionFromModule(**module))
    if (llvm::Error error = checkDebugInfo(**module))
      return error;
  if (llvm::Error error = (*module)->materializeAll())
    return error;
  return module;
}

bool spv::isBitcode(llvm::MemoryBufferRef input) {
  StringRef bytes = input.getBuffer();
  return bytes.size() >= 4 &&
         llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end());
}

namespace {

/// Reads one input.
class Reader {
public:
  Reader(llvm::MemoryBufferRef input, llvm::LLVMContext &llvmContext,
         SourcePlaces &places)
      : input(input), llvmContext(llvmContext), places(places),
        fileName(StringAttr::get(places.file.getContext(),
                                 input.getBufferIdentifier())) {}

  std::unique_ptr<llvm::Module> read();

  Location getPlace(unsigned line = 0, unsigned column = 0) const {
    return FileLineColLoc::get(fileName, line, column);
  }

private:
  std::unique_ptr<llvm::Module> parseText();
  std::unique_ptr<llvm::Module> parseBitcode();
  LogicalResult verify(llvm::Module &module);
  void recordPlaces(llvm::Function &function);

  llvm::MemoryBufferRef input;
  llvm::LLVMContext &llvmContext;
  SourcePlaces &places;
  StringAttr fileName;
  llvm::AsmParserContext textPlaces;
};

} // namespace

/// LLVM's parser makes each lane of `<N x T> splat (...)`, long before anything
/// can refuse the type. Gives the line of a splat that would take much memory.
static std::optional<size_t> findHugeSplat(StringRef text) {
  constexpr StringLiteral kSplat = "splat";
  constexpr uint64_t kMaxLanes = 1 << 20;
  for (StringRef rest = text; rest.contains(kSplat);) {
    auto [before, after] = rest.split(kSplat);
    rest = after;
    StringRef type = before.rsplit('<').second.ltrim();
    if (uint64_t lanes = 0; after.ltrim().starts_with("(") &&
                            !type.consumeInteger(10, lanes) &&
                            lanes > kMaxLanes && !type.contains('\n'))
      return 1 + text.take_front(before.end() - text.begin()).count('\n');
  }
  return std::nullopt;
}

std::unique_ptr<llvm::Module> Reader::parseText() {
  // The copy has the null character at its end that the parser needs.
  auto copy = llvm::MemoryBuffer::getMemBufferCopy(
      spv::dropByteOrderMark(input).getBuffer(), fileName.getValue());
  StringRef text = copy->getBuffer();
  if (spv::hasMagicNumber(text)) {
    emitError(getPlace(), "this is a SPIR-V binary, not LLVM IR");
    return nullptr;
  }
  if (auto fault = spv::findTextFault(text, spv::Syntax::LLVM)) {
    emitError(getPlace(fault->line, fault->line ? 1 : 0), fault->message);
    return nullptr;
  }
  if (std::optional<size_t> line = findHugeSplat(text)) {
    emitError(getPlace(*line, 1),
              "this splat is far past the limit on a vector's length");
    return nullptr;
  }

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(copy), {});
  auto module =
      std::make_unique<llvm::Module>(fileName.getValue(), llvmContext);
  llvm::SMDiagnostic error;
  // Upgrading debug information would abort on a module that does not verify.
  if (llvm::LLParser(text, sources, error, module.get(), nullptr, llvmContext,
                     nullptr, &textPlaces)
          .Run(/*UpgradeDebugInfo=*/false, completeDataLayout)) {
    emitError(getPlace(std::max(error.getLineNo(), 0), error.getColumnNo() + 1),
              error.getMessage());
    return nullptr;
  }
  if (llvm::Error fault = checkDebugInfo(*module)) {
    emitError(getPlace(), llvm::toString(std::move(fault)));
    return nullptr;
  }
  for (llvm::Function &function : *module)
    upgradeKernelCalls(function);
  return module;
}

std::unique_ptr<llvm::Module> Reader::parseBitcode() {
  // Nothing reads the names of local values, which only text needs.
  llvmContext.setDiscardValueNames(true);
  llvm::scope_exit restore([&] { llvmContext.setDiscardValueNames(false); });
  std::unique_ptr<llvm::Module> module;
  if (llvm::Error error = readBitcode(input, llvmContext).moveInto(module))
    emitError(getPlace(), "cannot read the bitcode: ")
        << llvm::toString(std::move(error));
  return module;
}

LogicalResult Reader::verify(llvm::Module &module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  bool brokenDebugInfo = false;
  if (llvm::verifyModule(module, &stream, &brokenDebugInfo))
    return emitError(getPlace(), "invalid LLVM IR: ")
           << StringRef(problems).rtrim();
  if (brokenDebugInfo)
    emitWarning(getPlace(), "ignoring invalid debug information: ")
        << StringRef(problems).split('\n').first;
  // The reader of bitcode has stripped that of another version.
  if (brokenDebugInfo || (!spv::isBitcode(input) &&
                          llvm::getDebugMetadataVersionFromModule(module) !=
                              llvm::DEBUG_METADATA_VERSION))
    llvm::StripDebugInfo(module);
  return success();
}

void Reader::recordPlaces(llvm::Function &function) {
  MLIRContext *context = fileName.getContext();
  auto inText = [&](llvm::FileLocRange range) {
    return getPlace(range.Start.Line + 1, range.Start.Col + 1);
  };

  llvm::DISubprogram *subprogram = function.getSubprogram();
  LocationAttr place;
  if (subprogram && subprogram->getLine())
    place = FileLineColLoc::get(context, subprogram->getFilename(),
                                subprogram->getLine(), 1);
  else if (auto range = textPlaces.getFunctionLocation(&function))
    place = inText(*range);
  else
    place =
        NameLoc::get(StringAttr::get(context, function.getName()), getPlace());
  if (!function.isDeclaration() ||
      !places.functions.contains(function.getName()))
    places.functions[function.getName()] = place;

  // In bitcode, only debug information gives an instruction a place.
  if (spv::isBitcode(input) &&
      function.getParent()->debug_compile_units().empty())
    return;
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    llvm::DILocation *source = instruction.getDebugLoc();
    if (source && source->getLine())
      places.instructions[&instruction] =
          FileLineColLoc::get(context, source->getFilename(), source->getLine(),
                              source->getColumn());
    else if (auto range = textPlaces.getInstructionLocation(&instruction))
      places.instructions[&instruction] = inText(*range);
  }
}

std::unique_ptr<llvm::Module> Reader::read() {
  std::unique_ptr<llvm::Module> module =
      spv::isBitcode(input) ? parseBitcode() : parseText();
  if (!module)
    return nullptr;
  upgradeBufferResources(*module);
  if (failed(verify(*module)))
    return nullptr;

  // This follows the verifier, which has stricter rules for a vendor's triple.
  if (module->getTargetTriple().empty())
    inferTriple(*module);
  const llvm::Triple &triple = module->getTargetTriple();
  if (!triple.empty() && !isSupported(triple)) {
    emitError(getPlace(), "the target triple '")
        << triple.str()
        << "' is not a GPU's; compile the source for 'spirv64', 'spirv32', "
           "'nvptx64' or 'amdgcn'";
    return nullptr;
  }

  for (llvm::GlobalValue &global : module->global_values())
    if (!global.hasName())
      global.setName("unnamed");
  for (llvm::Function &function : *module)
    recordPlaces(function);
  return module;
}

std::unique_ptr<llvm::Module>
spv::detail::readModules(ArrayRef<llvm::MemoryBufferRef> inputs,
                         llvm::LLVMContext &llvmContext, SourcePlaces &places) {
  // Without a handler, LLVM exits on the linker's first error.
  Location current = places.get();
  llvmContext.setDiagnosticHandlerCallBack(
      [](const llvm::DiagnosticInfo *info, void *place) {
        if (info->getSeverity() != llvm::DS_Error)
          return;
        std::string message;
        llvm::raw_string_ostream stream(message);
        llvm::DiagnosticPrinterRawOStream printer(stream);
        info->print(printer);
        emitError(*static_cast<Location *>(place), message);
      },
      &current);
  llvm::scope_exit restore(
      [&] { llvmContext.setDiagnosticHandlerCallBack(nullptr); });

  std::unique_ptr<llvm::Module> linked;
  for (llvm::MemoryBufferRef input : inputs) {
    Reader reader(input, llvmContext, places);
    current = reader.getPlace();
    std::unique_ptr<llvm::Module> module = reader.read();
    if (!module)
      return nullptr;
    if (!linked) {
      linked = std::move(module);
      continue;
    }
    unsigned width = module->getDataLayout().getPointerSizeInBits();
    if (width != linked->getDataLayout().getPointerSizeInBits()) {
      emitError(current, "cannot link this file, whose pointers have ")
          << width << " bits, with " << linked->getName();
      return nullptr;
    }
    const llvm::Triple &own = module->getTargetTriple(),
                       &first = linked->getTargetTriple();
    // The vendors and SPIR number their address spaces differently.
    if (!own.empty() && !first.empty() &&
        (own.isNVPTX() != first.isNVPTX() ||
         own.isAMDGCN() != first.isAMDGCN())) {
      emitError(current, "cannot link this file, which is for '")
          << own.getArchName() << "', with " << linked->getName()
          << ", which is for '" << first.getArchName() << "'";
      return nullptr;
    }
    if (llvm::Linker::linkModules(*linked, std::move(module)))
      return nullptr;
  }
  return linked;
}
