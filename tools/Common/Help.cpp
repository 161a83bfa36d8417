//===- Help.cpp - What the tools say about themselves ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Help.h"

#include "SpvDialect/Support/Version.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

void mlir::spv::describeTool(StringRef name, StringRef examples,
                             ArrayRef<StringRef> shown,
                             const cl::OptionCategory *category) {
  cl::SetVersionPrinter([name](raw_ostream &stream) {
    stream << name << ' ' << getProjectVersion()
           << " (SpvDialect, LLVM " LLVM_VERSION_STRING ")\n";
  });
  cl::extrahelp heading("\nEXAMPLES:\n"), body(examples);

  auto &options = cl::getRegisteredOptions();
  for (auto &entry : options) {
    cl::Option *option = entry.second;
    if (option->getOptionHiddenFlag() == cl::NotHidden &&
        !is_contained(option->Categories, category))
      option->setHiddenFlag(cl::Hidden);
  }
  static constexpr StringRef kAlwaysShown[] = {"help", "help-hidden",
                                               "version"};
  for (ArrayRef<StringRef> flags : {shown, ArrayRef(kAlwaysShown)})
    for (StringRef flag : flags)
      if (cl::Option *option = options.lookup(flag))
        option->setHiddenFlag(cl::NotHidden);
}
