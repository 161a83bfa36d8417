//===- SPIRVTools.cpp - Validation and disassembly by SPIRV-Tools ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SPIRVTools.h"

#if defined(SPV_TOOLS_LINKED) || defined(SPV_TOOLS_PATH)

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <spirv-tools/libspirv.h>

#ifdef SPV_TOOLS_LINKED

#define SPV_TOOLS(function) function
static llvm::Error loadLibrary() { return llvm::Error::success(); }

#else

static llvm::sys::DynamicLibrary library;
#define SPV_TOOLS(function)                                                    \
  reinterpret_cast<decltype(&(function))>(library.getAddressOfSymbol(#function))

/// Tries the copy that is installed with the tool, the one that the build
/// found, and then the system's.
static llvm::Error loadLibrary() {
  namespace sys = llvm::sys;
  std::string name = sys::path::filename(SPV_TOOLS_PATH).str();
  llvm::SmallString<128> installed(sys::fs::getMainExecutable("", &library));
  sys::path::remove_filename(installed);
  sys::path::append(installed, SPV_PRIVATE_LIBRARIES, name);
  std::string problem;
  for (const char *path : {installed.c_str(), SPV_TOOLS_PATH, name.c_str()})
    if (!library.isValid())
      library = sys::DynamicLibrary::getLibrary(path, &problem);
  if (library.isValid())
    return llvm::Error::success();
  return llvm::createStringError("--validate and -S need SPIRV-Tools: " +
                                 problem);
}

#endif

static spv_target_env getEnvironment(llvm::StringRef target) {
  // What SPIRV-Tools 2024 added; older headers lack the name.
  constexpr auto kVulkan14 =
      static_cast<spv_target_env>(SPV_ENV_VULKAN_1_3 + 1);
  return llvm::StringSwitch<spv_target_env>(target)
      .Case("opencl1.2", SPV_ENV_OPENCL_1_2)
      .Case("opencl2.2", SPV_ENV_OPENCL_2_2)
      .Case("vulkan1.1", SPV_ENV_VULKAN_1_1)
      .Case("vulkan1.2", SPV_ENV_VULKAN_1_2)
      .Cases({"vulkan", "vulkan1.3"}, SPV_ENV_VULKAN_1_3)
      .Case("vulkan1.4",
            kVulkan14 < SPV_ENV_MAX ? kVulkan14 : SPV_ENV_VULKAN_1_3)
      .Default(SPV_ENV_UNIVERSAL_1_6);
}

/// Calls one function of the library, and turns its diagnostic into an error.
static llvm::Error
call(spv_target_env environment,
     llvm::function_ref<spv_result_t(spv_context, spv_diagnostic *)> body) {
  if (llvm::Error error = loadLibrary())
    return error;
  spv_context context = SPV_TOOLS(spvContextCreate)(environment);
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
  return call(getEnvironment(target),
              [&](spv_context context, spv_diagnostic *diagnostic) {
                return SPV_TOOLS(spvValidateBinary)(context, words.data(),
                                                    words.size(), diagnostic);
              });
}

llvm::Expected<std::string>
mlir::spv::disassemble(llvm::ArrayRef<uint32_t> words) {
  spv_text text = nullptr;
  if (llvm::Error error =
          call(SPV_ENV_UNIVERSAL_1_6,
               [&](spv_context context, spv_diagnostic *diagnostic) {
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
