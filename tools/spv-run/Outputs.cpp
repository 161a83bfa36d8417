//===- Outputs.cpp - Saves all results or none ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Outputs.h"
#include "SpvDialect/Support/OutputFiles.h"

using namespace llvm;
using namespace mlir::spv::run;
using mlir::spv::OutputFile;

static std::vector<OutputFile> getFiles(ArrayRef<Argument> arguments) {
  std::vector<OutputFile> files;
  for (const Argument &argument : arguments) {
    auto write = [&argument](raw_ostream &stream) {
      if (argument.array)
        writeNpy(*argument.array, stream);
    };
    if (!argument.outputPath.empty())
      files.push_back({argument.outputPath, write, argument.label});
  }
  return files;
}

Error mlir::spv::run::checkOutputs(ArrayRef<Argument> arguments) {
  return checkOutputFiles(getFiles(arguments));
}

Error mlir::spv::run::saveOutputs(ArrayRef<Argument> arguments) {
  return writeOutputFiles(getFiles(arguments));
}
