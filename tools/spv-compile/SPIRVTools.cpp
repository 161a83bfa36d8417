//===- SPIRVTools.cpp - Validation and disassembly by SPIRV-Tools ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SPIRVTools.h"

#ifdef SPV_TOOLS_PATH

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <spirv-tools/libspirv.h>

static llvm::sys::DynamicLibrary library;
#define SPV_TOOLS(function)                                                    \
  reinterpret_cast<decltype(&(function))>(library.getAddressOfSymbol(#function))

/// Loads the copy of the library that is built and installed with the tool.
static llvm::Error loadLibrary() {
  llvm::SmallString<128> path(llvm::sys::fs::getMainExecutable("", &library));
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, SPV_TOOLS_PATH);
  std::string problem;
  library = llvm::sys::DynamicLibrary::getLibrary(path.c_str(), &problem);
  if (library.isValid())
    return llvm::Error::success();
  return llvm::createStringError("--validate and -S need SPIRV-Tools: " +
                                 problem);
}

/// Returns the rules of `target`, or those of SPIR-V alone if the library has
/// none by that name.
static spv_target_env getEnvironment(llvm::StringRef target) {
  std::string name = target == "vulkan" ? "vulkan1.3" : target.str();
  spv_target_env environment;
  return SPV_TOOLS(spvParseTargetEnv)(name.c_str(), &environment)
             ? environment
             : SPV_ENV_UNIVERSAL_1_6;
}

/// Calls one function of the library, and turns its diagnostic into an error.
static llvm::Error
call(llvm::StringRef target,
     llvm::function_ref<spv_result_t(spv_context, spv_diagnostic *)> body) {
  if (llvm::Error error = loadLibrary())
    return error;
  spv_context context = SPV_TOOLS(spvContextCreate)(getEnvironment(target));
  spv_diagnostic diagnostic = nullptr;
  spv_result_t result = body(context, &diagnostic);
  std::string message = diagnostic ? diagnostic->error : "no reason given";
  SPV_TOOLS(spvDiagnosticDestroy)(diagnostic);
  SPV_TOOLS(spvContextDestroy)(context);
  if (result == SPV_SUCCESS)
    return llvm::Error::success();
  return llvm::createStringError("SPIRV-Tools rejects the module: " +
                                 llvm::StringRef(message).rtrim());
}

llvm::Error mlir::spv::validate(llvm::ArrayRef<uint32_t> words,
                                llvm::StringRef target) {
  return call(target, [&](spv_context context, spv_diagnostic *diagnostic) {
    return SPV_TOOLS(spvValidateBinary)(context, words.data(), words.size(),
                                        diagnostic);
  });
}

llvm::Expected<std::string>
mlir::spv::disassemble(llvm::ArrayRef<uint32_t> words) {
  spv_text text = nullptr;
  if (llvm::Error error = call(
          /*target=*/"", [&](spv_context context, spv_diagnostic *diagnostic) {
            return SPV_TOOLS(spvBinaryToText)(
                context, words.data(), words.size(),
                SPV_BINARY_TO_TEXT_OPTION_INDENT |
                    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                &text, diagnostic);
          }))
    return error;
  std::string assembly(text->str, text->length);
  SPV_TOOLS(spvTextDestroy)(text);
  return assembly;
}

#else

static llvm::Error refuse() {
  return llvm::createStringError("--validate and -S need the SPIRV-Tools "
                                 "library, which this build did not find");
}

llvm::Error mlir::spv::validate(llvm::ArrayRef<uint32_t>, llvm::StringRef) {
  return refuse();
}

llvm::Expected<std::string> mlir::spv::disassemble(llvm::ArrayRef<uint32_t>) {
  return refuse();
}

#endif
