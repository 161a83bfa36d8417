//===- MLIRPlugin.cpp - The dialect and its passes for mlir-opt -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h"
#include "SpvDialect/Registration.h"
#include "SpvDialect/Support/Version.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "SpvDialect", spv::getProjectVersion(),
          [](DialectRegistry *registry) { spv::registerDialects(*registry); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "SpvDialect", spv::getProjectVersion(), [] {
            spv::registerPasses();
            spv::registerHostPasses();
          }};
}
