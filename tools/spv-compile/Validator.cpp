//===- Validator.cpp - Validation by SPIRV-Tools --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Validator.h"

#if defined(SPV_TOOLS_LINKED) || defined(SPV_TOOLS_PATH)

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"

#include <spirv-tools/libspirv.h>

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

llvm::Error mlir::spv::validate(llvm::ArrayRef<uint32_t> words,
                                llvm::StringRef target) {
#ifdef SPV_TOOLS_LINKED
#define SPV_TOOLS(function) function
#else
  using llvm::sys::DynamicLibrary;
  std::string problem;
  DynamicLibrary library = DynamicLibrary::getLibrary(SPV_TOOLS_PATH, &problem);
  if (!library.isValid())
    library = DynamicLibrary::getLibrary(
        llvm::sys::path::filename(SPV_TOOLS_PATH).str().c_str());
  if (!library.isValid())
    return llvm::createStringError("--validate needs SPIRV-Tools: " + problem);
#define SPV_TOOLS(function)                                                    \
  reinterpret_cast<decltype(&(function))>(library.getAddressOfSymbol(#function))
#endif

  spv_context context = SPV_TOOLS(spvContextCreate)(getEnvironment(target));
  spv_diagnostic diagnostic = nullptr;
  spv_result_t result = SPV_TOOLS(spvValidateBinary)(context, words.data(),
                                                     words.size(), &diagnostic);
  std::string message = diagnostic ? diagnostic->error : "no reason given";
  SPV_TOOLS(spvDiagnosticDestroy)(diagnostic);
  SPV_TOOLS(spvContextDestroy)(context);
  if (result == SPV_SUCCESS)
    return llvm::Error::success();
  return llvm::createStringError("SPIRV-Tools rejects the module: " +
                                 llvm::StringRef(message).rtrim());
}

#else

llvm::Error mlir::spv::validate(llvm::ArrayRef<uint32_t>, llvm::StringRef) {
  return llvm::createStringError("--validate needs the SPIRV-Tools library, "
                                 "which this build did not find");
}

#endif
